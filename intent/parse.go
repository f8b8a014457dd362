package intent

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxDocumentSize = 2 << 30

	// What is not a state or a plan is judged by this much of its start, and an intent file must fit in it.
	maxRulesSize = 4 << 20

	showAdvice = "save the plan with `plan -out FILE` and pass the output of `show -json FILE`"
	whitespace = " \t\r\n"
)

// Parse reads one document and tells its kind by its content. States and plans are streamed:
// memory grows with the resources that are kept, not with the input.
func Parse(r io.Reader, opts Options) (*Document, error) {
	doc, err := parse(r, opts)
	if err != nil && opts.Name != "" {
		err = fmt.Errorf("%s: %w", opts.Name, err)
	}
	return doc, err
}

func parse(r io.Reader, opts Options) (*Document, error) {
	in := &meter{r: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), digest: sha256.New()}
	head, err := io.ReadAll(io.LimitReader(in, maxRulesSize+1))
	if err != nil {
		return nil, err
	}
	doc, err := recognise(head, in, opts)
	if in.err != nil {
		return nil, in.err
	}
	if err == nil && doc.Digest == "" {
		doc.Digest = hex.EncodeToString(in.digest.Sum(nil))
	}
	return doc, err
}

func recognise(head []byte, rest *meter, opts Options) (*Document, error) {
	start := bytes.TrimLeft(head, whitespace)
	switch {
	case len(start) == 0 && len(head) <= maxRulesSize:
		return nil, fmt.Errorf("%w: it has no content, as when no state has been written yet or a write is under way", ErrEmpty)
	case bytes.HasPrefix(start, []byte("{")):
		return parseJSON(head, rest, opts, false)
	case bytes.HasPrefix(start, []byte("[command]")):
		// The wrapper of the setup-terraform action prints its own lines around the output.
		if i := bytes.Index(head, []byte("\n{")); i >= 0 {
			return parseJSON(head[i+1:], rest, opts, true)
		}
		return nil, fmt.Errorf("%w: it holds a CI wrapper's lines and no document", ErrEmpty)
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return nil, errors.New("this is a binary plan; pass the output of `show -json FILE`")
	case bytes.HasPrefix(start, []byte("<")):
		return nil, ErrNotIntent
	case bytes.Contains(head, []byte("\n{")) && bytes.Contains(head, []byte(`"terraform_version"`)):
		return nil, errors.New("line 1: other text, such as a log, comes before Terraform's JSON; save standard output alone")
	case networkAsCode.Match(head):
		return nil, ErrNetworkAsCode
	case looksLikeRules(head):
		return parseYAMLRules(head)
	case looksLikePlanText(head):
		return nil, errors.New("this is a plan as text for people; " + showAdvice)
	case isSnippet(cmp.Or(opts.File, opts.Name), head):
		return parseSnippet(cmp.Or(opts.File, opts.Name), head)
	}
	return nil, ErrNotIntent
}

func looksLikePlanText(text []byte) bool {
	return bytes.Contains(text, []byte("will perform the following actions")) ||
		bytes.Contains(text, []byte("Your infrastructure matches the configuration"))
}

// meter digests what is read through it, counts its lines, and enforces the size limit.
type meter struct {
	r      io.Reader
	digest hash.Hash
	size   int64
	lines  int
	err    error // why the input failed, which outranks what a parser makes of that
}

func (m *meter) Read(p []byte) (int, error) {
	if m.err != nil {
		return 0, m.err
	}
	n, err := m.r.Read(p)
	m.digest.Write(p[:n])
	m.size += int64(n)
	m.lines += bytes.Count(p[:n], []byte("\n"))
	switch {
	case m.size > maxDocumentSize:
		m.err = fmt.Errorf("larger than the limit of %d GiB", maxDocumentSize>>30)
	case errors.Is(err, io.ErrUnexpectedEOF):
		m.err = fmt.Errorf("%w: the transfer broke off after %d bytes", ErrTruncated, m.size)
	case errors.Is(err, io.EOF):
		return n, io.EOF
	default:
		m.err = err
	}
	return n, m.err
}
