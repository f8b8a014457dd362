package model_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/internal/test/toy"
	"github.com/netdrift/netdrift/model"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

// rebuild copies a tree through a Builder, as a decoder would.
func rebuild(tree model.Node) model.Node {
	var b model.Builder
	var walk func(model.Node)
	walk = func(node model.Node) {
		for _, child := range node.Sorted() {
			if shape := child.Schema.Shape; shape == model.Leaf || shape == model.LeafList {
				b.Leaf(child.Schema, []byte(child.Value()))
				continue
			}
			b.Open(child.Schema)
			walk(child)
			for i, key := range child.Keys() {
				b.Leaf(child.Schema.Child(child.Schema.Keys[i]), []byte(key))
			}
			b.Close()
		}
	}
	b.Start(tree.Step)
	walk(tree)
	return b.Finish()
}

func leavesOf(tree model.Node) map[string]string {
	leaves := map[string]string{}
	for _, line := range toy.Lines(tree) {
		if path, value, ok := strings.Cut(line, " "); ok {
			leaves[path] = value
		}
	}
	return leaves
}

func TestEditsAgreeWithAMap(t *testing.T) {
	for seed := range uint64(20) {
		r, s := rand.New(rand.NewPCG(seed, 1)), toy.New(t)
		tree, want := s.Tree(), map[string]string{}
		for range 1500 {
			line := toy.RandomLine(r, 1+int(seed)*20)
			text, value, isLeaf := strings.Cut(line, " ")
			if path := s.Path(text); r.IntN(8) == 0 {
				path = path[:1+r.IntN(len(path))]
				tree = tree.Without(path)
				maps.DeleteFunc(want, func(leaf, _ string) bool { return strings.HasPrefix(leaf+"/", path.Exact()+"/") })
			} else {
				tree = s.With(tree, line)
				if isLeaf {
					want[text] = value
				}
			}
		}
		equal(t, leavesOf(tree), want)
		for path, value := range want {
			equal(t, tree.At(s.Path(path)).Value(), value)
		}
		equal(t, toy.Lines(rebuild(tree)), toy.Lines(tree))
		equal(t, rebuild(tree).Digest(), tree.Digest())
		if !rebuild(tree).Same(rebuild(tree)) {
			t.Error("two decodings of one document are not the same")
		}
	}
}

func TestDifferencesMissNothing(t *testing.T) {
	for seed := range uint64(60) {
		r, s := rand.New(rand.NewPCG(seed, 2)), toy.New(t)
		a := s.Tree()
		for range seed * 8 {
			a = s.With(a, toy.RandomLine(r, 200))
		}
		b := a
		for range r.IntN(30) {
			if line := toy.RandomLine(r, 200); r.IntN(2) == 0 {
				b = s.With(b, line)
			} else {
				b = b.Without(s.Path(strings.Fields(line)[0])[:1])
			}
		}
		if seed%2 == 0 {
			b = rebuild(b)
		}
		differing := slices.Collect(a.Differences(b))
		for _, child := range append(a.Sorted(), b.Sorted()...) {
			if a.Child(child.Step).Digest() != b.Child(child.Step).Digest() && !slices.ContainsFunc(differing, child.Is) {
				t.Fatalf("seed %d: %s differs, and was not named", seed, model.Path{child.Step}.Exact())
			}
		}
	}
}

func TestOneEditOfAWideListIsOneDifference(t *testing.T) {
	s := toy.New(t)
	tree := s.Tree()
	for i := range 5000 {
		tree = s.With(tree, fmt.Sprintf("/list[name=e%d]/leaf x", i))
	}
	edited := s.With(tree, "/list[name=e77]/leaf y")
	equal(t, model.Path(slices.Collect(tree.Differences(edited))).Exact(), "/list[name=e77]")
	equal(t, tree.At(s.Path("/list[name=e77]/leaf")).Value(), "x")
	equal(t, len(slices.Collect(model.Node{}.Differences(tree))), 5000)
}

func TestKeysCompareCanonicallyAndShowAsSpelt(t *testing.T) {
	s := toy.New(t)
	tree := s.Tree("/pair[name=Uplink][seq=10]/leaf x")
	equal(t, tree.Get("pair", "UPLINK", "10").Keys(), []string{"Uplink", "10"})
	equal(t, tree.Get("pair", "uplink", "1").Exists(), false)
}

func TestOrderOutlastsEditsAndSplits(t *testing.T) {
	s := toy.New(t)
	var lines []string
	for i := 400; i > 0; i-- {
		lines = append(lines, fmt.Sprintf("/queue[name=q%d]/leaf x", i))
	}
	tree := s.With(s.Tree(lines...), "/queue[name=q200]/leaf y")
	lines[200] = "/queue[name=q200]/leaf y"
	equal(t, toy.Lines(tree), lines)
	equal(t, toy.Lines(rebuild(tree)), lines)
}

func TestEmptyContainersAreAbsentAndFlagsAreNot(t *testing.T) {
	s := toy.New(t)
	tree := s.Tree("/box/box/leaf x", "/flag/leaf x").Without(s.Path("/box/box/leaf")).Without(s.Path("/flag/leaf"))
	equal(t, toy.Lines(tree), []string{"/flag"})
}

func TestMergeAddsEntriesAndReplacesLeaves(t *testing.T) {
	s := toy.New(t)
	merged := s.Tree("/box/set[.=65001]", "/box/leaf a", "/box/mtu 1").Merge(s.Tree("/box/set[.=65002]", "/box/leaf b"))
	equal(t, toy.Lines(merged), []string{"/box/leaf b", "/box/mtu 1", "/box/set[.=65001]", "/box/set[.=65002]"})
	equal(t, toy.Lines(merged.Without(s.Path("/box/set"))), []string{"/box/leaf b", "/box/mtu 1"})
}

func TestSecretsNeverEnterATree(t *testing.T) {
	s := toy.New(t)
	tree := rebuild(s.Tree("/password hunter2", "/community[password=hunter2]/leaf ro"))
	if text := strings.Join(toy.Lines(tree), "\n"); strings.Contains(text, "hunter2") {
		t.Fatalf("the tree holds a secret:\n%s", text)
	}
	equal(t, tree.Get("community", "hunter2").Masked(), true)
	equal(t, tree.Get("community", "other").Exists(), false)
	equal(t, tree.MaskedElsewhere(), false)
	equal(t, toy.New(t).Tree(toy.Lines(tree)...).MaskedElsewhere(), true)
}

func TestBuilderTellsOfAMissingKey(t *testing.T) {
	s := toy.New(t)
	var b model.Builder
	b.Start(s.Step())
	b.Open(s.Child("pair"))
	b.Leaf(s.Child("pair").Child("seq"), []byte("1"))
	equal(t, b.Close(), false)
}

func TestAdoptionIsBounded(t *testing.T) {
	s := toy.New(t)
	first := s.Adopt(model.Definition{Name: "new", Shape: model.Leaf})
	adopted := 1
	for ; s.Adopt(model.Definition{Name: fmt.Sprint("new-", adopted)}) != nil; adopted++ {
	}
	equal(t, adopted, 2048)
	path, err := s.ParseExact("/new")
	if err != nil || path.Last().Schema != first || s.Child("new") != nil {
		t.Errorf("an adopted node must be found by ParseExact and not by Child: %v", err)
	}
}
