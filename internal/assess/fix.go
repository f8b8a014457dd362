package assess

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/shell"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxFix bounds a finding's edits, so that its event fits a broker's message.
const maxFix = 64 << 10

// maxSharing bounds the findings that show one fix. The edits for more would not fit maxFix, and are costly to plan.
const maxSharing = 512

// maxShared bounds all copies of one shared fix together, since each finding is stored and published with its own.
const maxShared = 2 << 20

// fix gives a finding's fix as it is shown. Findings whose own fixes would undo or need each other all show
// one fix for all of them, so that a person can apply the shown fixes in any order.
func (e *Expectation) fix(f model.Finding, tree model.Node) (fix *pb.Fix, cut bool) {
	fix, cut = e.ownFix(f, tree)
	shared := e.sharedFixOf(f, tree)
	if shared == nil {
		return fix, cut
	}
	// Where the shared fix is too large to show with each finding, a finding shows its own in that protocol.
	for _, edit := range fix.GetEdits() {
		edit.Warning = strings.TrimSpace("Other findings lie in the same place, so take a new fix after each write. " + edit.GetWarning())
	}
	if len(shared.edits) == 0 {
		return fix, cut
	}
	own := slices.DeleteFunc(fix.GetEdits(), func(edit *pb.Edit) bool {
		return slices.ContainsFunc(shared.edits, func(other *pb.Edit) bool { return other.GetProtocol() == edit.GetProtocol() })
	})
	fix.Edits, fix.Refusal = slices.Concat(shared.edits, own), ""
	return fix, false
}

// OwnFix gives the fix of one finding, which touches no other.
func (e *Expectation) OwnFix(f model.Finding, tree model.Node) *pb.Fix {
	finding := &pb.Finding{}
	finding.Fix, _ = e.ownFix(f, tree)
	e.hideSensitive(f, finding)
	return finding.GetFix()
}

func (e *Expectation) ownFix(f model.Finding, tree model.Node) (fix *pb.Fix, cut bool) {
	if refusal := e.whyUndeclared(f, tree); refusal != "" {
		return &pb.Fix{Refusal: refusal}, false
	}
	f = withOwner(f)
	own := e.Target.Platform.Fix(f, tree)
	fix = &pb.Fix{Edits: editsOf(own.Edits), Refusal: own.Refusal}
	if refusal := whyUnsafe(f, fix.GetEdits()); refusal != "" {
		fix.Edits, fix.Refusal = nil, refusal
	} else if sizeOf(fix.GetEdits()) > maxFix {
		fix.Edits, fix.Refusal, cut = nil, "the edit is too large for an event", true
	}
	if !isRule(f.Owner) {
		fix.Terraform, fix.TerraformCaveat = "terraform apply -target="+shell.Quote(f.Owner.Address), own.ApplyFails
		if own.ApplyFails == "" && f.Kind == model.Unmanaged {
			fix.TerraformCaveat = "no resource declares it, so Terraform leaves it"
		}
	}
	return fix, cut
}

// whyUndeclared refuses a fix that would have to write what no intent declares for this target.
func (e *Expectation) whyUndeclared(f model.Finding, tree model.Node) string {
	switch {
	case e.restsOnTemplate(f):
		return "an NDO template declares it, so deploy that template again"
	case f.Kind == model.Unmanaged && changeKind(f, tree) != pb.ChangeAdded:
		return "no intent declares it, and netdrift writes only what one does"
	case f.Includes > 0 && f.Claim.Owner() == nil:
		return "no resource declares the absent node that holds the others"
	}
	return ""
}

// withOwner gives a finding that has no owner one like a rule's, which has no resource type.
func withOwner(f model.Finding) model.Finding {
	if f.Owner == nil {
		f.Owner = &model.Owner{}
	}
	return f
}

// whyUnsafe refuses edits that would write a mask, or text that has been altered, in place of the real value.
func whyUnsafe(f model.Finding, edits []*pb.Edit) string {
	if f.Path.Masked() {
		return "a secret names this entry"
	}
	for _, edit := range edits {
		switch text := edit.GetPath() + edit.GetBody(); {
		case platform.Hides(text), model.HoldsMask(text):
			return "it involves a secret, which netdrift does not hold"
		case platform.IsPattern(text):
			return "the rule gives a pattern, and no value to write"
		case printable(text) != text:
			return "it holds text that is not UTF-8"
		}
	}
	return ""
}

func editsOf(edits []platform.Edit) []*pb.Edit {
	var converted []*pb.Edit
	for _, edit := range edits {
		converted = append(converted, &pb.Edit{Protocol: edit.Protocol, Operation: edit.Operation, Path: edit.Path, Body: edit.Body, Warning: edit.Warning})
	}
	return converted
}

func sizeOf(edits []*pb.Edit) (size int) {
	for _, edit := range edits {
		size += len(edit.GetPath()) + len(edit.GetBody())
	}
	return size
}

// sharedFixes holds the findings of one tree by the outermost scope that holds theirs.
type sharedFixes struct {
	tree       model.Node
	undeclared []model.Finding // against the baseline, which a comparison with the claims does not find
	byFinding  map[string]*sharedFix
}

type sharedFix struct {
	findings []model.Finding
	planned  bool
	edits    []*pb.Edit // nil if the findings cannot be repaired together, or that is too large to show
}

// noteUndeclared tells the fixes that are shown for a tree of its findings against the baseline.
func (e *Expectation) noteUndeclared(tree model.Node, findings []model.Finding) {
	e.shared = sharedFixes{tree: tree, undeclared: findings}
}

// sharedFixOf returns the fix for a finding and all that its fix depends on, or nil if its own will do.
func (e *Expectation) sharedFixOf(f model.Finding, tree model.Node) *sharedFix {
	repairer, ok := e.Target.Platform.(platform.Repairer)
	if !ok || len(f.Path) == 0 {
		return nil
	}
	// Most findings need no look at the others, which costs a comparison of the whole tree.
	if f.Kind != model.Missing && f.Kind != model.Reordered && repairer.Scope(f, tree).Identity() == f.Path.Identity() {
		return nil
	}
	if !e.shared.tree.Exists() || !e.shared.tree.Same(tree) {
		e.shared = sharedFixes{tree: tree}
	}
	if e.shared.byFinding == nil {
		e.shared.group(repairer, append(compare.All(e.Claims, tree, compare.Options{}), e.shared.undeclared...))
	}

	shared := e.shared.byFinding[f.Identity()]
	if shared == nil || len(shared.findings) < 2 {
		return nil
	}
	if !shared.planned && len(shared.findings) <= maxSharing {
		repair, _ := e.transaction(shared.findings, tree)
		shared.setEdits(repair.GetEdits())
	}
	return shared
}

// setEdits keeps the edits of each protocol that are small enough to be shown with every finding.
func (s *sharedFix) setEdits(edits []*pb.Edit) {
	s.planned = true
	sizes := map[string]int{}
	for _, edit := range edits {
		sizes[edit.GetProtocol()] += sizeOf([]*pb.Edit{edit})
	}
	for _, edit := range edits {
		if size := sizes[edit.GetProtocol()]; size*len(sizes) <= maxFix && size*len(s.findings) <= maxShared {
			edit.Warning = strings.TrimSpace(fmt.Sprintf("This is one fix for %d findings, so apply it once. %s", len(s.findings), edit.GetWarning()))
			s.edits = append(s.edits, edit)
		}
	}
}

func (s *sharedFixes) group(repairer platform.Repairer, findings []model.Finding) {
	findings = slices.DeleteFunc(findings, func(f model.Finding) bool { return len(f.Path) == 0 })
	scopes := make([]model.Path, len(findings))
	for i, f := range findings {
		scopes[i] = repairer.Scope(f, s.tree)
	}
	s.byFinding = map[string]*sharedFix{}
	byScope := map[string]*sharedFix{}
	for i, scope := range outermost(scopes) {
		if byScope[scope] == nil {
			byScope[scope] = &sharedFix{}
		}
		byScope[scope].findings = append(byScope[scope].findings, findings[i])
		s.byFinding[findings[i].Identity()] = byScope[scope]
	}
}

// outermost returns, for each path, the identity of the shortest of the paths that holds it.
// A path that ends in a list without keys holds all of that list's entries.
func outermost(paths []model.Path) []string {
	given := make(map[string]bool, len(paths))
	for _, path := range paths {
		given[path.Identity()] = true
	}
	identities := make([]string, len(paths))
	for i, path := range paths {
		for depth, step := range path {
			list, node := path[:depth].Append(step.Schema.Step()).Identity(), path[:depth+1].Identity()
			if given[list] {
				identities[i] = list
				break
			}
			if given[node] {
				identities[i] = node
				break
			}
		}
	}
	return identities
}
