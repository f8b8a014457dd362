package ndo

import (
	"bytes"
	"cmp"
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

var _ platform.Repairer = (*Platform)(nil)

// Fix gives a JSON Patch for the document that holds a finding. It saves, and never deploys.
func (p *Platform) Fix(f model.Finding, live model.Node) platform.Fix {
	repair := p.patchFor([]model.Finding{f}, live, true)
	return platform.Fix{Edits: repair.Edits, Refusal: repair.Refusal, ApplyFails: applyFails(f, live)}
}

// Scope implements platform.Repairer. A site's half of an object rests on the template's, and a patch that
// counts its way into a list rests on all of that list.
func (*Platform) Scope(f model.Finding, live model.Node) model.Path {
	for _, step := range f.Path[1:] {
		if s := shapeOf(step.Schema); s.siteLocal() {
			if object := objectPath(live.Schema, firstKey(step)); object != nil && !live.At(object).Exists() {
				return object
			}
		}
	}
	for i, step := range f.Path[1:] {
		isList := step.Schema.Shape == model.List || step.Schema.Shape == model.LeafList
		isPlaced := step.Schema.Ordered && i == len(f.Path)-2
		if isList && (isPlaced || pointerName(f.Path[0], step) == "") {
			return f.Path[:i+1].Append(step.Schema.Step())
		}
	}
	if depth := presentDepth(f.Path, live); f.Kind == model.Missing && depth < len(f.Path) {
		return f.Path[:depth+1]
	}
	return f.Path
}

// Repair implements platform.Repairer. NDO applies one patch, of one document, whole or not at all.
func (p *Platform) Repair(findings []model.Finding, live model.Node) platform.Repair {
	return p.patchFor(findings, live, false)
}

// patchFor builds the patch. With alone it is for one finding and has no undo, which spares copying the lists that it edits.
func (p *Platform) patchFor(findings []model.Finding, live model.Node, alone bool) platform.Repair {
	kind, apiPath := documentOf(findings[0].Path[0])
	parsed := p.parse(live, apiPath)
	document := parsed.value
	for _, f := range findings {
		if !f.Path[0].Is(findings[0].Path[0]) {
			return platform.Repair{Refusal: "one patch cannot change two documents"}
		}
		if err := checkWritable(f, live, document); err != nil {
			return platform.Repair{Refusal: err.Error()}
		}
	}
	r := &repair{live: live, restored: live, document: document, named: map[string]model.Step{}}
	if alone {
		r.unedited = parsed
	}
	if err := r.all(findings); err != nil {
		return platform.Repair{Refusal: err.Error()}
	}

	if kind.node == "systemConfig" {
		apiPath += "/" + document.At("systemConfigs", "id").String()
	}
	edits := func(patch []operation) []platform.Edit {
		body := array()
		for _, op := range patch {
			if kind.node == "systemConfig" {
				op.pointer = strings.TrimPrefix(op.pointer, "/systemConfigs")
			}
			body.Items = append(body.Items, op.json())
		}
		return []platform.Edit{{Protocol: "ndo", Operation: kind.method, Path: apiPath, Body: string(body.JSON())}}
	}
	result := platform.Repair{Edits: edits(r.patch), Undo: edits(r.undo)}
	for _, f := range findings {
		result.Nodes = append(result.Nodes, f.Path[:min(presentDepth(f.Path, live)+1, len(f.Path))])
	}
	return result
}

func checkWritable(f model.Finding, live model.Node, document *jsondoc.Value) error {
	switch kind, _ := documentOf(f.Path[0]); {
	case kind.node == deploymentsNode:
		return errors.New("netdrift never deploys a template")
	case len(f.Path) == 1 && f.Kind != model.Missing:
		return errors.New("netdrift does not delete whole documents")
	case !live.Child(f.Path[0]).Exists():
		return errors.New("the whole document is gone, and NDO would give a new one another id")
	case kind.method == "" || document == nil:
		return errors.New("NDO changes this only with a password, or by making a new object")
	case kind.method == http.MethodPut && holdsSecret(document):
		return errors.New("NDO takes this document only whole, and it holds a secret")
	case f.Claim == nil && (f.Kind == model.Missing || f.Kind == model.Changed):
		return errors.New("no intent declares what is to be written")
	}
	return nil
}

// all builds the patch. What is missing goes in with all that the other findings want inside it,
// since a pointer cannot name an entry that the same patch has made.
func (r *repair) all(findings []model.Finding) error {
	ofKind := func(kinds ...model.Kind) []model.Finding {
		chosen := slices.DeleteFunc(slices.Clone(findings), func(f model.Finding) bool { return !slices.Contains(kinds, f.Kind) })
		slices.SortStableFunc(chosen, parentsFirst)
		return chosen
	}

	var puts []model.Finding // one for each node that is written
	written := map[string]bool{}
	for _, f := range ofKind(model.Changed, model.Missing) {
		r.descend(f)
		node, err := r.wanted()
		if err != nil {
			return err
		}
		if !node.Exists() {
			return errors.New("nothing is declared that could be written")
		}
		at := f.Path[:r.depth+2]
		r.restored = r.restored.With(at.Parent(), r.restored.At(at).Merge(node))
		if !written[at.Identity()] {
			written[at.Identity()] = true
			puts = append(puts, f)
		}
	}
	r.patch = nil // descend has added its tests

	// An entry may be known by its position alone, so changes come first, and removals run from the end.
	removals := ofKind(model.Stale, model.Unmanaged)
	slices.Reverse(removals)
	changes := slices.DeleteFunc(slices.Clone(puts), func(f model.Finding) bool { return f.Kind != model.Changed })
	additions := slices.DeleteFunc(puts, func(f model.Finding) bool { return f.Kind != model.Missing })
	for _, f := range slices.Concat(changes, removals, ofKind(model.Reordered), additions) {
		if err := r.one(f); err != nil {
			return err
		}
	}
	return nil
}

// parentsFirst puts the templates' objects before the sites', which refer to them.
func parentsFirst(a, b model.Finding) int {
	atSite := func(f model.Finding) int {
		if len(f.Path) > 1 && shapeOf(f.Path[1].Schema).isSite() {
			return 1
		}
		return 0
	}
	return cmp.Or(atSite(a)-atSite(b), len(a.Path)-len(b.Path))
}

// one adds a finding's operations to the patch, and their inverse to the front of the undo.
func (r *repair) one(f model.Finding) error {
	start := len(r.patch)
	r.descend(f)
	guards, later := slices.Clone(r.patch[start:]), r.undo
	r.undo = nil
	var err error
	switch f.Kind {
	case model.Reordered:
		r.reorder()
	case model.Stale, model.Unmanaged:
		err = r.remove()
	default:
		err = r.put()
	}
	r.undo = slices.Concat(guards, r.undo, later)
	return err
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
		pointer, value = r.enter(step, pointer, value)
		if s.positional() {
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
		i := r.indexOf(step, list)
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
	from = slices.DeleteFunc(from, func(i int) bool { return i < 0 })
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
	node := r.restored.At(f.Path[:r.depth+2])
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
		case r.restored.At(f.Path[:depth+1]).Exists():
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

// hasObject reports whether the template object that a reference names is there, or is being restored.
func (r *repair) hasObject(ref string) bool {
	object := objectPath(r.live.Schema, ref)
	return object != nil && r.restored.At(object).Exists()
}

// objectPath returns the path of the template object that a reference names, or nil.
func objectPath(root *model.Schema, ref string) model.Path {
	var object model.Path
	schema := root
	for pair := range slices.Chunk(strings.Split(strings.TrimPrefix(ref, "/"), "/"), 2) {
		schema = schema.Child(pair[0])
		if schema == nil || len(pair) < 2 {
			return nil
		}
		object = append(object, schema.Step(pair[1]))
	}
	return object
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
	r.undoInsert(pointer, node.Step)
	return nil
}
