package check

import (
	"fmt"
	"slices"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/code"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/model"
)

// joinCode joins each state with the directory, and with a plan that is given beside it, so that no resource counts twice.
func (d Diff) joinCode(wants []wanted) ([]wanted, error) {
	with := code.Additions{Providers: registry.Providers()}
	if d.Directory != "" {
		var err error
		with.Directory, err = code.Load(d.Directory)
		if err != nil {
			return nil, fmt.Errorf("directory %s: %w", d.Directory, err)
		}
	}
	var joined []wanted
	for _, w := range wants {
		isPlanOf := func(other wanted) bool { return isPlanFor(other.document, w.document) }
		isStateOf := func(other wanted) bool { return isPlanFor(w.document, other.document) }
		at := slices.IndexFunc(wants, isPlanOf)
		with.Plan = nil
		switch {
		case slices.ContainsFunc(wants, isStateOf):
			continue
		case at >= 0 && code.Outdates(w.document, wants[at].document) == "":
			with.Plan = wants[at].document
		case at >= 0:
			w.document.Warnings = append(w.document.Warnings, wants[at].name+" was made from another version of the state, so it does not count")
		}
		if w.document != nil && (with.Directory != nil || with.Plan != nil) {
			w.document = code.Join(w.document, with)
		}
		joined = append(joined, w)
	}
	return joined, nil
}

// isPlanFor reports whether a plan is about a state's resources. Either document may be nil, or of another kind.
func isPlanFor(plan, state *intent.Document) bool {
	return plan != nil && state != nil && plan.Kind == intent.KindPlan && state.Kind == intent.KindState && sharedResources(plan, state) > 0
}

func sharedResources(plan, state *intent.Document) int {
	known := map[string]bool{}
	for address, planned := range plan.Planned {
		known[address], known[planned.Previous] = true, true
	}
	return len(slices.DeleteFunc(slices.Clone(state.Resources), func(r model.Resource) bool { return !known[r.Address] }))
}
