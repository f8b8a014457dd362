package code

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/model"
)

// A module is the files of one folder.
type module struct {
	files     int
	resources map[string]*block // by TYPE.NAME
	calls     map[string]*block
	variables map[string]*block
	outputs   map[string]*block
	providers map[string]*block // by NAME or NAME.ALIAS
	locals    map[string]hcl.Expression
	moves     []move
	backend   *block
}

// A move is a moved block. Its addresses are relative to its module.
type move struct{ from, to string }

// A block is a block of HCL, in either syntax, after its overrides.
type block struct {
	kind       string // a resource's type, a backend's type, or the keyword
	position   string
	attributes hcl.Attributes
	blocks     map[string][]*block // by keyword
}

func newModule() *module {
	return &module{
		resources: map[string]*block{}, calls: map[string]*block{}, variables: map[string]*block{},
		outputs: map[string]*block{}, providers: map[string]*block{}, locals: map[string]hcl.Expression{},
	}
}

var fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "locals"},
	{Type: "moved"},
	{Type: "terraform"},
}}

// nestedSchema names the nested blocks that netdrift reads, since JSON does not tell a block from an attribute.
var nestedSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "lifecycle"},
	{Type: "dynamic", LabelNames: []string{"name"}},
	{Type: "backend", LabelNames: []string{"type"}},
	{Type: "cloud"},
}}

func (m *module) add(file hcl.Body, override bool) error {
	m.files++
	content, _, problems := file.PartialContent(fileSchema)
	if problems.HasErrors() {
		return firstError(problems)
	}
	for _, written := range content.Blocks {
		b, err := readBlock(written)
		if err != nil {
			return err
		}
		var group map[string]*block
		name := strings.Join(written.Labels, ".")
		switch written.Type {
		case "resource":
			group = m.resources
		case "module":
			group = m.calls
		case "variable":
			group = m.variables
		case "output":
			group = m.outputs
		case "provider":
			group, name = m.providers, strings.TrimSuffix(name+"."+b.literal("alias"), ".")
		default:
			m.addUnnamed(written.Type, b)
			continue
		}
		switch earlier := group[name]; {
		case earlier == nil:
			group[name] = b
		case override:
			earlier.override(b)
		case written.Type != "provider":
			return fmt.Errorf("%s: %s %s is already declared at %s", b.position, written.Type, name, earlier.position)
		}
	}
	return nil
}

func (m *module) addUnnamed(keyword string, b *block) {
	switch keyword {
	case "locals":
		for name, attribute := range b.attributes {
			m.locals[name] = attribute.Expr
		}
	case "moved":
		m.moves = append(m.moves, move{from: addressOf(b.expression("from")), to: addressOf(b.expression("to"))})
	case "terraform":
		for _, backend := range slices.Concat(b.blocks["backend"], b.blocks["cloud"]) {
			m.backend = backend
		}
	}
}

func readBlock(written *hcl.Block) (*block, error) {
	b := &block{kind: written.Type, position: position(written.DefRange), blocks: map[string][]*block{}}
	if len(written.Labels) > 0 {
		b.kind = written.Labels[0]
	}
	var nested hcl.Blocks
	switch body := written.Body.(type) {
	case *hclsyntax.Body:
		b.attributes = make(hcl.Attributes, len(body.Attributes))
		for name, attribute := range body.Attributes {
			b.attributes[name] = attribute.AsHCLAttribute()
		}
		for _, inner := range body.Blocks {
			nested = append(nested, inner.AsHCLBlock())
		}
	default:
		schema := &hcl.BodySchema{}
		if written.Type == "resource" || written.Type == "terraform" {
			schema = nestedSchema
		}
		content, rest, problems := body.PartialContent(schema)
		attributes, more := rest.JustAttributes()
		if err := firstError(append(problems, more...)); err != nil {
			return nil, err
		}
		b.attributes, nested = attributes, content.Blocks
	}
	for _, written := range nested {
		inner, err := readBlock(written)
		if err != nil {
			return nil, err
		}
		b.blocks[written.Type] = append(b.blocks[written.Type], inner)
	}
	return b, nil
}

// override applies the block of an override file. Its nested blocks replace all of their kind, but lifecycle merges.
func (b *block) override(with *block) {
	maps.Copy(b.attributes, with.attributes)
	for name := range with.attributes {
		delete(b.blocks, name) // JSON writes nested blocks as an attribute.
	}
	for keyword, blocks := range with.blocks {
		switch {
		case keyword == "lifecycle" && len(b.blocks[keyword]) > 0:
			b.blocks[keyword][0].override(blocks[0])
		case keyword == "dynamic":
			b.blocks[keyword] = append(b.blocks[keyword], blocks...)
		default:
			b.blocks[keyword] = blocks
			delete(b.attributes, keyword)
		}
	}
}

// expression returns nil for an attribute that is not written, also in a nil block.
func (b *block) expression(name string) hcl.Expression {
	if b == nil || b.attributes[name] == nil {
		return nil
	}
	return b.attributes[name].Expr
}

// literal returns the text of an attribute that is a plain scalar, else "".
func (b *block) literal(name string) string {
	value := new(resolver).value(&scope{call: &call{module: &module{}}}, b.expression(name), nil)
	return value.String()
}

func (b *block) lifecycle() *block {
	if len(b.blocks["lifecycle"]) == 0 {
		return nil
	}
	return b.blocks["lifecycle"][0]
}

// repeats reports whether the block's instances have keys.
func (b *block) repeats() bool {
	return b.expression("count") != nil || b.expression("for_each") != nil
}

// isSingle reports whether the block is sure to have exactly one instance. OpenTofu can also switch one off with enabled.
func (b *block) isSingle() bool { return !b.repeats() && b.lifecycle().expression("enabled") == nil }

// ignored returns what ignore_changes names, each as a dotted path.
func (b *block) ignored() model.Attributes {
	expression := b.lifecycle().expression("ignore_changes")
	if expression == nil {
		return nil
	}
	if hcl.ExprAsKeyword(expression) == "all" {
		return model.Attributes{model.AllAttributes}
	}
	var paths model.Attributes
	elements, _ := hcl.ExprList(expression) // Terraform refuses anything else, so it ignores nothing.
	for _, element := range elements {
		if text := quotedText(element); text == "*" {
			return model.Attributes{model.AllAttributes}
		} else if path := stepNames(traversalOf(element)); len(path) > 0 {
			paths = append(paths, strings.Join(path, "."))
		}
	}
	return paths
}

// quotedText returns the content of an expression that is only a string, else "".
func quotedText(expression hcl.Expression) string {
	template, isTemplate := expression.(*hclsyntax.TemplateExpr)
	if _, isNative := expression.(hclsyntax.Expression); isNative && (!isTemplate || !template.IsStringLiteral()) {
		return ""
	}
	value, _ := expression.Value(nil)
	if value.Type() != cty.String || value.IsNull() {
		return ""
	}
	return value.AsString()
}

// traversalOf reads a reference that may stand in quotes, as in JSON and in code from before Terraform 0.12.
func traversalOf(expression hcl.Expression) hcl.Traversal {
	if expression == nil {
		return nil
	}
	if text := quotedText(expression); text != "" {
		traversal, _ := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		return traversal
	}
	traversal, _ := hcl.AbsTraversalForExpr(expression)
	return traversal
}

// steps spells a traversal as the steps of an address.
func steps(traversal hcl.Traversal) []intent.Step {
	var all []intent.Step
	for _, traverser := range traversal {
		switch traverser := traverser.(type) {
		case hcl.TraverseRoot:
			all = append(all, intent.Step{Name: traverser.Name})
		case hcl.TraverseAttr:
			all = append(all, intent.Step{Name: traverser.Name})
		case hcl.TraverseIndex:
			key := scalar(traverser.Key)
			if traverser.Key.Type() == cty.String {
				all = append(all, intent.Step{Key: intent.StringKey(key.Text)})
			} else {
				all = append(all, intent.Step{Key: "[" + key.Text + "]"})
			}
		}
	}
	return all
}

// stepNames returns the names and keys of a traversal alike, since a.b and a["b"] mean the same in a value.
func stepNames(traversal hcl.Traversal) []string { return names(steps(traversal)) }

func names(path []intent.Step) []string {
	all := make([]string, len(path))
	for i, step := range path {
		all[i] = step.Name + step.KeyText()
	}
	return all
}

func addressOf(expression hcl.Expression) string {
	var address strings.Builder
	for i, step := range steps(traversalOf(expression)) {
		if i > 0 && step.Key == "" {
			address.WriteByte('.')
		}
		address.WriteString(step.Name + step.Key)
	}
	return address.String()
}
