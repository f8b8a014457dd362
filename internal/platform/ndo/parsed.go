package ndo

import (
	"slices"
	"sync"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// parsedDocument is the JSON of a document, which nobody may change.
type parsedDocument struct {
	item  model.Node // that holds its text
	value *jsondoc.Value

	mu        sync.Mutex
	positions map[listView]map[string]int // of each entry, by its identity
}

// listView is one list of a document, with the keys that identify its entries.
type listView struct {
	first  *jsondoc.Value
	schema *model.Schema
}

// parse returns a document of the tree. Its value is nil if the tree lacks it.
// Findings come in the order of their paths, so keeping the last document saves nearly all parsing.
func (p *Platform) parse(live model.Node, apiPath string) *parsedDocument {
	item := live.Get(documentsNode).Get("item", apiPath)
	if last := p.parsed.Load(); last != nil && last.item.Same(item) {
		return last
	}
	value, err := jsondoc.Parse([]byte(item.Get("value").Value()))
	if err != nil {
		return &parsedDocument{}
	}
	document := &parsedDocument{item: item, value: value, positions: map[listView]map[string]int{}}
	p.parsed.Store(document)
	return document
}

func (p *Platform) document(live model.Node, apiPath string) *jsondoc.Value {
	return p.parse(live, apiPath).value
}

// indexOf is the function of that name for a list in this document. It goes through each list only once,
// so that the fixes for thousands of static ports take time in proportion to their number.
func (d *parsedDocument) indexOf(step model.Step, list *jsondoc.Value) int {
	if len(itemsOf(list)) == 0 {
		return -1
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	view := listView{&list.Items[0], step.Schema}
	if d.positions[view] == nil {
		positions := make(map[string]int, len(list.Items))
		for i := range slices.Backward(list.Items) { // of two equal entries, the first counts
			positions[model.Path{entryStep(step.Schema, &list.Items[i], i)}.Identity()] = i
		}
		d.positions[view] = positions
	}
	if i, ok := d.positions[view][model.Path{step}.Identity()]; ok {
		return i
	}
	return -1
}
