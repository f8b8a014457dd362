package assess

import (
	"bytes"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// withProviderFacts returns a document completed by what only a platform knows: the ids of resources that do not exist yet,
// and which of a state's attributes repeat one that the code has changed or ignores. It must come before Redact, which drops nulls.
func withProviderFacts(document *intent.Document, platforms map[string]platform.Platform) *intent.Document {
	amended := document.Kind == intent.KindState && len(document.Before) > 0
	if !amended && !slices.ContainsFunc(document.Resources, func(r model.Resource) bool { return len(r.References)+len(r.Ignores) > 0 }) {
		return document
	}
	completed := *document
	completed.Resources, completed.Before = slices.Clone(document.Resources), slices.Clone(document.Before)
	for _, p := range platforms {
		if linker, ok := p.(platform.Linker); ok {
			linker.Link(completed.Resources)
		}
	}
	stored := map[string]*model.Resource{}
	for i := range completed.Before {
		stored[completed.Before[i].Address] = &completed.Before[i]
	}
	for i := range completed.Resources {
		wanted := &completed.Resources[i]
		if synonymist, ok := platforms[wanted.Provider].(platform.Synonymist); ok && amended && stored[wanted.Address] != nil {
			dropSynonyms(synonymist, wanted, stored[wanted.Address])
		}
		if p := platforms[wanted.Provider]; p != nil && len(wanted.Ignores) > 0 {
			wanted.Attributes = reachIgnored(wanted.Attributes, withSynonyms(p, *wanted))
		}
	}
	return &completed
}

// dropSynonyms removes, from both versions of a resource, the attributes that still hold the state's value of a changed setting.
func dropSynonyms(p platform.Synonymist, wanted, stored *model.Resource) {
	now, errNow := jsondoc.Parse(wanted.Attributes)
	was, errWas := jsondoc.Parse(stored.Attributes)
	if errNow != nil || errWas != nil {
		return
	}
	isChanged := func(name string) bool { return !bytes.Equal(now.Get(name).JSON(), was.Get(name).JSON()) }
	var outdated []string
	for attribute := range now.All() {
		if attribute.IsSet() && isChanged(attribute.Name) {
			outdated = append(outdated, p.Synonyms(wanted.Type, attribute.Name)...)
		}
	}
	for _, name := range slices.DeleteFunc(outdated, isChanged) {
		now.Delete(name)
		was.Delete(name)
	}
	wanted.Attributes, stored.Attributes = now.JSON(), was.JSON()
}

// reachIgnored makes unknown the ignored values that the owner's Ignores would not reach: one that is null declares no node,
// and claims do not say from which element of a list they come. Other values stay, since they may locate the resource.
func reachIgnored(attributes []byte, ignores model.Attributes) []byte {
	values, err := jsondoc.Parse(attributes)
	if err != nil {
		return attributes
	}
	unknown := jsondoc.Value{Kind: jsondoc.Unknown, Text: model.Unknown}
	for value := range values.All() {
		if ignores.Contains(value.Name) && (value.Is(jsondoc.Null) || value.Text == "" && len(value.Items) == 0) {
			values.Set(value.Name, unknown)
		}
	}
	for _, ignored := range ignores {
		path := strings.Split(ignored, ".")
		parent, last := values.At(path[:len(path)-1]...), path[len(path)-1]
		switch value := parent.Get(last); {
		case len(path) == 1:
		case parent.Is(jsondoc.Array) && value != nil:
			*value = unknown
		case parent.Is(jsondoc.Object) && (!value.IsSet() || slices.ContainsFunc(path, isIndex)):
			parent.Set(last, unknown)
		}
	}
	return values.JSON()
}
