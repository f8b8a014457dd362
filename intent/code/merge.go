package code

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
)

// merge returns a state's value with what the code writes in its place, and reports whether that differs from the state.
// What the code leaves out or does not spell out keeps the state's value, since the provider may have computed it.
func merge(written, stored *jsondoc.Value) (merged jsondoc.Value, differs bool) {
	if stored == nil {
		stored = &jsondoc.Value{}
	}
	switch {
	case !written.IsSet() || isEmpty(written) && isEmpty(stored):
		return *stored, false
	case written.IsScalar() && (stored.Is(jsondoc.Array) || stored.Is(jsondoc.Object)), written.IsScalar() && sameScalar(written, stored):
		return *stored, false
	case written.IsScalar():
		return *written, true
	case stored.Is(jsondoc.Null) && !hasLiteral(written):
		return *stored, false
	case stored.Is(jsondoc.Null):
		return *written, true
	case written.Is(jsondoc.Object) && stored.Is(jsondoc.Object):
		return mergeObject(written, stored)
	case written.Is(jsondoc.Array) && stored.Is(jsondoc.Array):
		return mergeList(written.Items, stored)
	case written.Is(jsondoc.Object) && stored.Is(jsondoc.Array): // JSON can write a single nested block without its list.
		return mergeList([]jsondoc.Value{*written}, stored)
	}
	return *stored, false
}

func mergeObject(written, stored *jsondoc.Value) (merged jsondoc.Value, differs bool) {
	merged = *stored
	for member := range written.All() {
		value, memberDiffers := merge(member, stored.Get(member.Name))
		if !memberDiffers {
			continue
		}
		if !differs {
			merged.Items, differs = slices.Clone(stored.Items), true
		}
		merged.Set(member.Name, value)
	}
	return merged, differs
}

// mergeList pairs elements in any order, because a state sorts what is a set to the provider.
func mergeList(written []jsondoc.Value, stored *jsondoc.Value) (merged jsondoc.Value, differs bool) {
	if len(stored.Items) <= len(written) && slices.ContainsFunc(written, func(v jsondoc.Value) bool { return !v.IsSet() }) {
		return *stored, false // Any stored element may be the one that is not spelt out.
	}
	merged = jsondoc.Value{Kind: jsondoc.Array, Items: slices.Clone(written)}
	taken := make([]bool, len(stored.Items))
	next := 0 // Lists are mostly in the same order, so each search starts after the last pair.
	for i := range written {
		paired := false
		for tries := 0; tries < len(taken) && !paired; tries++ {
			at := (next + tries) % len(taken)
			if taken[at] {
				continue
			}
			if _, disagrees := merge(&written[i], &stored.Items[at]); !disagrees {
				taken[at], paired, next = true, true, at+1
				if !hasUnknown(&written[i]) { // An element with unknown parts may have been paired with the wrong one.
					merged.Items[i] = stored.Items[at]
				}
			}
		}
		differs = differs || !paired && !repeatsScalar(written[:i], &written[i])
	}
	if !differs && !slices.Contains(taken, false) {
		return *stored, false
	}
	return merged, true
}

// repeatsScalar reports whether a value is among the earlier ones, which a set stores once.
func repeatsScalar(earlier []jsondoc.Value, v *jsondoc.Value) bool {
	return v.IsScalar() && slices.ContainsFunc(earlier, func(other jsondoc.Value) bool { return sameScalar(v, &other) })
}

// sameScalar allows for Terraform's conversions between strings, numbers and booleans.
func sameScalar(written, stored *jsondoc.Value) bool {
	switch {
	case !stored.IsScalar():
		return false
	case written.Text == stored.Text:
		return true
	case stored.Is(jsondoc.Bool):
		truth, err := strconv.ParseBool(written.Text)
		return err == nil && strconv.FormatBool(truth) == stored.Text
	case stored.Is(jsondoc.Number):
		a, okA := new(big.Float).SetPrec(maxExponent).SetString(written.Text)
		b, okB := new(big.Float).SetPrec(maxExponent).SetString(stored.Text)
		return okA && okB && a.Cmp(b) == 0
	}
	return false
}

// isEmpty reports whether a value is null, "", [] or {}. Providers use them for each other.
func isEmpty(v *jsondoc.Value) bool { return v == nil || v.Text == "" && len(v.Items) == 0 }

func hasLiteral(v *jsondoc.Value) bool {
	return v.IsScalar() || slices.ContainsFunc(v.Items, func(item jsondoc.Value) bool { return hasLiteral(&item) })
}

func hasUnknown(v *jsondoc.Value) bool {
	return v.Is(jsondoc.Unknown) || slices.ContainsFunc(v.Items, func(item jsondoc.Value) bool { return hasUnknown(&item) })
}

// same reports whether two values that Terraform wrote say the same. A member that only one of them has is from
// another release of the provider, and counts only if it is not empty.
func same(a, b *jsondoc.Value) bool {
	switch {
	case isEmpty(a) || isEmpty(b):
		return isEmpty(a) && isEmpty(b)
	case a.Is(jsondoc.Object) && b.Is(jsondoc.Object):
		for member := range a.All() {
			if !same(member, b.Get(member.Name)) {
				return false
			}
		}
		for member := range b.All() {
			if !isEmpty(member) && a.Get(member.Name) == nil {
				return false
			}
		}
		return true
	}
	return a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, func(x, y jsondoc.Value) bool { return same(&x, &y) })
}

// spreadMarks returns Terraform's sensitive marks for attributes in which a list may have changed its order.
// A mark on one element of such a list then holds for every element.
func spreadMarks(marks [][]string, attributes *jsondoc.Value, changed []string) [][]string {
	var spread [][]string
	var walk func(done, rest []string, at *jsondoc.Value)
	walk = func(done, rest []string, at *jsondoc.Value) {
		switch {
		case len(rest) == 0:
			spread = append(spread, done)
		case at.Is(jsondoc.Array):
			for i := range at.Items {
				walk(append(slices.Clip(done), strconv.Itoa(i)), rest[1:], &at.Items[i])
			}
		default:
			walk(append(slices.Clip(done), rest[0]), rest[1:], at.Get(rest[0]))
		}
	}
	for _, mark := range marks {
		if slices.Contains(changed, mark[0]) {
			walk(nil, mark, attributes)
		} else {
			spread = append(spread, mark)
		}
	}
	slices.SortFunc(spread, slices.Compare)
	return slices.CompactFunc(spread, slices.Equal)
}
