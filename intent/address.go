package intent

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/model"
)

// address spells an instance's address as Terraform does. key is absent, a number or a string.
func address(module, typeName, name string, key jsontext.Value) string {
	address := typeName + "." + name
	if module != "" {
		address = module + "." + address
	}
	switch key.Kind() {
	case '0':
		return address + "[" + string(key) + "]"
	case '"':
		return address + "[" + quoteHCL(scalarText(key)) + "]"
	}
	return address
}

func scalarText(value jsontext.Value) string {
	if text, err := jsontext.AppendUnquote(nil, value); err == nil {
		return string(text)
	}
	return string(value)
}

func quoteHCL(text string) string {
	out := []byte{'"'}
	for i, c := range text {
		switch escape := strings.IndexRune("\"\\\n\r\t", c); {
		case escape >= 0:
			out = append(out, '\\', `"\nrt`[escape])
		case (c == '$' || c == '%') && strings.HasPrefix(text[i+1:], "{"):
			out = append(out, byte(c), byte(c))
		case unicode.IsPrint(c):
			out = append(out, string(c)...)
		case c <= 0xffff:
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = fmt.Appendf(out, `\U%08x`, c)
		}
	}
	return string(append(out, '"'))
}

func unquoteHCL(quoted string) string {
	text, err := strconv.Unquote(quoted)
	if err != nil {
		return quoted // a number
	}
	return strings.NewReplacer("$${", "${", "%%{", "%{").Replace(text)
}

// parseProvider starts a resource from any of the ways in which its provider has been written:
//
//	module.m.provider["HOST/NAMESPACE/TYPE"].alias["key"]
//	provider.TYPE.alias
//	HOST/NAMESPACE/TYPE
//	TYPE.alias
//
// With none, the provider is the first word of the resource's type.
func parseProvider(text, typeName string) model.Resource {
	for strings.HasPrefix(text, "module.") {
		_, text, _ = strings.Cut(text[len("module."):], ".")
	}
	var provider, alias string
	if rest, ok := strings.CutPrefix(text, `provider["`); ok {
		provider, alias, _ = strings.Cut(rest, `"]`)
		provider, alias = lastSegment(provider), strings.TrimPrefix(alias, ".")
	} else {
		provider, alias, _ = strings.Cut(lastSegment(strings.TrimPrefix(text, "provider.")), ".")
	}
	if provider == "" {
		provider, _, _ = strings.Cut(typeName, "_")
	}
	resource := model.Resource{Type: typeName, Provider: provider, Alias: alias}
	if alias, key, ok := strings.Cut(alias, "["); ok {
		resource.Alias, resource.InstanceKey = alias, unquoteHCL(strings.TrimSuffix(key, "]"))
	}
	return resource
}

func lastSegment(source string) string { return source[strings.LastIndexByte(source, '/')+1:] }

// Step is one named part of an instance's address: a module call, or the resource as TYPE.NAME.
type Step struct {
	Name string
	Key  string // with its brackets, or empty
}

// KeyText returns the step's key without brackets and quotes.
func (s Step) KeyText() string {
	return unquoteHCL(strings.TrimSuffix(strings.TrimPrefix(s.Key, "["), "]"))
}

// StringKey spells an instance key of for_each as it stands in an address.
func StringKey(text string) string { return "[" + quoteHCL(text) + "]" }

// SplitAddress returns the module calls that lead to an instance, and the instance within the last module.
func SplitAddress(address string) (calls []Step, resource Step) {
	steps := splitSteps(address)
	for len(steps) > 2 && steps[0].Name == "module" {
		calls, steps = append(calls, steps[1]), steps[2:]
	}
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i], resource.Key = step.Name, step.Key
	}
	resource.Name = strings.Join(names, ".")
	return calls, resource
}

// ModulePrefix returns the start of the addresses in a module instance, such as module.site["a"]. with its dot.
func ModulePrefix(calls []Step) string {
	var prefix strings.Builder
	for _, call := range calls {
		prefix.WriteString("module." + call.Name + call.Key + ".")
	}
	return prefix.String()
}

// splitSteps cuts an address at the dots that lie outside its keys.
func splitSteps(address string) []Step {
	var steps []Step
	start, inString := 0, false
	for i := 0; i <= len(address); i++ {
		switch {
		case i == len(address) || address[i] == '.' && !inString:
			name, _, _ := strings.Cut(address[start:i], "[")
			steps = append(steps, Step{Name: name, Key: address[start+len(name) : i]})
			start = i + 1
		case inString && address[i] == '\\' && i+1 < len(address):
			i++
		case address[i] == '"':
			inString = !inString
		}
	}
	return steps
}

// withoutKeys turns an instance's address into the address of its block in the configuration.
func withoutKeys(address string) string {
	var names []string
	for _, step := range splitSteps(address) {
		names = append(names, step.Name)
	}
	return strings.Join(names, ".")
}
