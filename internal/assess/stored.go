package assess

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// A device repeats a sensitive value where nothing marks it: in an entry's name, a DN, or a line of the CLI.
// Trees keep it there in memory, so that they compare. Each text that is stored has a mask in its place.

// Storable is a configuration with what must be masked in it.
type Storable struct {
	Tree   model.Node
	Masker model.Masker
}

// Storable returns a tree as it may be stored.
func (e *Expectation) Storable(tree model.Node) Storable {
	return Storable{e.MaskSensitive(tree), e.Masker}
}

// Encode writes the configuration as its platform does, without any sensitive value.
func (s Storable) Encode(p platform.Platform) ([]byte, error) {
	data, err := p.Encode(s.Tree)
	return MaskDocument(s.Masker, data), err
}

// MaskDocument masks the values of a JSON document, or all of any other text.
func MaskDocument(masker model.Masker, data []byte) []byte {
	if masker.IsZero() {
		return data
	}
	return rewriteValues(data, masker.Mask)
}

// UnmaskDocument undoes MaskDocument, as far as this process has read the intents that mark the values.
func UnmaskDocument(root *model.Schema, data []byte) []byte {
	if !model.MayHoldMask(data) {
		return data
	}
	return rewriteValues(data, root.Unmask)
}

// rewriteValues keeps the layout of a JSON document. A number that it changes becomes a string.
func rewriteValues(data []byte, rewrite func(string) string) []byte {
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	if !jsontext.Value(data).IsValid(lenient...) {
		return []byte(rewrite(string(data)))
	}
	var rewritten []byte
	copied := 0
	for tokens := jsontext.NewDecoder(bytes.NewBuffer(data), lenient...); tokens.PeekKind() != 0; {
		kind := tokens.PeekKind()
		around, length := tokens.StackIndex(tokens.StackDepth())
		if isName := around == '{' && length%2 == 0; isName || kind != '"' && kind != '0' {
			_, _ = tokens.ReadToken() // The document is valid.
			continue
		}
		raw, _ := tokens.ReadValue()
		text := []byte(raw)
		if kind == '"' {
			text, _ = jsontext.AppendUnquote(nil, raw) // It fails only over invalid UTF-8, which it replaces.
		}
		if changed := rewrite(string(text)); changed != string(text) {
			end := int(tokens.InputOffset())
			rewritten, _ = jsontext.AppendQuote(append(rewritten, data[copied:end-len(raw)]...), changed)
			copied = end
		}
	}
	return append(rewritten, data[copied:]...)
}

// unmaskTree gives a snapshot back the sensitive values that this process has read.
func unmaskTree(p platform.Platform, tree model.Node) model.Node {
	if !tree.HasChildren() || !p.Schema().KnowsSensitiveValues() {
		return tree
	}
	data, err := p.Encode(tree)
	unmasked := UnmaskDocument(p.Schema(), data)
	if err != nil || bytes.Equal(unmasked, data) {
		return tree
	}
	if decoded, err := p.Decode(unmasked); err == nil {
		return decoded
	}
	return tree
}

// keyword matches what a marked list or object holds because its type does, such as permit.
var keyword = regexp.MustCompile(`^[a-z-]+$`)

// markedValues returns the values that are to be masked wherever they are repeated.
func markedValues(p platform.Platform, resource model.Resource) (values []string) {
	resource, isWhole := unmask(p, resource)
	if !isWhole || resource.Unmasked == "" || len(resource.Sensitive) == 0 {
		return nil
	}
	attributes, _ := jsondoc.Parse(resource.Attributes) // The platform has written them.
	for _, path := range resource.Sensitive {
		marked := attributes.At(path...)
		for _, value := range sensitiveScalars(nil, marked) {
			if !value.Is(jsondoc.Bool) && (marked.IsScalar() || !keyword.MatchString(value.Text)) {
				values = append(values, strings.Clone(value.Text))
			}
		}
	}
	return values
}

// maskerOf returns a Masker for what is marked in some parts of a target's intents.
func maskerOf(p platform.Platform, parts []*TargetIntent) model.Masker {
	var values []string
	for _, part := range parts {
		for _, resources := range [][]model.Resource{part.Resources, part.Before} {
			for _, resource := range resources {
				values = append(values, markedValues(p, resource)...)
			}
		}
	}
	return p.Schema().NewMasker(values)
}

// concealRepeats takes out of a part's resources the attributes that repeat a marked value, as an id or a parent's DN does.
func concealRepeats(p platform.Platform, part *TargetIntent) {
	masker := maskerOf(p, []*TargetIntent{part})
	if masker.IsZero() {
		return
	}
	for _, resources := range [][]model.Resource{part.Resources, part.Before} {
		for i := range resources {
			resource := &resources[i]
			attributes, _ := jsondoc.Parse(resource.Attributes) // The platform has written them.
			repeats := slices.DeleteFunc(sensitiveScalars(nil, attributes), func(v *jsondoc.Value) bool { return masker.Mask(v.Text) == v.Text })
			if len(repeats) == 0 {
				continue
			}
			if resource.Unmasked == "" {
				resource.Unmasked = p.Schema().Remember(string(resource.Attributes))
			}
			for _, value := range repeats {
				value.Conceal()
			}
			resource.Attributes = attributes.JSON()
		}
	}
}
