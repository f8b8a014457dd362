package assess_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

var routerCaptures = []string{
	"csr1000v-17.3-base.json", "csr1000v-17.3-vpn.json", "csr1000v-17.3-loopbacks.json", "csr1000v-17.3-twins.xml",
	"csr1000v-17.3-oneline.xml", "c9300-17.3.xml", "csr1000v-16.12-a.xml", "csr1000v-16.12-b.xml",
}

func captureText(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(testenv.Shared(t, "captures/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// walkTree calls visit for each node below the root, and goes below those for which it returns true.
func walkTree(path model.Path, node model.Node, visit func(model.Path, model.Node) bool) {
	for _, child := range node.Sorted() {
		if below := path.Append(child.Step); visit(below, child) {
			walkTree(below, child, visit)
		}
	}
}

func TestCapturesStayQuiet(t *testing.T) {
	p, _ := platformNamed(t, "iosxe").(*iosxe.Platform)
	verbatim := iosxe.NewVerbatim()
	for _, name := range routerCaptures {
		text := captureText(t, name)
		capture, raw := decodeWith(t, p, text), decodeWith(t, verbatim, text)
		asJSON, err := verbatim.Encode(raw)
		if err != nil {
			t.Fatal(err)
		}
		older, newer := withOneTwin(p, capture, true), withOneTwin(p, capture, false)
		for variant, tree := range map[string]model.Node{
			"as JSON":           decodeWith(t, p, string(asJSON)),
			"as XML":            decodeWith(t, p, "<data>"+string(verbatim.EncodeXML(raw))+"</data>"),
			"a new certificate": decodeWith(t, p, regexp.MustCompile(`(?i)(self-signed-(certificate-)?)\d+`).ReplaceAllString(text, "${1}42")),
			"the older twins":   older,
			"the newer twins":   newer,
			"all twins":         withAllTwins(p, capture),
		} {
			t.Run(name+" and "+variant, func(t *testing.T) {
				for _, pair := range [][2]model.Node{{capture, tree}, {tree, capture}} {
					got := assess.AssessSince(assess.Target{Platform: p}, nil, pair[0], pair[1])
					wantSummary(t, summary(got.Findings, got.Changes))
				}
			})
		}
	}
}

// withOneTwin leaves one node of each pair of twins that a tree has.
func withOneTwin(p *iosxe.Platform, tree model.Node, older bool) model.Node {
	walkTree(nil, tree, func(path model.Path, node model.Node) bool {
		for _, twin := range p.Twins(path) {
			twin = twin.Parent().Append(twin.Last().Schema.Step(node.Keys()...))
			if tree.At(twin).Exists() && (twin.String() < path.String()) == older {
				tree = tree.Without(path)
				return false
			}
		}
		return true
	})
	return tree
}

// withAllTwins repeats each setting under its twin, where that has the same shape.
func withAllTwins(p *iosxe.Platform, tree model.Node) model.Node {
	walkTree(nil, tree, func(path model.Path, node model.Node) bool {
		for _, twin := range p.Twins(path) {
			schema := twin.Last().Schema
			if schema.Shape != node.Schema.Shape || len(schema.Keys) != len(node.Schema.Keys) {
				continue
			}
			if copied := copyAs(schema, node); !tree.At(twin.Parent()).Child(copied.Step).Exists() {
				tree = tree.With(twin.Parent(), copied)
			}
		}
		return true
	})
	return tree
}

func copyAs(schema *model.Schema, node model.Node) model.Node {
	if schema.Shape == model.Leaf {
		return schema.Leaf(node.Value())
	}
	copied := schema.Step(node.Keys()...).Empty()
	for _, child := range node.Sorted() {
		if own := schema.Child(child.Schema.Name); own != nil && own.Shape == child.Schema.Shape && len(own.Keys) == len(child.Schema.Keys) {
			copied = copied.With(nil, copyAs(own, child))
		}
	}
	return copied
}

// editable returns the paths of a tree's settings: not what the device makes, not defaults, and not one half of a pair of twins.
func editable(p platform.Platform, tree model.Node) (paths []model.Path) {
	policy, _ := p.(model.BaselinePolicy)
	walkTree(nil, tree, func(path model.Path, node model.Node) bool {
		maker := policy.MakerOf(path, node)
		hasTwin := slices.ContainsFunc(policy.Twins(path), func(twin model.Path) bool {
			return slices.ContainsFunc(tree.At(twin.Parent()).Sorted(), func(n model.Node) bool { return n.Schema == twin.Last().Schema })
		})
		name := node.Schema.Name
		if maker == model.Device || hasTwin || strings.HasPrefix(name, "@") || strings.Contains(name, "~") || name == "deployments" {
			return false
		}
		isSetting := !node.Schema.Secret && node.Schema.Shape != model.Container && maker != model.Scaffold && len(path) > 1
		if isSetting && (node.Schema.Shape != model.Leaf || !node.Schema.IsDefault(node.Value())) {
			paths = append(paths, path)
		}
		return maker != model.Scaffold || len(path) == 1
	})
	return paths
}

// randomEdit changes a leaf, copies an entry under new keys, or removes a node. It returns where.
func randomEdit(r *rand.Rand, tree model.Node, path model.Path) (model.Node, model.Path) {
	node := tree.At(path)
	switch {
	case r.IntN(2) == 0:
	case node.Schema.Shape == model.Leaf:
		return tree.With(path.Parent(), node.Schema.Leaf("77"+fmt.Sprint(r.IntN(10)))), path
	case len(node.Keys()) > 0:
		keys := node.Keys()
		keys[0] += "77"
		node.Step = node.Schema.Step(keys...)
		return tree.With(path.Parent(), node), path.Parent().Append(node.Step)
	}
	return tree.Without(path), path
}

// checkRandomEdits makes an edit, and undoes it. In between, the baseline is sometimes stored and read back.
func checkRandomEdits(t *testing.T, target assess.Target, parts []*assess.TargetIntent, tree model.Node, edits int) {
	t.Helper()
	p, r := target.Platform, rand.New(rand.NewPCG(1, 2))
	e := assess.Expect(target, parts, tree)
	baseline := e.CompareBaseline(compare.Baseline{}, tree, nil).Next
	paths := editable(p, tree)
	for i := range edits {
		edited, path := randomEdit(r, tree, paths[r.IntN(len(paths))])
		outcome, declared := e.CompareBaseline(baseline, edited, nil), compare.Since(e.Claims, tree, edited).Found
		reports := slices.Concat(outcome.Findings, declared)
		for _, change := range outcome.Changes {
			reports = append(reports, change.Finding)
		}
		// Each resource that is missing has its own finding.
		isOne := len(reports) == 1 || len(declared) > 0 && len(outcome.Findings) <= 1 && len(outcome.Changes) == 0
		isThere := func(f model.Finding) bool { return f.Path.HasPrefix(path) || path.HasPrefix(f.Path) }
		if !isOne || !slices.ContainsFunc(reports, isThere) {
			t.Errorf("edit %d, of %s: %d declared findings, %v against the baseline, and the changes %v", i, path.Exact(), len(declared), outcome.Findings, outcome.Changes)
			continue
		}

		if len(outcome.Findings) > 0 && i%8 == 0 {
			outcome.Next = storedAndRead(t, p, outcome.Next)
		}
		again := e.CompareBaseline(outcome.Next, edited, nil)
		if len(again.Changes) > 0 || len(again.Findings) != len(outcome.Findings) {
			t.Errorf("edit %d, of %s: the next read has the findings %v and the changes %v", i, path.Exact(), again.Findings, again.Changes)
		}
		undone := e.CompareBaseline(again.Next, tree, nil)
		if len(undone.Findings) > 0 || len(undone.Changes) != len(outcome.Changes) || !undone.Next.Tree.Same(baseline.Tree) {
			t.Errorf("edit %d, of %s: undoing it leaves the findings %v and the changes %v", i, path.Exact(), undone.Findings, undone.Changes)
		}
	}
}

func storedAndRead(t *testing.T, p platform.Platform, baseline compare.Baseline) compare.Baseline {
	t.Helper()
	data, err := assess.EncodeBaseline(p, model.Masker{}, baseline)
	if err != nil || strings.Contains(string(data), "CANARY-secret") {
		t.Fatalf("storing the baseline fails or gives a secret away: %v", err)
	}
	read, err := assess.DecodeBaseline(p, data, model.Node{})
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestEachEditOfACaptureIsReportedOnce(t *testing.T) {
	for _, name := range append(slices.Clone(routerCaptures), "apic/tenant-export.json") {
		t.Run(name, func(t *testing.T) {
			p := platformNamed(t, "iosxe")
			if strings.HasPrefix(name, "apic/") {
				p = platformNamed(t, "aci")
			}
			checkRandomEdits(t, assess.Target{Platform: p}, nil, decodeWith(t, p, captureText(t, name)), 150)
		})
	}
}

func TestEachEditOfAManagedTargetIsReportedOnce(t *testing.T) {
	runs := map[string]corpus.Run{"iosxe sw1": corpus.Campus("sw1", "sw1.json"), "iosxe rt1": corpus.Campus("rt1", "rt1.json")}
	for _, run := range slices.Concat(corpus.Scenarios(t, "aci"), corpus.Scenarios(t, "ndo")) {
		if run.Live == "live.json" && len(run.Findings) == 0 && !run.Strict && (strings.HasSuffix(run.Case, "multi-tenant") || strings.HasSuffix(run.Case, "two-sites")) {
			runs[strings.Replace(run.Case, "/scenarios/", " ", 1)] = run
		}
	}
	for name, run := range runs {
		t.Run(name, func(t *testing.T) {
			p := platformNamed(t, strings.Fields(name)[0])
			target, parts := run.TargetIntents(t, p)
			checkRandomEdits(t, target, parts, run.Tree(t, p), 200)
		})
	}
}

func TestAnEditThatShowsInBothTwinsIsReportedOnce(t *testing.T) {
	p, _ := platformNamed(t, "iosxe").(*iosxe.Platform)
	for _, name := range []string{"sw1", "rt1"} {
		run := corpus.Campus(name, name+".json")
		target, state := run.TargetIntents(t, p)
		plain, r := run.Tree(t, p), rand.New(rand.NewPCG(3, 4))
		tree := withAllTwins(p, plain)
		paths := slices.DeleteFunc(editable(p, plain), func(path model.Path) bool {
			return withAllTwins(p, plain.Without(path)).Same(tree.Without(path))
		})
		if len(paths) == 0 {
			t.Fatalf("%s has no setting with a twin", name)
		}
		for _, parts := range [][]*assess.TargetIntent{nil, state} {
			e := assess.Expect(target, parts, tree)
			baseline := e.CompareBaseline(compare.Baseline{}, tree, nil).Next
			for range 100 {
				edited, path := randomEdit(r, plain, paths[r.IntN(len(paths))])
				edited = withAllTwins(p, edited)
				outcome, declared := e.CompareBaseline(baseline, edited, nil), compare.Since(e.Claims, tree, edited).Found
				if reports := len(outcome.Findings) + len(outcome.Changes); reports != 1 && len(declared) == 0 || reports > 0 && len(declared) > 0 {
					t.Errorf("%s: %d declared findings, %v against the baseline, and the changes %v", path.Exact(), len(declared), outcome.Findings, outcome.Changes)
				}
				if undone := e.CompareBaseline(outcome.Next, tree, nil); len(undone.Findings) > 0 || len(undone.Changes) != len(outcome.Changes) {
					t.Errorf("%s: undoing it leaves the findings %v and the changes %v", path.Exact(), undone.Findings, undone.Changes)
				}
			}
		}
	}
}

// BenchmarkBaseline shows that a comparison costs by the differences, and not by the size of the tree.
func BenchmarkBaseline(b *testing.B) {
	p := platformNamed(b, "iosxe")
	for _, ports := range []int{48, 4800} {
		entries := make([]string, ports)
		for i := range entries {
			entries[i] = fmt.Sprintf(`{"name":"1/0/%d","description":"port %[1]d"}`, i)
		}
		text := native(`"interface":{"GigabitEthernet":[` + strings.Join(entries, ",") + `]}`)
		e, baseline := assess.Expect(assess.Target{Platform: p}, nil, model.Node{}), compare.Baseline{Tree: decodeWith(b, p, text)}
		for name, text := range map[string]string{"unchanged": text, "one edit": strings.Replace(text, `"port 7"`, `"other"`, 1)} {
			live := decodeWith(b, p, text)
			b.Run(fmt.Sprintf("%d ports, %s", ports, name), func(b *testing.B) {
				for b.Loop() {
					e.CompareBaseline(baseline, live, nil)
				}
			})
		}
	}
}
