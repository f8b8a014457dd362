package ndo

import (
	"maps"
	"slices"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// documentList is an answer that lists all documents of one kind. Each is read on every target, so that a new
// document is noticed. A listed document is a node of the tree like any other, with the few members that the list gives.
type documentList struct {
	path   string
	node   string // of its documents
	member string // that holds the entries; empty if the answer is a bare array
	// summary returns an entry's id, and the entry in the form of its document. An empty id leaves it out.
	summary func(entry *jsondoc.Value) (id string, document jsondoc.Value)
}

var documentLists = []documentList{
	{"api/v1/schemas/list-identity", "schemas", "schemas", schemaSummary},
	{"api/v1/templates/summaries", "templates", "", templateSummary},
	{"api/v1/tenants", "tenants", "tenants", wholeEntry},
	{"api/v1/users", "users", "users", wholeEntry},
}

var _ platform.Scoped = (*Platform)(nil)

func listAt(path string) (documentList, bool) {
	i := slices.IndexFunc(documentLists, func(list documentList) bool { return list.path == path })
	if i < 0 {
		return documentList{}, false
	}
	return documentLists[i], true
}

func (l documentList) entries(answer *jsondoc.Value) *jsondoc.Value {
	if l.member == "" {
		return answer
	}
	return answer.Get(l.member)
}

func wholeEntry(entry *jsondoc.Value) (string, jsondoc.Value) {
	return entry.Get("id").String(), *entry
}

func schemaSummary(entry *jsondoc.Value) (string, jsondoc.Value) {
	schema, templates := pick(entry, "displayName"), array()
	for template := range entry.Get("templates").All() {
		templates.Items = append(templates.Items, pick(template, "name", "tenantId"))
	}
	schema.Set("templates", templates)
	return entry.Get("id").String(), schema
}

func templateSummary(entry *jsondoc.Value) (string, jsondoc.Value) {
	if entry.Get("schemaId").String() != "" || entry.Get("templateType").String() == "application" {
		return "", jsondoc.Value{} // it lies in a schema, and is listed there
	}
	template := pick(entry, "templateType")
	template.Set("displayName", quoted(entry.Get("templateName").String()))
	return entry.Get("templateId").String(), template
}

func pick(object *jsondoc.Value, names ...string) jsondoc.Value {
	picked := jsondoc.Value{Kind: jsondoc.Object}
	for _, name := range names {
		if member := object.Get(name); member != nil {
			picked.Set(name, *member)
		}
	}
	return picked
}

// isDenial reports whether an answer says that the account may not read a document.
func isDenial(answer *jsondoc.Value) bool {
	code := answer.Get("code").String()
	return code == "401" || code == "403"
}

// list adds the documents that a list names, but for those that the file has itself.
// An entry of a shape that netdrift does not know is passed over, since no intent depends on it.
func (d *decoder) list(root *model.Schema, list documentList, answer *jsondoc.Value, inFile map[string]bool) {
	schema := root.Child(list.node)
	hideURLPasswords(answer)
	hideSecrets(list.entries(answer), shapeOf(schema))
	for entry := range list.entries(answer).All() {
		id, document := list.summary(entry)
		if _, path := documentOf(schema.Step(id)); path == "" || inFile[path] {
			continue
		}
		var own decoder
		own.Start(schema.Step(id))
		if own.members(schema, &document) == nil {
			d.Add(own.Finish())
		}
	}
}

// Join merges the trees of single documents, given by their API paths. An absent tree is a document that does not exist.
// What a document says of itself counts before what a list says of it.
func (*Platform) Join(documents map[string]model.Node) model.Node {
	var tree model.Node
	for _, path := range slices.Sorted(maps.Keys(documents)) {
		part := documents[path]
		if _, isList := listAt(path); isList {
			for entry := range part.Children() {
				_, own := documentOf(entry.Step)
				if _, wasRead := documents[own]; wasRead {
					part = part.Without(model.Path{entry.Step})
				}
			}
		}
		if part.Exists() {
			tree = tree.Merge(part)
		}
	}
	return tree
}

// extent says how much of a document a tree holds.
type extent uint8

const (
	unread extent = iota
	listed        // whether it exists, and what its list says
	whole
)

func extentOf(tree model.Node, document model.Step) extent {
	kind, path := documentOf(document)
	standalonePath := standaloneSites + "/" + firstKey(document)
	switch documents := tree.Get(documentsNode); {
	case documents.Get("item", path).Exists(), kind.node == "sites" && documents.Get("item", standalonePath).Exists():
		return whole
	case fact(tree, "list", kind.node) == "read":
		return listed
	}
	return unread
}

// Rescope implements platform.Scoped.
func (*Platform) Rescope(baseline, live model.Node) model.Node {
	if !baseline.HasChildren() {
		return baseline // an empty baseline is what strict compares with
	}
	result := baseline
	for step := range baseline.Differences(live) {
		before, now := extentOf(baseline, step), extentOf(live, step)
		addedOrDeleted := baseline.Child(step).Exists() != live.Child(step).Exists()
		comparable := before != unread && now != unread && (before == now || addedOrDeleted)
		if !comparable || step.Schema.Name == deploymentsNode {
			result = platform.WithChild(result, step, live.Child(step))
		}
	}
	return result
}

// Unread implements platform.Scoped.
func (*Platform) Unread(live model.Node) (gaps platform.Coverage) {
	for _, list := range documentLists {
		if fact(live, "list", list.node) == "denied" {
			detail := "the account may not list the " + list.node + ", so new ones are not noticed; give it a role that views them"
			gaps = append(gaps, platform.Gap{Attribute: list.node, Reason: platform.Denied, Detail: detail})
		}
	}
	return gaps
}
