package iosxe_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/assess"
	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var everyNth = flag.Int("corpus.every", 5, "take every nth run of the corpus, beside the scenarios of spellings and leftovers")

func runs(t *testing.T) (chosen []corpus.Run) {
	for i, run := range corpus.Runs(t, "iosxe") {
		if i%*everyNth == 0 || slices.Contains([]string{"spellings", "stale-bgp"}, filepath.Base(run.Folder)) {
			chosen = append(chosen, run)
		}
	}
	return chosen
}

func read(t *testing.T, source collector.Source, run corpus.Run) model.Node {
	t.Helper()
	_, parts := run.TargetIntents(t, platform)
	tree, err := source.Read(t.Context(), assess.Roots(platform, parts))
	if err != nil {
		t.Fatalf("%s: %v", run, err)
	}
	return tree
}

func TestSameFindingsOverEveryProtocol(t *testing.T) {
	device := start(t, sim.Options{})
	protocols := connect(t, device)
	for _, run := range runs(t) {
		must(t, device.Load(run.LiveFile(t)))
		want := run.Assess(t, platform, run.Tree(t, platform))
		for _, p := range protocols {
			if diff := cmp.Diff(want, run.Assess(t, platform, read(t, p.source, run)), protocmp.Transform()); diff != "" {
				t.Errorf("%s (-file +%s):\n%s", run, p.name, diff)
			}
		}
	}
	if device.Writes() != 0 {
		t.Errorf("the collectors sent %d writes", device.Writes())
	}
}

func TestFixesRepairAndDoNothingElse(t *testing.T) {
	device := start(t, sim.Options{})
	protocols := connect(t, device)
	drifts, fixed, refusals := 0, 0, map[string]int{}
	for _, run := range runs(t) {
		if len(run.Findings) == 0 {
			continue
		}
		drifts++
		findings := run.Assess(t, platform, run.Tree(t, platform))
		if len(findings) == 0 {
			refusals["the drift is not found"]++
			continue
		}
		if at := slices.IndexFunc(findings, func(f *pb.Finding) bool { return len(f.GetFix().GetEdits()) == 0 }); at >= 0 {
			refusals[findings[at].GetFix().GetRefusal()]++
			continue
		}
		fixed++
		for _, p := range protocols {
			if err := repair(t, device, p, run, findings); err != nil {
				t.Errorf("%s over %s: %v", run, p.name, err)
			}
		}
	}
	t.Logf("%d of %d drift runs have a fix for every finding; the others: %v", fixed, drifts, refusals)
	if fixed*100 < drifts*90 {
		t.Error("that is under 90%")
	}
}

func repair(t *testing.T, device *sim.Device, p protocol, run corpus.Run, findings []*pb.Finding) error {
	must(t, device.Load(run.LiveFile(t)))
	before := decode(t, device.Config())
	left := findings
	for _, finding := range findings {
		// Like the remediator, take each fix from a fresh read: gNMI removes an entry by writing the others.
		at := slices.IndexFunc(left, func(f *pb.Finding) bool { return f.GetId() == finding.GetId() })
		if at < 0 {
			continue
		}
		for _, edit := range left[at].GetFix().GetEdits() {
			if edit.GetProtocol() != p.name {
				continue
			}
			if err := p.apply(edit); err != nil {
				return fmt.Errorf("%w, for %v", err, edit)
			}
		}
		left = run.Assess(t, platform, read(t, p.source, run))
	}
	if len(left) > 0 {
		return fmt.Errorf("%d findings are left, the first being %v", len(left), left[0])
	}
	for _, path := range changes(nil, before, decode(t, device.Config())) {
		if !slices.ContainsFunc(findings, func(f *pb.Finding) bool { return accountsFor(f, path) }) {
			return fmt.Errorf("%s changed too, for %v", path.Exact(), findings[0])
		}
	}
	return nil
}

// changes returns the lowest nodes that only one tree has or that differ in value, and the lists whose order differs.
func changes(path model.Path, before, after model.Node) (found []model.Path) {
	if !before.HasChildren() && !after.HasChildren() {
		if before.Digest() != after.Digest() {
			found = append(found, path)
		}
		return found
	}
	for step := range after.Differences(before) {
		found = append(found, changes(path.Append(step), before.Child(step), after.Child(step))...)
	}
	shared := func(n, other model.Node) []model.Node {
		return slices.DeleteFunc(n.Sorted(), func(child model.Node) bool { return !child.Schema.Ordered || !other.Child(child.Step).Exists() })
	}
	was := shared(before, after)
	for i, entry := range shared(after, before) {
		if !entry.Is(was[i].Step) {
			return append(found, path.Append(entry.Schema.Step()))
		}
	}
	return found
}

// accountsFor reports whether a change lies at or below a finding, and in a leaf-list concerns the finding's own entry.
func accountsFor(f *pb.Finding, path model.Path) bool {
	parsed, err := platform.Schema().ParsePath(f.GetPath())
	at, text := f.GetPath(), path.String()
	if err == nil && path.HasPrefix(parsed) {
		at = path[:len(parsed)].String() // as the device spells the keys
	}
	if last := path.Last(); text == at && last.Schema.Shape == model.LeafList && last.Keys() != nil {
		return last.Schema.Equal(last.Keys()[0], f.GetExpected()) || last.Schema.Equal(last.Keys()[0], f.GetActual())
	}
	// A flag that gains or loses its children, and an entry that is made for a finding, lie above it.
	return text == at || strings.HasPrefix(text, at+"/") || strings.HasPrefix(text, at+"[") || strings.HasPrefix(at, text+"/")
}
