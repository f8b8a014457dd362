package ndo

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// repair builds one patch, and the patch that reverses it.
type repair struct {
	// unedited is set for the patch of one finding alone. Its operations are then neither made in document nor undone.
	unedited *parsedDocument

	live model.Node
	// restored is live with all that the findings want.
	restored model.Node
	// document is as the patch so far leaves it. It is replaced, and never changed in place.
	document    *jsondoc.Value
	patch, undo []operation
	// named holds the entries that pointers call by name.
	named map[string]model.Step

	finding model.Finding // the one at hand

	// After descend, these are of the deepest node above the finding's that the document has.
	depth   int
	pointer string
	value   *jsondoc.Value

	// And these are of the nearest list entry at or above that node.
	entryDepth   int
	entryPointer string
	entry        *jsondoc.Value
}

// set adds a member or replaces it. NDO refuses to replace one that is absent.
func (r *repair) set(pointer string, old *jsondoc.Value, value jsondoc.Value) {
	if old == nil {
		r.op("add", pointer, &value)
	} else {
		r.op("replace", pointer, &value)
	}
}

// descend turns to a finding, and follows its path into the document.
func (r *repair) descend(f model.Finding) {
	r.finding, r.pointer, r.value, r.entry = f, "", r.document, nil
	steps := f.Path
	for r.depth = 0; r.depth < len(steps)-2; r.depth++ {
		step := steps[r.depth+1]
		pointer, member := r.member(step)
		if step.Schema.Shape == model.List {
			pointer, member = r.enter(step, pointer, member)
		}
		if !member.Is(jsondoc.Object) {
			return
		}
		content, inner := shapeOf(step.Schema).content(member)
		r.pointer, r.value = pointer+inner, content
		if step.Schema.Shape == model.List {
			r.entryDepth, r.entryPointer, r.entry = r.depth+1, r.pointer, r.value
		}
	}
}

func (r *repair) member(step model.Step) (pointer string, value *jsondoc.Value) {
	name := shapeOf(step.Schema).member
	return r.pointer + "/" + name, r.value.Get(name)
}

func indexOf(step model.Step, list *jsondoc.Value) int {
	for i := range itemsOf(list) {
		if entryStep(step.Schema, &list.Items[i], i).Is(step) {
			return i
		}
	}
	return -1
}

func (r *repair) indexOf(step model.Step, list *jsondoc.Value) int {
	if r.unedited != nil {
		return r.unedited.indexOf(step, list)
	}
	return indexOf(step, list)
}

// enter finds an entry of a list. Where the pointer has to use its index, it adds tests that the entry is still there.
func (r *repair) enter(step model.Step, pointer string, list *jsondoc.Value) (string, *jsondoc.Value) {
	i := r.indexOf(step, list)
	if i < 0 {
		return "", nil
	}
	if name := pointerName(r.finding.Path[0], step); name != "" {
		r.named[pointer+"/"+name] = step
		return pointer + "/" + name, &list.Items[i]
	}
	pointer += "/" + strconv.Itoa(i)
	for _, key := range step.Schema.Keys {
		if value := list.Items[i].At(strings.Split(key, "/")...); value != nil {
			r.op("test", pointer+"/"+key, value)
		}
	}
	return pointer, &list.Items[i]
}

var (
	// namedLists are the lists of a schema whose entries NDO's pointers call by name.
	namedLists = []string{
		"sites", "templates", "anps", "epgs", "bds", "vrfs", "contracts", "filters", "entries",
		"externalEpgs", "intersiteL3outs", "serviceGraphs", "regions",
	}
	pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")
)

func pointerName(document, step model.Step) string {
	s, name := shapeOf(step.Schema), strings.Join(step.Keys(), "-")
	if s.siteLocal() {
		name = path.Base(name)
	}
	if _, err := strconv.Atoi(name); err == nil || name == "-" || document.Schema.Name != "schemas" || !slices.Contains(namedLists, s.member) {
		return ""
	}
	return pointerEscaper.Replace(name)
}
