package ndo

import (
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// operation is one step of a JSON Patch.
type operation struct {
	name, pointer string
	value         *jsondoc.Value
}

func (o operation) json() jsondoc.Value {
	object := jsondoc.Value{Kind: jsondoc.Object}
	object.Set("op", quoted(o.name))
	object.Set("path", quoted(o.pointer))
	if o.value != nil {
		object.Set("value", *o.value)
	}
	return object
}

// op adds an operation to the patch. It also makes the change in r.document, and notes how to reverse it.
func (r *repair) op(name, pointer string, value *jsondoc.Value) {
	op := operation{name, pointer, value}
	r.patch = append(r.patch, op)
	if name != "test" && r.unedited == nil {
		r.document = new(r.edited(*r.document, "", op))
	}
}

// edited returns a copy of the value at a pointer, with an operation made below it.
func (r *repair) edited(holder jsondoc.Value, pointer string, op operation) jsondoc.Value {
	token, _, deeper := strings.Cut(op.pointer[len(pointer)+1:], "/")
	i := r.position(&holder, pointer, token)
	holder.Items = slices.Clone(holder.Items)
	if deeper {
		if i >= 0 && i < len(holder.Items) {
			holder.Items[i] = r.edited(holder.Items[i], pointer+"/"+token, op)
		}
		return holder
	}

	// The inverse of an operation on a list goes by position, since a name says nothing of where an entry was.
	at := op.pointer
	if holder.Is(jsondoc.Array) {
		at = pointer + "/" + strconv.Itoa(i)
	}
	var inverse []operation
	switch {
	case op.name == "add" && holder.Is(jsondoc.Array):
		holder.Items = slices.Insert(holder.Items, i, *op.value)
		if op.value.IsScalar() { // undoInsert reverses the others
			inverse = []operation{{"test", at, op.value}, {"remove", at, nil}}
		}
	case i < 0 && op.name == "remove":
	case i < 0:
		holder.Set(token, *op.value)
		inverse = []operation{{"remove", at, nil}}
	case op.name == "remove":
		inverse = []operation{{"add", at, new(holder.Items[i])}}
		holder.Items = slices.Delete(holder.Items, i, i+1)
		if holder.Is(jsondoc.Array) && i == len(holder.Items) {
			inverse[0].pointer = pointer + "/-"
		}
	default:
		old := holder.Items[i]
		inverse = []operation{{"replace", at, &old}}
		holder.Items[i] = *op.value
		holder.Items[i].Name = old.Name
	}
	r.undo = append(inverse, r.undo...)
	return holder
}

// position returns the index of the member or entry that a pointer's token names, or -1.
func (r *repair) position(holder *jsondoc.Value, pointer, token string) int {
	if !holder.Is(jsondoc.Array) {
		return slices.IndexFunc(holder.Items, func(member jsondoc.Value) bool { return member.Name == token })
	}
	if step, ok := r.named[pointer+"/"+token]; ok {
		return indexOf(step, holder)
	}
	if i, err := strconv.Atoi(token); err == nil {
		return i
	}
	return len(holder.Items)
}

// undoInsert notes how to remove an entry that the patch has just added to the list at pointer.
func (r *repair) undoInsert(pointer string, step model.Step) {
	if r.unedited != nil {
		return
	}
	if name := pointerName(r.finding.Path[0], step); name != "" {
		r.undo = slices.Insert(r.undo, 0, operation{"remove", pointer + "/" + name, nil})
		return
	}
	list, walked := r.document, ""
	for token := range strings.SplitSeq(pointer[1:], "/") {
		list = &list.Items[r.position(list, walked, token)]
		walked += "/" + token
	}
	i := indexOf(step, list)
	entry := pointer + "/" + strconv.Itoa(i)
	var inverse []operation
	for _, key := range step.Schema.Keys {
		// NDO gives back as one string a reference that was written as an object.
		if value := list.Get(strconv.Itoa(i)).At(strings.Split(key, "/")...); value.Is(jsondoc.Object) {
			inverse = append(inverse, operation{"test", entry + "/" + key, new(quoted(textOf(value)))})
		} else if value != nil {
			inverse = append(inverse, operation{"test", entry + "/" + key, value})
		}
	}
	r.undo = slices.Concat(inverse, []operation{{"remove", entry, nil}}, r.undo)
}
