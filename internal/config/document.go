package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileSize = 8 << 20   // of a config, an inventory, a secret or a certificate
	maxValues   = 1_000_000 // in a document, with its aliases expanded
	maxShown    = 10        // mistakes in one error
)

// Mode says how much of the machine a Document may rely on.
type Mode int

const (
	// Full needs every variable and file that the document names.
	Full Mode = iota
	// SyntaxOnly passes over unset variables and absent files, to check a config away from where it runs.
	SyntaxOnly
)

// A Document decodes YAML strictly, and remembers where each value stood, so that later checks can
// name the line. It gathers mistakes instead of stopping at the first.
//
// Fields are named by `yaml` tags, and an `enum` tag lists a string's values. Fields of type Secret
// and Path, and durations, are understood. Every scalar may use ${NAME}.
type Document struct {
	mode     Mode
	places   map[any]place // by pointer to the decoded field
	files    []string
	values   int
	mistakes []mistake
	warnings []string

	running   *running // nil outside the daemon
	untrusted bool     // the values are from a server or a command, so they may name no variable, file or secret
}

type place struct {
	file     string
	line     int
	given    bool // false for an absent key, which stands where its mapping does
	deferred bool // holds a variable that SyntaxOnly left unexpanded
}

func (p place) String() string {
	if p.line == 0 {
		return p.file
	}
	return fmt.Sprintf("%s:%d", p.file, p.line)
}

type mistake struct {
	at   place
	text string
}

// Decode reads the file at path into the struct that into points to, over the defaults that it holds.
func Decode(path string, into any, mode Mode) (*Document, error) {
	d := &Document{mode: mode, places: map[any]place{}}
	root, err := d.parse(path)
	if err != nil {
		return nil, err
	}
	d.decode(field{place{file: path}, "the file", ""}, root, reflect.ValueOf(into).Elem())
	return d, d.Err()
}

// Refuse records a mistake at the line of a decoded field, which is given by its address.
func (d *Document) Refuse(field any, format string, args ...any) {
	d.refuseAt(d.places[field], format, args...)
}

// Given reports whether the document sets a field, which is given by its address.
func (d *Document) Given(field any) bool { return d.places[field].given }

// Files returns the absolute paths of the files whose change calls for decoding again.
func (d *Document) Files() []string { return slices.Compact(slices.Sorted(slices.Values(d.files))) }

// Err returns the mistakes so far, one a line, or nil.
func (d *Document) Err() error {
	slices.SortStableFunc(d.mistakes, func(a, b mistake) int {
		return cmp.Or(cmp.Compare(a.at.file, b.at.file), cmp.Compare(a.at.line, b.at.line))
	})
	d.mistakes = slices.Compact(d.mistakes)
	var errs []error
	for _, m := range d.mistakes[:min(len(d.mistakes), maxShown)] {
		errs = append(errs, fmt.Errorf("%s: %s", m.at, m.text))
	}
	if more := len(d.mistakes) - maxShown; more > 0 {
		errs = append(errs, fmt.Errorf("and %d more", more))
	}
	return errors.Join(errs...)
}

func (d *Document) refuseAt(at place, format string, args ...any) {
	if !at.deferred {
		d.mistakes = append(d.mistakes, mistake{at, fmt.Sprintf(format, args...)})
	}
}

// need refuses a field whose file fails a check, unless files are not to be relied on.
func (d *Document) need(field any, key string, check func() error) {
	if d.mode == SyntaxOnly {
		return
	}
	if err := check(); err != nil {
		d.Refuse(field, "%s: %v", key, err)
	}
}

func (d *Document) parse(path string) (*yaml.Node, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	d.files = append(d.files, absolute)
	return parseYAML(path, text)
}

// parseYAML reads a text that holds one document. path names it in errors.
func parseYAML(path string, text []byte) (*yaml.Node, error) {
	var documents []yaml.Node
	if err := yaml.Load(withYAMLEscapes(text), &documents, yaml.WithAllDocuments()); err != nil {
		return nil, syntaxError(path, string(text), err)
	}
	documents = slices.DeleteFunc(documents, func(n yaml.Node) bool { return isNull(n.Content[0]) })
	switch len(documents) {
	case 0:
		return nil, fmt.Errorf("%s: the file is empty", path)
	case 1:
		return documents[0].Content[0], nil
	}
	return nil, fmt.Errorf("%s:%d: a second YAML document begins here; remove the ---", path, documents[1].Line)
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// withYAMLEscapes rewrites the strings of a JSON text, and leaves its lines where they are. JSON writes a character
// such as an emoji as two \u escapes, which YAML refuses. Any other text is returned as it is.
func withYAMLEscapes(text []byte) []byte {
	if !bytes.Contains(text, []byte(`\u`)) || !json.Valid(text) {
		return text
	}
	return jsonString.ReplaceAllFunc(text, func(quoted []byte) []byte {
		var value string
		_ = json.Unmarshal(quoted, &value) // The whole text is valid.
		return strconv.AppendQuote(nil, value)
	})
}

// syntaxError adds the usual causes to the parser's message. It never quotes the line, which may hold a secret.
func syntaxError(path, text string, err error) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fmt.Errorf("%s: not valid YAML: %w", path, err)
	}
	var line string
	if lines := strings.Split(text, "\n"); load.Mark.Line > 0 && load.Mark.Line <= len(lines) {
		// A key whose colon is not followed by a plain space fails only on the next line.
		if load.Mark.Line > 1 && strings.Contains(lines[load.Mark.Line-2], ":\u00a0") {
			load.Mark.Line--
		}
		line = lines[load.Mark.Line-1]
	}
	message := load.Message
	switch indent := strings.TrimSuffix(line, strings.TrimLeft(line, " \t")); {
	case strings.Contains(indent, "\t"):
		message = "the line is indented with a tab; use spaces"
	case strings.Contains(line, "\u00a0"):
		message = "the line holds a no-break space, as text copied from a web page can; type a plain one"
	case strings.HasPrefix(line, "```"):
		message = "remove the ``` lines that Markdown puts around an example"
	case strings.Contains(message, "anchor") || strings.Contains(load.ContextMsg, "alias"):
		message = "a value that starts with * is an alias; put it in quotes"
	case strings.Contains(line, "${") && strings.Contains(load.ContextMsg, "flow"):
		message = `within { } or [ ], a variable needs quotes: "${NAME}"`
	case load.ContextMark.Line > 0 && load.ContextMark.Line != load.Mark.Line:
		message += fmt.Sprintf(" (%s that starts at line %d)", load.ContextMsg, load.ContextMark.Line)
	}
	return fmt.Errorf("%s: not valid YAML: %s", place{file: path, line: load.Mark.Line}, message)
}

// readText returns a small file as UTF-8.
func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if err != nil {
		return nil, unreadable(path, err)
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", path, maxFileSize>>20)
	}
	return text, nil
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}
