package assess_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	apicclient "github.com/netdrift/netdrift/internal/client/apic"
	"github.com/netdrift/netdrift/internal/client/gnmi"
	ndoclient "github.com/netdrift/netdrift/internal/client/ndo"
	"github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/registry"
	apicsim "github.com/netdrift/netdrift/internal/sim/apic"
	iosxesim "github.com/netdrift/netdrift/internal/sim/iosxe"
	ndosim "github.com/netdrift/netdrift/internal/sim/ndo"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var repairEvery = flag.Int("repair.every", 25, "repair and undo every nth run of the corpus, beside the scenarios with several findings")

// simulator is a device or a controller, with one way to write to it.
type simulator struct {
	platform string
	load     func([]byte) error
	live     func() []byte
	write    func(context.Context, []*pb.Edit) error
}

func startSimulator(t *testing.T, protocol string) simulator {
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	password := func() (string, error) { return "p", nil }
	switch protocol {
	case "apic":
		fabric, err := apicsim.Start([]byte(`{"imdata": []}`), apicsim.Options{Username: "u", Password: "p"})
		check(err)
		t.Cleanup(fabric.Close)
		writer, err := apicclient.NewWriter(apicclient.Config{
			URLs: fabric.URLs(), TLS: fabric.ClientTLS(), Rate: 10_000,
			Credentials: func() (apicclient.Credentials, error) {
				return apicclient.Credentials{Username: "u", Password: "p"}, nil
			},
		})
		check(err)
		t.Cleanup(writer.Close)
		return simulator{"aci", fabric.Load, fabric.Live, func(ctx context.Context, edits []*pb.Edit) error {
			return writer.Post(ctx, edits[0].GetPath(), []byte(edits[0].GetBody()))
		}}
	case "ndo":
		server, err := ndosim.Start([]byte("{}"), ndosim.Options{Username: "u", Password: "p"})
		check(err)
		t.Cleanup(server.Close)
		writer, err := ndoclient.NewWriter(ndoclient.Options{URL: server.URL, TLS: server.ClientTLS(), Username: "u", Password: password})
		check(err)
		t.Cleanup(writer.Close)
		return simulator{"ndo", server.Load, server.Live, func(ctx context.Context, edits []*pb.Edit) error {
			return writer.Apply(ctx, edits[0].GetOperation(), edits[0].GetPath(), []byte(edits[0].GetBody()))
		}}
	}
	device, err := iosxesim.Start(iosxesim.Options{NETCONF: true, Username: "u", Password: "p"})
	check(err)
	t.Cleanup(device.Stop)
	setter := gnmi.NewWriter(gnmi.Options{Address: device.GNMIAddress(), Credentials: device.Credentials})
	t.Cleanup(func() { setter.Close() })
	return simulator{"iosxe", device.Load, device.Config, func(ctx context.Context, edits []*pb.Edit) error {
		if protocol == "netconf" {
			return netconf.NewWriter(netconf.Options{SSH: device.SSH()}).Apply(ctx, nil, edits[0].GetBody())
		}
		var parts []gnmi.Edit
		for _, edit := range edits {
			parts = append(parts, gnmi.Edit{Operation: edit.GetOperation(), Path: edit.GetPath(), Body: edit.GetBody()})
		}
		return setter.Set(ctx, parts...)
	}}
}

func editsIn(protocol string, edits []*pb.Edit) []*pb.Edit {
	return slices.DeleteFunc(slices.Clone(edits), func(edit *pb.Edit) bool { return edit.GetProtocol() != protocol })
}

// driftsOf returns all findings of a tree as open ones, with their ids.
func driftsOf(e *assess.Expectation, tree model.Node) (drifts []assess.Drift, ids []string) {
	for _, f := range append(compare.All(e.Claims, tree, compare.Options{}), e.CompareBaseline(compare.Baseline{}, tree, nil).Findings...) {
		id := assess.ID(e.Target.Name, f)
		drifts, ids = append(drifts, assess.Drift{Finding: f, Tracked: &pb.Finding{Id: id}}), append(ids, id)
	}
	return drifts, ids
}

// builtIn holds the objects that some runs lack although no APIC can, and that an undo can only empty.
var builtIn = []string{"mo:vnsSvcCont", "mo:vzAny", "mo:fvEpTags", "mo:pkiEp"}

// differences returns the lowest nodes at which two trees differ in effect.
func differences(path model.Path, a, b model.Node) (found []string) {
	isUnset := func(n model.Node) bool {
		return !n.Exists() || n.Schema.Shape == model.Leaf && n.Schema.IsDefault(n.Value())
	}
	switch last := path.Last().Schema; {
	case last != nil && (strings.HasPrefix(last.Name, "@") || last.Name == "deployments"): // NDO's own text, counters and states
		return nil
	case a.Digest() == b.Digest() || isUnset(a) && isUnset(b):
		return nil
	case last != nil && !a.Exists() && slices.Contains(builtIn, last.Name):
		return nil
	case last != nil && last.Shape != model.Container && (!a.Exists() || !b.Exists() || last.Shape == model.Leaf):
		return []string{path.Exact()}
	}
	for step := range a.Differences(b) {
		found = append(found, differences(path.Append(step), a.Child(step), b.Child(step))...)
	}
	order := func(n model.Node) []model.Node {
		return slices.DeleteFunc(n.Sorted(), func(child model.Node) bool { return !child.Schema.Ordered })
	}
	if !slices.EqualFunc(order(a), order(b), func(x, y model.Node) bool { return x.Is(y.Step) }) {
		found = append(found, "the order below "+path.Exact())
	}
	return found
}

// repairRun is one run of the corpus on a simulator.
type repairRun struct {
	corpus.Run
	simulator
	t        *testing.T
	p        platform.Platform
	protocol string
}

func (r repairRun) tree() model.Node {
	tree, err := r.p.Decode(r.live())
	if err != nil {
		r.t.Fatalf("%s: %v", r.Run, err)
	}
	return tree
}

func (r repairRun) reset() model.Node {
	if err := r.load(r.LiveFile(r.t)); err != nil {
		r.t.Fatalf("%s: %v", r.Run, err)
	}
	return r.tree()
}

func (r repairRun) checkRepaired() error {
	for _, f := range r.Assess(r.t, r.p, r.tree()) {
		if f.GetOrigin() != string(model.FromNDO) { // such as a template that awaits its deploy
			return fmt.Errorf("%s %s is left", f.GetKind(), f.GetPath())
		}
	}
	return nil
}

// atOnce writes one transaction for all findings, and then its inverse. It returns why there is either none.
func (r repairRun) atOnce() (refusal string, err error) {
	before := r.reset()
	target, parts := r.TargetIntents(r.t, r.p)
	e := assess.Expect(target, parts, before)
	drifts, ids := driftsOf(e, before)
	repair, refusal := e.Plan(ids, drifts, before)
	if refusal != "" || len(drifts) == 0 || len(repair.GetFindings()) < len(drifts) {
		return "no fix for all", nil
	}
	if err := r.write(r.t.Context(), editsIn(r.protocol, repair.GetEdits())); err != nil {
		return "", fmt.Errorf("%w, for %v", err, repair.GetEdits())
	}
	if err := r.checkRepaired(); err != nil {
		return "", fmt.Errorf("%w after %v", err, repair.GetEdits())
	}
	repaired, repairedErr := assess.Digest(repair.GetNodes(), r.tree())
	drifted, driftedErr := assess.Digest(repair.GetNodes(), before)
	if repairedErr != nil || driftedErr != nil || repaired == drifted {
		return "", fmt.Errorf("the digest of %q does not show the write", repair.GetNodes())
	}

	undo := editsIn(r.protocol, repair.GetUndo())
	if len(undo) == 0 {
		return "no undo: " + repair.GetUndoRefusal(), nil
	}
	if err := r.write(r.t.Context(), undo); err != nil {
		return "", fmt.Errorf("%w, for the undo %v", err, undo)
	}
	if left := differences(nil, before, r.tree()); left != nil {
		return "", fmt.Errorf("%q differ after the undo %v", left, undo)
	}
	return "", nil
}

// asShown applies the fixes that the findings show, each distinct one once, in a random order.
func (r repairRun) asShown(random *rand.Rand) error {
	var fixes [][]*pb.Edit
	for _, f := range r.Assess(r.t, r.p, r.reset()) {
		edits := editsIn(r.protocol, f.GetFix().GetEdits())
		if len(edits) == 0 {
			return fmt.Errorf("%s shows no fix: %s", f.GetPath(), f.GetFix().GetRefusal())
		}
		if !slices.ContainsFunc(fixes, func(other []*pb.Edit) bool { return proto.Equal(other[0], edits[0]) }) {
			fixes = append(fixes, edits)
		}
	}
	random.Shuffle(len(fixes), func(i, j int) { fixes[i], fixes[j] = fixes[j], fixes[i] })
	for _, edits := range fixes {
		if err := r.write(r.t.Context(), edits); err != nil {
			return fmt.Errorf("%w, for the shown fix %v", err, edits)
		}
	}
	return r.checkRepaired()
}

func TestTheCorpusIsRepairedAtOnceAndUndone(t *testing.T) {
	for _, protocol := range []string{"gnmi", "netconf", "apic", "ndo"} {
		t.Run(protocol, func(t *testing.T) {
			sim, random := startSimulator(t, protocol), rand.New(rand.NewPCG(1, 5))
			p, err := registry.NewPlatforms(model.NewMaskKey()).Named(sim.platform)
			if err != nil {
				t.Fatal(err)
			}
			tried, undone, refusals := 0, 0, map[string]int{}
			for i, run := range corpus.Runs(t, sim.platform) {
				isHard := len(run.Findings) > 1 && strings.Contains(run.Case, "scenarios")
				if len(run.Findings) == 0 || run.Excepted || !isHard && i%*repairEvery != 0 {
					continue
				}
				tried++
				r := repairRun{run, sim, t, p, protocol}
				refusal, err := r.atOnce()
				if err == nil && refusal != "no fix for all" && len(run.Findings) > 1 {
					err = r.asShown(random)
				}
				switch {
				case err != nil:
					t.Errorf("%s: %v", run, err)
				case refusal != "":
					refusals[refusal]++
				default:
					undone++
				}
			}
			t.Logf("%d of %d drift runs were repaired in one write and undone; the others: %v", undone, tried, refusals)
			if undone*3 < tried*2 {
				t.Error("that is under two thirds")
			}
		})
	}
}
