package codify

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// HCL returns the sessions' edits as formatted Terraform code, with comments that say where each goes.
func HCL(sessions ...*Session) []byte {
	w := &writer{taken: map[string]bool{}}
	for _, s := range sessions {
		for _, edit := range s.Edits {
			w.edit(edit)
		}
		for _, path := range s.Unkept {
			w.comment("No resource that netdrift knows can declare %s on %s.", path, s.target.Name)
		}
	}
	for _, name := range w.variables {
		w.comment("netdrift does not show this value. Set it to what the device has, or use the expression that the code has now.")
		fmt.Fprintf(&w.text, "variable %q {\ntype = string\nsensitive = true\n}\n\n", name)
	}
	if w.text.Len() == 0 {
		return nil
	}
	return append(bytes.TrimSpace(hclwrite.Format(w.text.Bytes())), '\n')
}

type writer struct {
	text      bytes.Buffer
	variables []string
	taken     map[string]bool // the names of variables and new resources

	current *Edit
}

// comment writes one line, whatever a device's names hold.
func (w *writer) comment(format string, args ...any) {
	w.text.WriteString("# " + report.Escape(fmt.Sprintf(format, args...)) + "\n")
}

func (w *writer) freeName(name string) string {
	free := name
	for n := 2; w.taken[free]; n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	w.taken[free] = true
	return free
}

func (w *writer) edit(edit *Edit) {
	w.current = edit
	for _, finding := range edit.Findings {
		w.comment("%s on %s", finding, edit.Target)
	}
	w.placeComment(edit)
	if edit.Removed {
		w.text.WriteString("\n")
		return
	}
	_, own := intent.SplitAddress(edit.Resource.Address)
	address := own.Name
	if edit.New {
		address = w.freeName(address)
	}
	fmt.Fprintf(&w.text, "resource %s %s {\n", quote(edit.Resource.Type), quote(strings.TrimPrefix(address, edit.Resource.Type+".")))
	attributes := platform.AttributesOf(edit.Resource)
	if edit.New {
		w.provider(edit.Resource)
		w.body(attributes, true)
	} else {
		w.comment("The other attributes stay as they are.")
		w.changes(attributes, edit.Changed)
	}
	w.text.WriteString("}\n\n")

	switch {
	case !edit.New:
	case edit.ImportID == nil:
		w.comment("Import it before the apply. The provider's manual gives the form of its id.")
		w.text.WriteString("\n")
	default:
		fmt.Fprintf(&w.text, "import {\nto = %s\nid = ", address)
		w.value(new(platform.Text(*edit.ImportID)), "id")
		w.text.WriteString("\n}\n\n")
	}
}

func (w *writer) placeComment(edit *Edit) {
	address, at := edit.Resource.Address, ""
	if edit.Place != nil {
		at = ", at " + edit.Place.Of(edit.Changed...)
	}
	switch {
	case edit.isNetworkAsCode() && edit.New:
		w.comment("A Network-as-Code module manages what lies around this, so the place for these values is your YAML, beside %s.", edit.Beside)
		w.comment("If its data model has no key for them, add this resource to your root module.")
	case edit.isNetworkAsCode() && edit.Removed:
		w.comment("A Network-as-Code module makes %s from your YAML. Remove it there.", address)
	case edit.isNetworkAsCode():
		w.comment("A Network-as-Code module makes %s, so the place for these values is your YAML, not the module.", address)
	case edit.New:
		w.comment("Add this to the root module.")
	case edit.Removed:
		w.comment("The device no longer has it. Remove %s%s.", address, at)
	default:
		w.comment("Change %s%s.", address, at)
		if edit.Place != nil && edit.Place.Installed != "" {
			w.comment("That block is in a downloaded module, so change the module's input.")
		} else if strings.Contains(address, "[") {
			w.comment("That block has several instances, so change the value from which this one is made.")
		}
	}
}

func (e *Edit) isNetworkAsCode() bool {
	if e.Place != nil && strings.Contains(e.Place.Installed, "netascode/") {
		return true
	}
	return len(config.PresetsFor(e.Resource.Address))+len(config.PresetsFor(e.Beside)) > 0
}

func (w *writer) provider(resource model.Resource) {
	if !hclsyntax.ValidIdentifier(resource.Alias) {
		return
	}
	fmt.Fprintf(&w.text, "provider = %s.%s", resource.Provider, resource.Alias)
	if resource.InstanceKey != "" {
		w.text.WriteString(intent.StringKey(resource.InstanceKey))
	}
	w.text.WriteString("\n\n")
}

func (w *writer) changes(attributes *jsondoc.Value, names []string) {
	for _, name := range names {
		switch value := attributes.Get(name); {
		case value.Is(jsondoc.Null):
			fmt.Fprintf(&w.text, "%s = null\n", name)
		case value.Is(jsondoc.Array) && len(value.Items) == 0:
			w.comment("If the code writes these as blocks, remove them.")
			fmt.Fprintf(&w.text, "%s = []\n", name)
		default:
			w.member(value, w.current.codifier.WritesBlocks(w.current.Resource.Type, name))
		}
	}
}

// body writes the members of a resource or of a nested block. A provider stores "" for what such a block leaves out.
func (w *writer) body(object *jsondoc.Value, isResource bool) {
	for member := range object.All() {
		if member.Text != "" || len(member.Items) > 0 {
			w.member(member, !isResource || w.current.codifier.WritesBlocks(w.current.Resource.Type, member.Name))
		}
	}
}

func (w *writer) member(member *jsondoc.Value, asBlocks bool) {
	if !asBlocks || !member.Is(jsondoc.Array) || !member.Get("0").Is(jsondoc.Object) {
		w.text.WriteString(key(member.Name) + " = ")
		w.value(member, member.Name)
		w.text.WriteString("\n")
		return
	}
	for entry := range member.All() {
		w.text.WriteString(member.Name + " {\n")
		w.body(entry, false)
		w.text.WriteString("}\n")
	}
}

// value writes an expression. name is that of the attribute which holds it.
func (w *writer) value(value *jsondoc.Value, name string) {
	switch {
	case value.Is(jsondoc.Object):
		w.text.WriteString("{\n")
		for member := range value.All() {
			if !member.Is(jsondoc.Null) {
				w.member(member, false)
			}
		}
		w.text.WriteString("}")
	case value.Is(jsondoc.Array):
		w.list(value, name)
	case w.isSecret(value):
		_, own := intent.SplitAddress(w.current.Resource.Address)
		variable := w.freeName(notInName.ReplaceAllString(strings.ToLower(own.Name+"_"+name), "_"))
		w.variables = append(w.variables, variable)
		w.text.WriteString("var." + variable)
	case value.Is(jsondoc.String):
		w.text.WriteString(quote(value.Text))
	default:
		w.text.Write(value.JSON())
	}
}

func (w *writer) list(list *jsondoc.Value, name string) {
	start, between, end := "[", ", ", "]"
	if list.Get("0").Is(jsondoc.Object) {
		start, between, end = "[\n", ",\n", ",\n]"
	}
	w.text.WriteString(start)
	for i := range list.Items {
		if i > 0 {
			w.text.WriteString(between)
		}
		w.value(&list.Items[i], name)
	}
	w.text.WriteString(end)
}

// minSensitivePart is the length from which a sensitive value is looked for inside other texts, as in a path.
const minSensitivePart = 4

// isSecret reports whether a value is a secret's stand-in, or holds one, or holds what Terraform marks as sensitive.
func (w *writer) isSecret(value *jsondoc.Value) bool {
	isSensitive := func(marked string) bool {
		return marked == value.Text || len(marked) >= minSensitivePart && strings.Contains(value.Text, marked)
	}
	return value.Is(jsondoc.Unknown) || platform.Hides(value.Text) || standIn.MatchString(value.Text) ||
		slices.ContainsFunc(w.current.sensitive, isSensitive)
}

// standIn matches the masks and seals that stand for secrets in trees and in stored resources, also inside a URL's path.
var standIn = regexp.MustCompile(`secret(:|%3A)[0-9a-f]{8}`)

func key(name string) string {
	if hclsyntax.ValidIdentifier(name) && name != "for" {
		return name
	}
	return quote(name)
}

func quote(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(strings.ToValidUTF8(text, "\uFFFD"))).Bytes())
}
