package assess

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxRepair bounds the edits and the undo of one transaction, so that a broker's message can hold it.
const maxRepair = 512 << 10

// maxTriedCauses bounds the causes that are tried one by one, when they do not all fit one transaction.
const maxTriedCauses = 32

// Drift is a finding with what the daemon knows of it.
type Drift struct {
	model.Finding
	// Tracked has the id, the cause and the time. Its status is empty until the drift is confirmed.
	Tracked *pb.Finding
}

// Plan gives one transaction for the first of these drifts and all others of its cause. It also takes in the causes
// of the further ids, as far as one transaction can. If there is none, the repair has no edits, and the refusal says why.
func (e *Expectation) Plan(ids []string, drifts []Drift, tree model.Node) (repair *pb.Repair, refusal string) {
	byCause, causeOf := map[string][]Drift{}, map[string]string{}
	for i, cause := range e.causesOf(drifts, tree) {
		byCause[cause] = append(byCause[cause], drifts[i])
		causeOf[drifts[i].Tracked.GetId()] = cause
	}
	if len(ids) == 0 || causeOf[ids[0]] == "" {
		return nil, ""
	}
	var causes []string
	for _, id := range ids {
		if cause := causeOf[id]; cause != "" && !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}

	// The same drifts must give the same repair, whichever of them was asked about.
	plan := func(causes []string) ([]Drift, *pb.Repair, string) {
		var chosen []Drift
		for _, cause := range causes {
			chosen = append(chosen, byCause[cause]...)
		}
		slices.SortFunc(chosen, func(a, b Drift) int { return cmp.Compare(a.Identity(), b.Identity()) })
		repair, refusal := e.transaction(findingsOf(chosen), tree)
		return chosen, repair, refusal
	}
	chosen, repair, refusal := plan(causes)
	if refusal != "" && len(causes) > 1 {
		fitting := causes[:1:1]
		chosen, repair, refusal = plan(fitting)
		for _, cause := range causes[1:min(len(causes), maxTriedCauses)] {
			if more, larger, _ := plan(append(fitting, cause)); refusal == "" && larger != nil {
				fitting, chosen, repair = append(fitting, cause), more, larger
			}
		}
	}
	repair = cmp.Or(repair, &pb.Repair{})
	for _, d := range chosen {
		repair.Findings = append(repair.Findings, d.Tracked)
	}
	return repair, refusal
}

func findingsOf(drifts []Drift) []model.Finding {
	findings := make([]model.Finding, len(drifts))
	for i, d := range drifts {
		findings[i] = d.Finding
	}
	return findings
}

// causesOf returns a name for each drift, which those share that are repaired whole or not at all: an absent node
// with all that lies in it or rests on it, and the entries of one leaf-list. Drifts of different times share none.
func (e *Expectation) causesOf(drifts []Drift, tree model.Node) []string {
	repairer, isRepairer := e.Target.Platform.(platform.Repairer)
	missing := map[string]bool{}
	for _, d := range drifts {
		if d.Kind == model.Missing {
			missing[d.Path.Identity()] = true
		}
	}

	names := make([]string, len(drifts))
	byCause := map[string][]int{}
	for i, d := range drifts {
		byCause[d.Tracked.GetCause()] = append(byCause[d.Tracked.GetCause()], i)
	}
	for cause, members := range byCause {
		places := make([]model.Path, len(members))
		for n, i := range members {
			d := drifts[i]
			places[n] = d.Path
			if len(d.Path) == 0 || !isRepairer {
				continue
			}
			if scope := repairer.Scope(d.Finding, tree); missing[scope.Identity()] {
				places[n] = scope
			} else if s := d.Path.Last().Schema; s.Shape == model.LeafList {
				places[n] = d.Path.Parent().Append(s.Step())
			}
		}
		for n, place := range outermost(places) {
			names[members[n]] = cause + " " + place
		}
	}
	return names
}

// transaction returns the edits that repair all of the findings, with their inverse, or nil and why there are none.
func (e *Expectation) transaction(findings []model.Finding, tree model.Node) (repair *pb.Repair, refusal string) {
	repairer, ok := e.Target.Platform.(platform.Repairer)
	if !ok {
		return nil, "netdrift does not write to this platform"
	}
	owned := make([]model.Finding, len(findings))
	for i, f := range findings {
		if refusal := e.whyUndeclared(f, tree); refusal != "" {
			return nil, refusal
		}
		owned[i] = withOwner(f)
	}
	planned := repairer.Repair(owned, tree)
	if len(planned.Edits) == 0 {
		return nil, planned.Refusal
	}

	repair = &pb.Repair{Edits: editsOf(planned.Edits), Undo: editsOf(planned.Undo), UndoRefusal: planned.UndoRefusal}
	for _, f := range findings {
		if refusal := e.whyNotShown(f, repair.GetEdits()); refusal != "" {
			return nil, refusal
		}
		if refusal := e.whyNotShown(f, repair.GetUndo()); refusal != "" {
			repair.Undo, repair.UndoRefusal = nil, refusal
		}
	}
	if sizeOf(repair.GetEdits())+sizeOf(repair.GetUndo()) > maxRepair {
		return nil, fmt.Sprintf("the edit is larger than %d KiB", maxRepair>>10)
	}
	for _, node := range planned.Nodes {
		repair.Nodes = append(repair.Nodes, node.Exact())
	}
	return repair, ""
}

// whyNotShown refuses edits that must not leave the daemon, or would write something other than they should.
func (e *Expectation) whyNotShown(f model.Finding, edits []*pb.Edit) string {
	shown := &pb.Finding{Fix: &pb.Fix{Edits: edits}}
	e.hideSensitive(f, shown)
	return cmp.Or(shown.GetFix().GetRefusal(), whyUnsafe(f, edits))
}

// Damage counts the drifts that have first's cause, and came within a window of it.
// It leaves out what only the baseline knows, of which a repair would restore nothing.
func (e *Expectation) Damage(first *pb.Finding, drifts []Drift, window time.Duration) *pb.Damage {
	damage := &pb.Damage{Resources: e.Coverage.GetChecked()}
	var missing []model.Path
	owners := map[*model.Owner]bool{}
	for _, d := range drifts {
		apart := d.Tracked.GetFirstSeen().AsTime().Sub(first.GetFirstSeen().AsTime()).Abs()
		sameSort := d.Origin != model.FromBaseline || first.GetOrigin() == string(model.FromBaseline)
		if apart > window || d.Tracked.GetCause() != first.GetCause() || !sameSort {
			continue
		}
		damage.Findings++
		if d.Kind == model.Missing {
			missing = append(missing, d.Path)
			owners[d.Owner] = true
		}
	}
	objects := outermost(missing)
	slices.Sort(objects)
	damage.MissingObjects, damage.MissingResources = Count(len(slices.Compact(objects))), Count(len(owners))
	return damage
}

// Digest returns a hash of what a tree holds at a repair's nodes. It is keyed, since a node may be sensitive.
func Digest(nodes []string, tree model.Node) (string, error) {
	if len(nodes) == 0 {
		return "", nil
	}
	hash := sha256.New()
	for _, text := range nodes {
		path, err := tree.Schema.ParseExact(text)
		if err != nil || len(path) == 0 {
			return "", fmt.Errorf("%.200q is no node of the target", text)
		}
		fmt.Fprintf(hash, "(%s", tree.At(path).Digest())
		if last := path.Last(); last.Keys() == nil { // which for a list means all its entries
			for _, entry := range tree.At(path.Parent()).Sorted() {
				if entry.Schema == last.Schema {
					fmt.Fprintf(hash, " %s", entry.Digest())
				}
			}
		}
	}
	return tree.Schema.Mask(hex.EncodeToString(hash.Sum(nil))), nil
}
