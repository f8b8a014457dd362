package compare_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/test/toy"
	"github.com/netdrift/netdrift/model"
)

func TestABaselineKeepsAnEntrysPlace(t *testing.T) {
	s := toy.New(t)
	queue := func(names string) model.Node {
		tree := s.Tree()
		for name := range strings.FieldsSeq(names) {
			tree = s.With(tree, "/box/queue[name="+name+"]")
		}
		return tree
	}
	claims, baseline := declare(s, "own r /box"), compare.Baseline{Tree: queue("a b c")}
	for _, step := range []struct {
		live string
		want lines
	}{
		{"a c", lines{"unmanaged r /box/queue[name=b] >"}},
		{"a b c", nil},
		{"c a", lines{"unmanaged r /box/queue a, c>c, a", "unmanaged r /box/queue[name=b] >"}},
		{"x a b c", lines{"unmanaged r /box/queue[name=x] >"}},
		{"a b c", nil},
	} {
		outcome := baseline.Compare(claims, queue(step.live), compare.BaselineOptions{})
		if diff := cmp.Diff(step.want, show(outcome.Findings)); diff != "" {
			t.Errorf("with %s (-want +got):\n%s", step.live, diff)
		}
		baseline = outcome.Next
	}
}

// Below a resource every difference is a finding, so any series of edits must leave the baseline as it was.
func TestFindingsNeverMoveTheBaseline(t *testing.T) {
	identities := func(findings []model.Finding) (all []string) {
		for _, f := range findings {
			all = append(all, f.Identity())
		}
		return all
	}
	for seed := range uint64(20) {
		r, s := rand.New(rand.NewPCG(seed, 5)), toy.New(t)
		claims, first := declare(s, "own r /"), s.Tree()
		for range 30 {
			first = s.With(first, toy.RandomLine(r, 4))
		}
		baseline, tree := compare.Baseline{Tree: first}, first
		for step := range 40 {
			line := toy.RandomLine(r, 4)
			if path := s.Path(strings.Fields(line)[0]); r.IntN(3) == 0 {
				tree = tree.Without(path[:1+r.IntN(len(path))])
			} else {
				tree = s.With(tree, line)
			}
			outcome := baseline.Compare(claims, tree, compare.BaselineOptions{})
			if again := outcome.Next.Compare(claims, tree, compare.BaselineOptions{}); !slices.Equal(identities(again.Findings), identities(outcome.Findings)) {
				t.Fatalf("seed %d, step %d: the same tree gives %q, then %q", seed, step, show(outcome.Findings), show(again.Findings))
			}
			if undone := outcome.Next.Compare(claims, first, compare.BaselineOptions{}); len(undone.Findings)+len(undone.Changes)+len(outcome.Changes) > 0 {
				t.Fatalf("seed %d, step %d: going back leaves %q", seed, step, show(undone.Findings))
			}
			baseline = outcome.Next
		}
	}
}
