package intent

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
)

const (
	maxRulesDepth = 100

	// maxExpansion bounds an intent file with its aliases written out. A node counts as its text and nodeCost.
	maxExpansion = 32 << 20
	nodeCost     = 8
)

var (
	errRulesTooLarge = fmt.Errorf("larger than the limit of %d MiB for an intent file; split it", maxRulesSize>>20)
	tooDeep          = fmt.Sprintf("nested deeper than the limit of %d levels", maxRulesDepth)
)

func looksLikeRules(text []byte) bool {
	return regexp.MustCompile(`(?m)(^|\r)[ \t]*["']?(rules|version)["']?[ \t]*:`).Match(text)
}

func parseYAMLRules(text []byte) (*Document, error) {
	if len(text) > maxRulesSize {
		return nil, errRulesTooLarge
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, ErrNotIntent
		case errors.Is(err, io.EOF):
			return readRules(root)
		case err != nil:
			return nil, explainYAML(err, text)
		case len(document.Content) == 0 || isNull(document.Content[0]): // a stray ---
		case root != nil:
			return nil, errorAt(&document, "a second YAML document starts here; put all rules in one list")
		default:
			root = document.Content[0]
		}
	}
}

func explainYAML(err error, text []byte) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return errors.New("not valid YAML")
	}
	line, cause := load.Mark.Line, load.Message
	if line == 0 {
		line = 1 + bytes.Count(text[:min(load.Mark.Index, len(text))], []byte("\n"))
	}
	var content []byte
	if lines := bytes.SplitN(text, []byte("\n"), line+1); line <= len(lines) {
		content = bytes.TrimLeft(lines[line-1], " ")
	}
	switch {
	case strings.Contains(cause, "anchor"): // the library would quote it, and it may be a password
		cause = "an alias names no anchor; quote text that starts with * or &"
	case strings.Contains(cause, "max depth"):
		cause = tooDeep
	case load.Stage == yaml.ReaderStage:
		cause = "not UTF-8 text, or a control character; save the file as UTF-8"
	case bytes.HasPrefix(content, []byte("\t")):
		cause = "a tab in the indentation; YAML allows only spaces there"
	case bytes.HasPrefix(content, []byte("```")):
		cause = "a Markdown fence; remove it"
	}
	// It looks like a space, and the parser stumbles only later.
	if before, _, found := bytes.Cut(text, []byte("\u00a0")); found {
		cause += fmt.Sprintf(" (line %d has a no-break space, which YAML takes for text)", 1+bytes.Count(before, []byte("\n")))
	}
	return fmt.Errorf("line %d: %s", line, cause)
}

// parseJSONRules does not use the YAML parser, which refuses some JSON, such as escaped surrogate pairs.
func parseJSONRules(text []byte) (*Document, error) {
	if len(text) > maxRulesSize {
		return nil, errRulesTooLarge
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowDuplicateNames(true))
	open := []*yaml.Node{{}}
	line, counted := 1, int64(0)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, errors.New("not valid JSON")
		}
		line += bytes.Count(text[counted:decoder.InputOffset()], []byte("\n"))
		counted = decoder.InputOffset()
		node, parent := &yaml.Node{Kind: yaml.ScalarNode, Line: line, Value: token.String()}, open[len(open)-1]
		switch token.Kind() {
		case '}', ']':
			open = open[:len(open)-1]
			if len(open) == 1 {
				return readRules(parent)
			}
			continue
		case '{':
			node.Kind, open = yaml.MappingNode, append(open, node)
		case '[':
			node.Kind, open = yaml.SequenceNode, append(open, node)
		case '"':
			node.Tag, node.Style = "!!str", yaml.DoubleQuotedStyle
		case 't', 'f':
			node.Tag = "!!bool"
		case 'n':
			node.Tag = "!!null"
		case '0':
			node.Tag = "!!int"
			if strings.ContainsAny(node.Value, ".eE") {
				node.Tag = "!!float"
			}
		}
		parent.Content = append(parent.Content, node)
	}
}

// walker follows aliases and merge keys within the limits.
type walker struct{ spent int }

func (w *walker) visit(node *yaml.Node, depth int) (*yaml.Node, error) {
	at := node
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	w.spent += nodeCost + len(node.Value)
	switch {
	case w.spent > maxExpansion:
		return nil, errorAt(at, "with its aliases written out, the file passes the limit of %d MiB", maxExpansion>>20)
	case depth > maxRulesDepth:
		return nil, errorAt(at, "%s", tooDeep)
	case node.Style&yaml.TaggedStyle != 0 && node.Tag != "!!str":
		return nil, errorAt(at, "YAML tags are not supported; quote text that starts with !")
	}
	return node, nil
}

type pair struct{ key, value *yaml.Node }

// pairs lists a mapping's own members, then those that merge keys add.
func (w *walker) pairs(node *yaml.Node, what string, depth int) ([]pair, error) {
	node, err := w.visit(node, depth)
	if err != nil {
		return nil, err
	}
	if node.Kind != yaml.MappingNode {
		return nil, errorAt(node, "%s must be a mapping of keys to values", what)
	}
	var pairs []pair
	var merges []*yaml.Node
	lines := map[string]int{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, err := w.visit(node.Content[i], depth)
		if err != nil {
			return nil, err
		}
		switch value := node.Content[i+1]; {
		case key.Kind != yaml.ScalarNode:
			return nil, errorAt(key, "a key must be text; quote text that starts with { or [")
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			merges = append(merges, value.Content...)
		case key.ShortTag() == "!!merge":
			merges = append(merges, value)
		case lines[key.Value] != 0:
			return nil, errorAt(key, "this key is already set at line %d", lines[key.Value])
		default:
			lines[key.Value] = key.Line
			pairs = append(pairs, pair{key, value})
		}
	}
	for _, merge := range merges {
		merged, err := w.pairs(merge, "what << merges", depth+1)
		if err != nil {
			return nil, err
		}
		for _, pair := range merged {
			w.spent += nodeCost
			if lines[pair.key.Value] == 0 {
				lines[pair.key.Value] = pair.key.Line
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs, nil
}

// appendJSON writes a node as JSON, and notes the first line of each member name.
func (w *walker) appendJSON(out []byte, node *yaml.Node, lines map[string]int, depth int) ([]byte, error) {
	node, err := w.visit(node, depth)
	if err != nil {
		return nil, err
	}
	switch node.Kind {
	case yaml.SequenceNode:
		out = append(out, '[')
		for _, element := range node.Content {
			out, err = w.appendJSON(out, element, lines, depth+1)
			if err != nil {
				return nil, err
			}
			out = append(out, ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']'), nil
	case yaml.MappingNode:
		pairs, err := w.pairs(node, "a value", depth)
		if err != nil {
			return nil, err
		}
		out = append(out, '{')
		for _, pair := range pairs {
			if name := localName(pair.key.Value); lines[name] == 0 {
				lines[name] = pair.key.Line
			}
			out, err = w.appendJSON(append(appendString(out, pair.key.Value), ':'), pair.value, lines, depth+1)
			if err != nil {
				return nil, err
			}
			out = append(out, ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}'), nil
	}
	return appendScalar(out, node), nil
}

// appendScalar keeps a scalar as it was typed. YAML's own reading would turn the AS number 65000.10
// into 65000.1, the MAC address 0011.2233 into a float, and 010 into 8.
func appendScalar(out []byte, node *yaml.Node) []byte {
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return append(out, "null"...)
	case tag == "!!bool":
		return append(out, strings.ToLower(node.Value)...)
	case tag == "!!int" && jsontext.Value(node.Value).IsValid():
		return append(out, node.Value...)
	}
	return appendString(out, node.Value)
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }
func isText(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && !isNull(node) }

func errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", node.Line, fmt.Sprintf(format, args...))
}
