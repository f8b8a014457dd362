package assess

import (
	"bytes"
	"slices"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// withProviderFacts returns a document completed by what only a platform knows: the ids of resources that do not exist yet,
// and which of a state's attributes repeat one that the code has changed.
func withProviderFacts(document *intent.Document, platforms map[string]platform.Platform) *intent.Document {
	amended := document.Kind == intent.KindState && len(document.Before) > 0
	if !amended && !slices.ContainsFunc(document.Resources, func(r model.Resource) bool { return len(r.References) > 0 }) {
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
