package iosxe

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// genericDraft declares a node by its path: a leaf within its parent, and anything else with the leaves directly below it.
func genericDraft(path model.Path, live model.Node, like model.Resource) (platform.Draft, bool) {
	node := live.At(path)
	if !node.Exists() || len(path) == 0 {
		return platform.Draft{}, false
	}
	values, settings := &jsondoc.Value{Kind: jsondoc.Object}, node.Sorted()
	isSetting := node.Schema.Shape == model.Leaf || node.Schema.Shape == model.LeafList
	if isSetting {
		path, settings = path.Parent(), []model.Node{node}
	}
	draft := platform.Draft{Type: "iosxe_yang", Attributes: values, ImportID: new(xpath(path))}
	if like.Release != "" && compareReleases(like.Release, firstReleaseWithYANGResource) < 0 {
		draft.Type, draft.ImportID = "iosxe_restconf", new(restconfPath(path))
	}
	values.Set("path", platform.Text(*draft.ImportID))
	if isSetting { // Destroying the resource must not take the parent away.
		values.Set("delete", platform.Literal("false"))
	}
	leaves := jsondoc.Value{Kind: jsondoc.Object}
	for i, key := range path.Last().Keys() {
		leaves.Set(path.Last().Schema.Keys[i], platform.Text(key))
	}
	for _, setting := range settings {
		switch value := readValue(setting); {
		case setting.Schema.Shape == model.LeafList:
			addGenericValue(values, wireName(setting.Schema), setting.Value())
		case setting.Schema.Shape == model.Leaf && value.IsScalar():
			leaves.Set(wireName(setting.Schema), platform.Text(value.Text))
		case value.Is(jsondoc.Unknown):
			leaves.Set(wireName(setting.Schema), value)
		}
	}
	values.Set("attributes", leaves)
	withDevice(values, like)
	return draft, true
}

// addGenericValue adds an entry to a leaf-list among a generic resource's lists.
func addGenericValue(values *jsondoc.Value, name, value string) {
	for list := range values.Get("lists").All() {
		if list.Get("name").String() == name {
			list.Set("values", platform.Appended(list.Get("values"), platform.Text(value)))
			return
		}
	}
	list := jsondoc.Value{Kind: jsondoc.Object}
	list.Set("name", platform.Text(name))
	list.Set("values", platform.Appended(nil, platform.Text(value)))
	values.Set("lists", platform.Appended(values.Get("lists"), list))
}

// amendGeneric proposes the value for each attribute that has the finding's name, and an entry for each list that has.
func (p *Platform) amendGeneric(resourceType string, values *jsondoc.Value, finding model.Finding, live model.Node, yield func(platform.Draft) bool) {
	top, name, _ := strings.Cut(finding.Attribute, ".")
	last := finding.Path.Last()
	var places [][]string
	var edit func(at *jsondoc.Value)
	for i, list := range platform.Entries(values, "lists") {
		listName := values.At(list...).Get("name").String()
		switch {
		case top != "lists":
		case finding.Kind == model.Stale && name == listName:
			places = append(places, list)
		case finding.Kind == model.Changed && strings.HasPrefix(name, listName+"."):
			for _, item := range platform.Entries(values.At(list...), "items") {
				places = append(places, append([]string{"lists", strconv.Itoa(i)}, item...))
			}
			name = strings.TrimPrefix(name, listName+".")
		}
	}
	switch {
	case finding.Kind == model.Changed:
		edit = func(at *jsondoc.Value) { at.Set(name, platform.Text(finding.Actual)) }
		if top == "attributes" {
			places = [][]string{{top}}
		}
	case last.Schema.Shape == model.LeafList:
		edit = func(at *jsondoc.Value) {
			at.Set("values", platform.Appended(at.Get("values"), platform.Text(finding.Actual)))
		}
	default:
		entry, ok := genericDraft(finding.Path, live, model.Resource{})
		if !ok {
			return
		}
		edit = func(at *jsondoc.Value) {
			at.Set("items", platform.Appended(at.Get("items"), *entry.Attributes.Get("attributes")))
		}
	}
	for _, place := range places {
		amended := platform.AttributesOf(model.Resource{Attributes: values.JSON()})
		edit(amended.At(place...))
		if !yield(platform.Draft{Type: resourceType, Attributes: amended, Changed: []string{top}}) {
			return
		}
	}
}

func restconfPath(path model.Path) string {
	elements := make([]string, len(path))
	for i, step := range path {
		var keys []string
		for _, key := range step.Keys() {
			keys = append(keys, url.PathEscape(key))
		}
		elements[i] = strings.TrimSuffix(wireName(step.Schema)+"="+strings.Join(keys, ","), "=")
	}
	return strings.Join(elements, "/")
}

func xpath(path model.Path) string {
	var text strings.Builder
	for _, step := range path {
		text.WriteString("/" + wireName(step.Schema))
		for i, key := range step.Keys() {
			quote := "'"
			if strings.Contains(key, quote) {
				quote = `"`
			}
			text.WriteString("[" + step.Schema.Keys[i] + "=" + quote + key + quote + "]")
		}
	}
	return text.String()
}
