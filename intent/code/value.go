package code

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// Locals can refer to each other in a circle, or double in size at each step. Past these limits a value is unknown.
const (
	maxResolveDepth = 400
	maxResolveCost  = 32 << 20 // bytes of text, and valueCost for each value
	valueCost       = 16
)

var unknown = jsondoc.Value{Kind: jsondoc.Unknown, Text: model.Unknown}

// A scope is the module in which an expression stands.
type scope struct {
	*call
	caller *scope
	calls  []intent.Step // from the root to this instance of the module
	key    string        // of the block's instance, for each.key; empty if it is not known
}

// enter returns the scope of an instance of a module that this one calls, or nil if its code was not read.
func (s *scope) enter(step intent.Step) *scope {
	child := s.children[step.Name]
	if child == nil {
		return nil
	}
	caller := *s
	caller.key = step.Key
	return &scope{call: child, caller: &caller, calls: append(slices.Clip(s.calls), step)}
}

// A resolver reads values off the page. It follows names to the literals that they stand for, and computes nothing.
type resolver struct {
	// instances holds what a state has, by address. With none, references to resources and instance keys are unknown.
	instances   map[string]*model.Resource
	depth, cost int
}

// metaArguments steer Terraform, and are no attributes of a resource.
var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection", "timeouts", "dynamic"}

// attributes returns what a block sets, as an object. Nested blocks are lists, as they are in a state.
func (r *resolver) attributes(s *scope, b *block) jsondoc.Value {
	object := jsondoc.Value{Kind: jsondoc.Object}
	for _, name := range slices.Sorted(maps.Keys(b.attributes)) {
		if !isWriteOnly(name) {
			object.Set(name, r.value(s, b.attributes[name].Expr, nil))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.blocks)) {
		list := jsondoc.Value{Kind: jsondoc.Array}
		for _, nested := range b.blocks[name] {
			list.Items = append(list.Items, r.attributes(s, nested))
		}
		object.Set(name, list)
	}
	for _, dynamic := range b.blocks["dynamic"] {
		object.Set(dynamic.kind, unknown)
	}
	object.Delete("dynamic")
	return object
}

func (r *resolver) resourceAttributes(s *scope, b *block) jsondoc.Value {
	object := r.attributes(s, b)
	for _, name := range metaArguments {
		object.Delete(name)
	}
	return object
}

// isWriteOnly reports whether Terraform keeps an attribute out of every state, as netdrift then does too.
func isWriteOnly(name string) bool { return strings.HasSuffix(name, "_wo") }

// value returns the part at path of an expression's value. What cannot be read off the page is unknown in it.
func (r *resolver) value(s *scope, expression hcl.Expression, path []string) jsondoc.Value {
	r.depth++
	defer func() { r.depth-- }()
	r.cost += valueCost
	if expression == nil || r.depth > maxResolveDepth || r.cost > maxResolveCost {
		return unknown
	}
	if elements, problems := hcl.ExprList(expression); !problems.HasErrors() {
		return r.list(s, elements, path)
	}
	if members, problems := hcl.ExprMap(expression); !problems.HasErrors() {
		return r.object(s, members, path)
	}
	switch e := expression.(type) {
	case *hclsyntax.ParenthesesExpr:
		return r.value(s, e.Expression, path)
	case *hclsyntax.TemplateWrapExpr:
		return r.value(s, e.Wrapped, path)
	case *hclsyntax.ScopeTraversalExpr:
		return r.reference(s, steps(e.Traversal), path)
	}
	if len(path) > 0 && isNative(expression) {
		return unknown
	}
	switch e := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		value := scalar(e.Val)
		r.cost += len(value.Text)
		return value
	case *hclsyntax.TemplateExpr:
		return r.template(s, e.Parts)
	case *hclsyntax.UnaryOpExpr:
		if number, ok := e.Val.(*hclsyntax.LiteralValueExpr); ok && e.Op == hclsyntax.OpNegate && number.Val.Type() == cty.Number {
			return scalar(number.Val.Negate())
		}
		return unknown
	case hclsyntax.Expression:
		return unknown
	}
	return r.jsonScalar(s, expression, path)
}

func isNative(expression hcl.Expression) bool {
	_, native := expression.(hclsyntax.Expression)
	return native
}

// jsonScalar reads a scalar of a .tf.json file, where each string is a template.
func (r *resolver) jsonScalar(s *scope, expression hcl.Expression, path []string) jsondoc.Value {
	value, _ := expression.Value(nil)
	if value.Type() != cty.String || value.IsNull() {
		return r.value(s, &hclsyntax.LiteralValueExpr{Val: value}, path)
	}
	text := []byte(value.AsString())
	r.cost += len(text)
	if tokens, problems := hclsyntax.LexTemplate(text, "", hcl.InitialPos); problems.HasErrors() || checkLimits(tokens) != nil {
		return unknown
	}
	template, problems := hclsyntax.ParseTemplate(text, "", hcl.InitialPos)
	if problems.HasErrors() {
		return unknown
	}
	return r.value(s, template, path)
}

// maxExponent keeps a number such as 1e999999 from being written out.
const maxExponent = 512

func scalar(value cty.Value) jsondoc.Value {
	switch {
	case !value.IsKnown():
		return unknown
	case value.IsNull():
		return jsondoc.Value{}
	case value.Type() == cty.String:
		return jsondoc.Value{Kind: jsondoc.String, Text: value.AsString()}
	case value.Type() == cty.Bool:
		return jsondoc.Value{Kind: jsondoc.Bool, Text: strconv.FormatBool(value.True())}
	case value.Type() == cty.Number:
		number := value.AsBigFloat()
		if exponent := number.MantExp(nil); !number.IsInf() && -maxExponent < exponent && exponent < maxExponent {
			return jsondoc.Value{Kind: jsondoc.Number, Text: number.Text('f', -1)}
		}
	}
	return unknown
}

func (r *resolver) template(s *scope, parts []hclsyntax.Expression) jsondoc.Value {
	var text strings.Builder
	for _, part := range parts {
		value := r.value(s, part, nil)
		if !value.IsScalar() {
			return unknown
		}
		text.WriteString(value.Text)
	}
	return jsondoc.Value{Kind: jsondoc.String, Text: text.String()}
}

func (r *resolver) list(s *scope, elements []hcl.Expression, path []string) jsondoc.Value {
	if len(path) > 0 {
		i, err := strconv.Atoi(path[0])
		if err != nil || i < 0 || i >= len(elements) {
			return unknown
		}
		return r.value(s, elements[i], path[1:])
	}
	list := jsondoc.Value{Kind: jsondoc.Array, Items: make([]jsondoc.Value, len(elements))}
	for i, element := range elements {
		list.Items[i] = r.value(s, element, nil)
	}
	return list
}

func (r *resolver) object(s *scope, members []hcl.KeyValuePair, path []string) jsondoc.Value {
	expressions := make(map[string]hcl.Expression, len(members))
	for _, member := range members {
		name, known := r.memberName(s, member.Key)
		if !known {
			return unknown
		}
		expressions[name] = member.Value
	}
	if len(path) > 0 {
		return r.value(s, expressions[path[0]], path[1:])
	}
	object := jsondoc.Value{Kind: jsondoc.Object}
	for _, name := range slices.Sorted(maps.Keys(expressions)) {
		if !isWriteOnly(name) && name != "//" { // JSON's comment
			member := r.value(s, expressions[name], nil)
			member.Name = name
			object.Items = append(object.Items, member)
		}
	}
	return object
}

func (r *resolver) memberName(s *scope, key hcl.Expression) (name string, known bool) {
	if native, ok := key.(*hclsyntax.ObjectConsKeyExpr); ok {
		if keyword := hcl.ExprAsKeyword(key); keyword != "" {
			return keyword, true
		}
		key = native.Wrapped
	}
	value := r.value(s, key, nil)
	return value.Text, value.IsScalar()
}

// reference follows a name to what it stands for.
func (r *resolver) reference(s *scope, reference []intent.Step, path []string) jsondoc.Value {
	if len(reference) < 2 {
		return unknown
	}
	parts := names(reference)
	name, rest := parts[1], slices.Concat(parts[2:], path)
	switch parts[0] {
	case "local":
		inModule := *s
		inModule.key = ""
		return r.value(&inModule, s.locals[name], rest)
	case "var":
		return r.variable(s, name, rest)
	case "each":
		if name == "key" && s.key != "" && r.instances != nil {
			return jsondoc.Value{Kind: jsondoc.String, Text: intent.Step{Key: s.key}.KeyText()}
		}
		return unknown
	case "module":
		step, rest := withKey(reference[1:], path)
		inner := s.enter(step)
		if inner == nil || len(rest) == 0 || inner.block.repeats() != (step.Key != "") || isSensitive(inner.outputs[rest[0]]) {
			return unknown
		}
		return r.value(inner, inner.outputs[rest[0]].expression("value"), rest[1:])
	case "data":
		if len(reference) < 3 {
			return unknown
		}
		return r.attribute(s, "data."+name, reference[2:], path)
	}
	return r.attribute(s, parts[0], reference[1:], path)
}

// withKey takes a name with its instance key off a reference, and returns the rest of the way to the value.
func withKey(reference []intent.Step, path []string) (intent.Step, []string) {
	step, rest := reference[0], reference[1:]
	if len(rest) > 0 && rest[0].Key != "" {
		step.Key, rest = rest[0].Key, rest[1:]
	}
	return step, append(names(rest), path...)
}

func isSensitive(b *block) bool { return b.literal("sensitive") == "true" }

// variable follows a module's input to the call's argument. A root module's inputs can come from anywhere, so they are unknown.
// Only scalars are followed, because a variable's type can add to a collection or reorder it.
func (r *resolver) variable(s *scope, name string, path []string) jsondoc.Value {
	declared := s.variables[name]
	if s.caller == nil || isSensitive(declared) {
		return unknown
	}
	argument := s.block.expression(name)
	if argument == nil {
		argument = declared.expression("default")
	}
	isIndex := func(name string) bool { return strings.Trim(name, "0123456789") == "" }
	if value := r.value(s.caller, argument, path); value.IsScalar() && !slices.ContainsFunc(path, isIndex) {
		return value
	}
	return unknown
}

// attribute reads an attribute of a resource or data source: from the state, or from the block of one that was never created.
func (r *resolver) attribute(s *scope, kind string, reference []intent.Step, path []string) jsondoc.Value {
	step, rest := withKey(reference, path)
	if r.instances == nil || len(rest) == 0 {
		return unknown
	}
	instance := r.instances[intent.ModulePrefix(s.calls)+kind+"."+step.Name+step.Key]
	if instance == nil {
		if b := s.resources[kind+"."+step.Name]; b != nil && b.isSingle() {
			return r.value(s, b.expression(rest[0]), rest[1:])
		}
		return unknown
	}
	r.cost += len(instance.Attributes)
	attributes, _ := jsondoc.Parse(instance.Attributes) // The state's parser has checked them.
	value := attributes.At(rest...)
	if !value.IsSet() || slices.ContainsFunc(instance.Sensitive, func(marked []string) bool { return marked[0] == rest[0] }) {
		return unknown
	}
	return *value
}
