package code

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
)

// HCL's parser calls itself for each bracket and for some operators, and has no limit of its own.
const (
	maxFileSize  = 16 << 20
	maxNesting   = 5_000
	maxOperators = 20_000
)

// read returns a file of the directory as UTF-8, and adds it to the digest.
func (l *loader) read(name string) ([]byte, error) {
	info, err := os.Stat(l.path(name))
	switch {
	case err != nil:
		return nil, fileError(name, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a regular file", name)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, maxFileSize>>20)
	}
	file, err := os.Open(l.path(name))
	if err != nil {
		return nil, fileError(name, err)
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, fileError(name, err)
	}
	fmt.Fprintf(l.digest, "%q %d\n%s", name, len(text), text)
	return text, nil
}

// readOptional returns nil for a file that is not there.
func (l *loader) readOptional(name string) ([]byte, error) {
	text, err := l.read(name)
	if errors.Is(err, intent.ErrAbsent) {
		return nil, nil
	}
	return text, err
}

func (l *loader) parse(name string) (hcl.Body, error) {
	text, err := l.read(name)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, fmt.Errorf("%s:1: not UTF-8 text; save the file as UTF-8", name)
	}
	if strings.HasSuffix(name, ".json") {
		if _, err := jsondoc.Parse(text); err != nil { // It has a limit of depth, and errors that quote nothing.
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		file, problems := hcljson.Parse(text, name)
		return file.Body, firstError(problems)
	}
	if mayExceedLimits(text) {
		tokens, _ := hclsyntax.LexConfig(text, name, hcl.InitialPos) // The parser reports the same problems.
		if err := checkLimits(tokens); err != nil {
			return nil, err
		}
	}
	file, problems := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	return file.Body, firstError(problems)
}

// mayExceedLimits spares most files a second pass of the lexer, which takes as long as the parser.
func mayExceedLimits(text []byte) bool {
	count := 0
	for _, sign := range []byte("{[(?!-*") {
		count += bytes.Count(text, []byte{sign})
	}
	return count > maxNesting
}

func checkLimits(tokens hclsyntax.Tokens) error {
	depth, operators := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp:
			depth++
		case hclsyntax.TokenTemplateControl:
			depth++
			operators++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(depth-1, 0)
		case hclsyntax.TokenQuestion, hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenStar:
			operators++
		default:
		}
		if depth > maxNesting {
			return fmt.Errorf("%s: nested deeper than the limit of %d levels", position(token.Range), maxNesting)
		}
		if operators > maxOperators {
			return fmt.Errorf("%s: the file has more than the limit of %d operators", position(token.Range), maxOperators)
		}
	}
	return nil
}

// firstError gives the place and the summary of HCL's first error. The detail is left out, since it can quote a secret.
func firstError(problems hcl.Diagnostics) error {
	for _, problem := range problems {
		switch {
		case problem.Severity != hcl.DiagError:
		case problem.Subject == nil:
			return errors.New(problem.Summary)
		case problem.Summary == "Invalid character encoding":
			return fmt.Errorf("%s: not UTF-8 text; save the file as UTF-8", position(*problem.Subject))
		default:
			return fmt.Errorf("%s: %s; terraform validate says more", position(*problem.Subject), problem.Summary)
		}
	}
	return nil
}

func position(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }
