package ndo

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// Fix gives a JSON Patch for the document that holds a finding. It saves, and never deploys.
func (p *Platform) Fix(f model.Finding, live model.Node) platform.Fix {
	fix := platform.Fix{ApplyFails: applyFails(f, live)}
	if edit, err := p.edit(f, live); err != nil {
		fix.Refusal = err.Error()
	} else {
		fix.Edits = []platform.Edit{edit}
	}
	return fix
}

func (p *Platform) edit(f model.Finding, live model.Node) (platform.Edit, error) {
	kind, apiPath := documentOf(f.Path[0])
	document := p.document(live, apiPath)
	switch {
	case kind.node == deploymentsNode:
		return platform.Edit{}, errors.New("netdrift never deploys a template")
	case len(f.Path) == 1 && f.Kind != model.Missing:
		return platform.Edit{}, errors.New("netdrift does not delete whole documents")
	case !live.Child(f.Path[0]).Exists():
		return platform.Edit{}, errors.New("the whole document is gone, and NDO would give a new one another id")
	case kind.method == "" || document == nil:
		return platform.Edit{}, errors.New("NDO changes this only with a password, or by making a new object")
	case kind.method == http.MethodPut && holdsSecret(document):
		return platform.Edit{}, errors.New("NDO takes this document only whole, and it holds a secret")
	}
	r := repair{finding: f, live: live, value: document}
	r.descend()
	var err error
	switch f.Kind {
	case model.Reordered:
		r.reorder()
	case model.Stale, model.Unmanaged:
		err = r.remove()
	default:
		err = r.put()
	}
	if kind.node == "systemConfig" {
		apiPath += "/" + document.At("systemConfigs", "id").String()
		for i := range r.patch {
			pointer := r.patch[i].Get("path")
			pointer.Text = strings.TrimPrefix(pointer.Text, "/systemConfigs")
		}
	}
	return platform.Edit{Protocol: "ndo", Operation: kind.method, Path: apiPath, Body: string(new(array(r.patch...)).JSON())}, err
}

type parsedDocument struct {
	text  string
	value *jsondoc.Value
}

// document returns the JSON of a document, which the caller must not change.
// Findings come in the order of their paths, so keeping the last one saves nearly all parsing.
func (p *Platform) document(live model.Node, apiPath string) *jsondoc.Value {
	text := live.Get(documentsNode).Get("item", apiPath).Get("value").Value()
	if last := p.parsed.Load(); last != nil && last.text == text {
		return last.value
	}
	value, err := jsondoc.Parse([]byte(text))
	if err != nil {
		return nil
	}
	p.parsed.Store(&parsedDocument{text, value})
	return value
}

func holdsSecret(v *jsondoc.Value) bool {
	return bytes.Contains(v.JSON(), []byte(model.Hidden))
}

func (r *repair) remove() error {
	step := r.finding.Path.Last()
	s := shapeOf(step.Schema)
	pointer, value := r.member(step)
	switch {
	case s.isSite() || len(r.finding.Path) == 2 && s.member == "templates" && r.atSomeSite(firstKey(step)):
		return errors.New("the template would have to be undeployed first, which netdrift never does")
	case s.Shape == model.LeafList:
		r.editScalars(pointer, value, false)
		return nil
	case s.Shape == model.List:
		if pointer, value = r.enter(step, pointer, value); s.positional() {
			r.op("test", pointer, value)
		}
	}
	if value == nil {
		return errors.New("it is not where the document should have it")
	}
	if holdsSecret(value) {
		return errors.New("it holds a secret, which could not be put back")
	}
	r.op("remove", pointer, nil)
	return nil
}

func (r *repair) atSomeSite(template string) bool {
	return slices.ContainsFunc(itemsOf(r.value.Get("sites")), func(site jsondoc.Value) bool {
		return site.Get("templateName").String() == template
	})
}

// editScalars adds the finding's entry to a leaf-list, or removes it.
func (r *repair) editScalars(pointer string, list *jsondoc.Value, add bool) {
	step := r.finding.Path.Last()
	s := shapeOf(step.Schema)
	texts := slices.DeleteFunc(s.scalars(list), func(text string) bool { return step.Schema.Step(text).Is(step) })
	if add {
		texts = append(texts, firstKey(step))
	}
	switch whole := s.scalarList(texts); {
	case add && list.Is(jsondoc.Array) && len(whole.Items) == len(list.Items)+1:
		r.op("add", pointer+"/-", &whole.Items[len(list.Items)])
	case !add && list.Is(jsondoc.Array) && len(whole.Items) == len(list.Items)-1 && len(texts) == len(whole.Items):
		i := indexOf(step, list)
		r.op("test", pointer+"/"+strconv.Itoa(i), &list.Items[i])
		r.op("remove", pointer+"/"+strconv.Itoa(i), nil)
	default: // a filler comes or goes, an entry is there twice, or all are one string
		if list != nil {
			r.op("test", pointer, list)
		}
		r.set(pointer, list, whole)
	}
}

// reorder puts the declared entries, in their order, into the places that they hold.
func (r *repair) reorder() {
	pointer, list := r.member(r.finding.Path.Last())
	var from []int
	for _, step := range r.finding.Order {
		from = append(from, indexOf(step, list))
	}
	reordered := array(slices.Clone(list.Items)...)
	for n, to := range slices.Sorted(slices.Values(from)) {
		entry := list.Items[from[n]]
		entry.Items = slices.Clone(entry.Items)
		if entry.Get("index") != nil {
			entry.Set("index", numberType.written("index", strconv.Itoa(to+1)))
		}
		reordered.Items[to] = entry
	}
	r.op("test", pointer, list)
	r.op("replace", pointer, &reordered)
}

// put writes what is missing or changed, with what is absent above it.
func (r *repair) put() error {
	f := r.finding
	node, err := r.wanted()
	if err != nil {
		return err
	}
	s := shapeOf(node.Schema)
	pointer, old := r.member(node.Step)
	switch s.Shape {
	case model.Leaf:
		if twin := f.Claim.Twin(); twin != nil && old == nil && r.live.At(twin).Exists() {
			pointer, old = r.member(twin.Last())
		}
		if node.Value() == "" && strings.HasSuffix(s.member, "Ref") {
			r.op("remove", pointer, nil)
			break
		}
		r.set(pointer, old, render(node))
		r.mirror(pointer, render(node))
	case model.LeafList:
		r.editScalars(pointer, old, true)
	case model.List:
		return r.insert(pointer, old, node)
	default:
		r.set(pointer, old, render(node))
	}
	return nil
}

// wanted returns the finding's node as intent has it, inside the nodes above it that the document lacks.
func (r *repair) wanted() (model.Node, error) {
	f := r.finding
	var node model.Node
	for depth := len(f.Path) - 1; depth > r.depth; depth-- {
		step, claim := f.Path[depth], claimAt(f, depth)
		s := shapeOf(step.Schema)
		above, complete := step.Empty(), true
		switch {
		case depth == len(f.Path)-1:
			above, complete = claim.Wanted(f.Owner)
		case s.siteLocal() && claim.Demand().Positive():
			above, complete = claim.Wanted(claim.Owner())
		case !s.siteLocal() && (s.Shape == model.List || claim.Demand().Positive()):
			return node, fmt.Errorf("%s has to be restored first", objectName(step))
		}
		switch {
		case !complete:
			return node, errors.New("part of it is secret or not known")
		case s.siteLocal() && !r.hasObject(firstKey(step)):
			return node, fmt.Errorf("the template's %s has to be restored first", objectName(step))
		case node.Exists():
			above = above.With(nil, node)
		}
		node = above
	}
	for claim := range f.Claim.All() {
		if claim.Demand() == model.Valued && claim.OwnedBy(f.Owner) && claim.Step().Schema.Name != sentNode && claim.Accepts("-"+claim.Value()) {
			return node, errors.New("the state holds only the end of a distinguished name in it")
		}
	}
	return node, nil
}

// hasObject reports whether the schema has the template object that a reference names.
func (r *repair) hasObject(ref string) bool {
	node, segments := r.live, strings.Split(strings.TrimPrefix(ref, "/"), "/")
	for ; len(segments) > 1; segments = segments[2:] {
		node = node.Get(segments[0], segments[1])
	}
	return node.Exists()
}

// mirror repeats a change in the copy of the member that an entry may hold, as vmmDomainProperties does.
func (r *repair) mirror(pointer string, value jsondoc.Value) {
	entry := claimAt(r.finding, r.entryDepth)
	if r.entry == nil || entry == nil {
		return
	}
	sent := entry.Child(entry.Step().Schema.Child(sentNode).Step())
	if sent == nil {
		return
	}
	copies, _ := jsondoc.Parse([]byte(sent.Value())) // Declare wrote it
	route := strings.TrimPrefix(pointer, r.entryPointer)
	for holder := range copies.All() {
		if r.entry.At(strings.Split(holder.Name+route, "/")...) != nil {
			r.op("replace", r.entryPointer+"/"+holder.Name+route, &value)
		}
	}
}

// insert adds an entry to a list: last, or in an ordered list before the first that is to follow it.
func (r *repair) insert(pointer string, list *jsondoc.Value, node model.Node) error {
	if shapeOf(node.Schema).positional() && firstKey(node.Step) != strconv.Itoa(len(itemsOf(list))) {
		return errors.New("the entries before it have to be restored first")
	}
	entry := render(node)
	if !list.Is(jsondoc.Array) {
		r.op("add", pointer, new(array(entry)))
		return nil
	}
	place := "-"
	for _, collection := range claimAt(r.finding, r.depth).Collections() {
		if at := slices.IndexFunc(collection.Order, node.Is); at >= 0 {
			for _, follower := range slices.Backward(collection.Order[at+1:]) {
				if i := indexOf(follower, list); i >= 0 {
					place = strconv.Itoa(i)
				}
			}
		}
	}
	r.op("add", pointer+"/"+place, &entry)
	return nil
}
