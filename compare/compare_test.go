package compare_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/test/toy"
	"github.com/netdrift/netdrift/model"
)

// declare reads lines of the form "VERB PATH [ARGUMENT…]". "own NAME PATH" starts a resource, and later paths lie below it.
func declare(s toy.Schema, lines ...string) *model.Claims {
	claims := model.NewClaims(s.Schema, s)
	var top model.Cursor
	var prefix string
	for _, line := range lines {
		words := strings.Fields(line)
		if words[0] == "own" {
			name, release, _ := strings.Cut(words[1], "@")
			prefix = strings.TrimSuffix(words[2], "/")
			top = claims.For(&model.Owner{Address: name, Release: release}).Walk(s.Path(prefix)).Own()
			continue
		}
		path := s.Path(prefix + words[1])[len(s.Path(prefix)):]
		at := func() model.Cursor { return top.Walk(path) }
		switch words[0] {
		case "want":
			at().Want(words[2])
		case "require":
			at().Require()
		case "forbid":
			at().Forbid()
		case "remove":
			at().Remove()
		case "keep":
			at().Keep()
		case "exactly":
			at().Exactly()
		case "twin":
			at().Twin(s.Path(words[2]))
		case "whole":
			top.Walk(path.Parent()).Whole(path.Last().Schema, nil)
		case "order":
			var steps []model.Step
			for _, key := range words[2:] {
				steps = append(steps, top.Walk(path.Parent()).Child(path.Last().Schema.Step(key)).Require().Claim().Step())
			}
			top.Walk(path.Parent()).InOrder(steps)
		}
	}
	return claims
}

func show(findings []model.Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s %s %s %s>%s", f.Kind, f.Owner.Address, f.Path, f.Expected, f.Actual))
	}
	return lines
}

type lines = []string

func TestFindings(t *testing.T) {
	for name, c := range map[string]struct {
		claims, live, want lines
		strict             bool
	}{
		"the leftover entry": {
			claims: lines{"own a /list[name=m]", "require /set[.=65002]", "whole /set"},
			live:   lines{"/list[name=m]/set[.=65001]", "/list[name=m]/set[.=65002]"},
			want:   lines{"stale a /list[name=m]/set >65001"},
		},
		"another spelling, and an absent default": {
			claims: lines{"own a /box", "want /leaf UP", "want /box/mtu 1500", "forbid /box/flag"},
			live:   lines{"/box/leaf up"},
		},
		"a changed leaf and a flag that is on": {
			claims: lines{"own a /box", "want /leaf a", "forbid /flag"},
			live:   lines{"/box/leaf B", "/box/flag"},
			want:   lines{"changed a /box/flag false>true", "changed a /box/leaf a>B"},
		},
		"missing at the topmost node that each resource owns": {
			claims: lines{"own a /box/list[name=x]", "want /leaf 1", "want /leaf2 2", "own b /box/list[name=x]/box", "want /leaf 1"},
			want:   lines{"missing a /box/list[name=x] >", "missing b /box/list[name=x]/box >"},
		},
		"an absent node that two resources share": {
			claims: lines{"own a /box", "want /leaf 1", "own b /box", "want /leaf2 1"},
			want:   lines{"missing a /box >", "missing b /box >"},
		},
		"each missing entry of a leaf-list": {
			claims: lines{"own a /", "require /set[.=1]", "require /set[.=2]", "want /mtu 9000"},
			want:   lines{"missing a /mtu 9000>", "missing a /set 1>", "missing a /set 2>"},
		},
		"entries of another resource or of the device are not stale": {
			claims: lines{"own a /box", "whole /list", "own b /box/list[name=b]", "require /"},
			live:   lines{"/box/list[name=b]", "/box/list[name=builtin]", "/box/list[name=c]"},
			want:   lines{"stale a /box/list[name=c] >"},
		},
		"order": {
			claims: lines{"own a /", "order /queue a b c"},
			live:   lines{"/queue[name=c]", "/queue[name=x]", "/queue[name=a]", "/queue[name=b]"},
			want:   lines{"reordered a /queue a, b, c>c, a, b"},
		},
		"unmanaged only below a resource, at the top, and not defaults or the device's own": {
			claims: lines{"own a /box", "want /leaf 1"},
			live: lines{
				"/leaf 1", "/box/leaf 1", "/box/box1/leaf 1", "/box/box1/leaf2 1", "/box/box2/mtu 1500",
				"/box/box3/list[name=builtin]", "/box/box3/leaf 1",
			},
			strict: true,
			want:   lines{"unmanaged a /box/box1 >", "unmanaged a /box/box3/leaf >1"},
		},
		"a twin stands in, and is never extra": {
			claims: lines{"own a /", "want /box/leaf x", "twin /box/leaf /box2/leaf", "want /leaf y", "twin /leaf /leaf2"},
			live:   lines{"/box2/leaf z", "/leaf y", "/leaf2 other"},
			strict: true,
			want:   lines{"changed a /box/leaf x>z"},
		},
		"exact and absent": {
			claims: lines{"own a /box", "exactly /", "want /leaf 1", "own b /flag", "remove /"},
			live:   lines{"/box/leaf 1", "/box/leaf2 2", "/flag"},
			want:   lines{"stale a /box/leaf2 >2", "stale b /flag >"},
		},
		"a secret is not compared": {
			claims: lines{"own a /", "want /password one"},
			live:   lines{"/password two"},
			strict: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := toy.New(t)
			got := show(compare.All(declare(s, c.claims...), s.Tree(c.live...), compare.Options{Strict: c.strict}))
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestConflictsAreNotDrift(t *testing.T) {
	s := toy.New(t)
	claims := declare(s,
		"own a /box", "want /leaf 1", "want /leaf2 same", "forbid /flag",
		"own b /box", "want /leaf 2", "want /leaf2 SAME", "want /flag/leaf 1")
	var got lines
	for _, c := range claims.Conflicts() {
		a, b := c.Parties[0], c.Parties[1]
		got = append(got, fmt.Sprintf("%s %s=%s %s=%s", c.Path, a.Owner.Address, a.Value, b.Owner.Address, b.Value))
	}
	got = append(got, show(compare.All(claims, s.Tree("/box/leaf 3", "/box/leaf2 same"), compare.Options{}))...)
	if diff := cmp.Diff(lines{"/box/leaf a=1 b=2", "/box/flag a=false b=1"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWithdrawal(t *testing.T) {
	live := lines{"/box/leaf a", "/box/leaf2 b", "/box/list[name=x]/leaf 1"}
	for name, c := range map[string]struct{ before, now, want lines }{
		"a dropped leaf and entry": {
			before: lines{"own a /box", "want /leaf a", "want /leaf2 b", "require /list[name=x]", "want /list[name=x]/leaf 1"},
			now:    lines{"own a /box", "want /leaf a"},
			want:   lines{"stale a /box/leaf2 >b", "stale a /box/list[name=x] >"},
		},
		"a replaced value is only changed": {
			before: lines{"own a /box", "want /leaf a"},
			now:    lines{"own a /box", "want /leaf z"},
			want:   lines{"changed a /box/leaf z>a"},
		},
		"a value that the device no longer has": {before: lines{"own a /box", "want /leaf z"}, now: lines{"own a /box"}},
		"kept by design":                        {before: lines{"own a /box", "want /leaf a", "keep /leaf"}, now: lines{"own a /box"}},
		"declared by another": {
			before: lines{"own a /box", "want /leaf a"},
			now:    lines{"own a /box", "own b /box", "want /leaf a"},
		},
		"a whole resource": {before: lines{"own a /box", "want /leaf a"}, want: lines{"stale a /box >"}},
		"moved by a release, beside one that was dropped": {
			before: lines{"own a@1 /box", "want /leaf a", "want /leaf2 b"},
			now:    lines{"own a@2 /box", "want /leaf3 a", "twin /leaf3 /box/leaf4"},
			want:   lines{"stale a /box/leaf2 >b", "missing a /box/leaf3 a>"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := toy.New(t)
			now := declare(s, c.now...)
			for _, w := range now.Withdrawn(declare(s, c.before...)) {
				now.Withdraw(w)
			}
			if diff := cmp.Diff(c.want, show(compare.All(now, s.Tree(live...), compare.Options{}))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestFollowed(t *testing.T) {
	s := toy.New(t)
	before := declare(s, "own a /box1", "require /set[.=1]", "own b /box2", "want /leaf 1", "want /leaf2 1")
	now := declare(s, "own a /box1", "require /set[.=2]", "own b /box2", "want /leaf 2", "want /leaf2 1", "forbid /flag")
	var got lines
	for owner, did := range compare.Followed(before, now, s.Tree("/box1/set[.=1]", "/box1/set[.=2]", "/box2/leaf 1", "/box2/leaf2 1")) {
		if did {
			got = append(got, owner.Address)
		}
	}
	if !slices.Equal(got, lines{"a"}) {
		t.Errorf("followed: %v, want only a", got)
	}
}

func randomClaims(r *rand.Rand, s toy.Schema, width int) *model.Claims {
	declared := lines{"own root /", "order /queue q0 q1 q2", "order /box0/queue q2 q0", "whole /list", "whole /box1/set"}
	for i := range 10 * width {
		path, value, isLeaf := strings.Cut(toy.RandomLine(r, width), " ")
		switch {
		case i%20 == 19:
			declared = append(declared, fmt.Sprintf("own r%d /", i))
		case isLeaf && r.IntN(10) == 0:
			declared = append(declared, "want "+path+" "+value, fmt.Sprintf("twin %s /box%d/leaf%d", path, r.IntN(2), r.IntN(3)))
		case isLeaf:
			declared = append(declared, "want "+path+" "+value)
		default:
			declared = append(declared, lines{"require ", "require ", "forbid ", "remove "}[r.IntN(4)]+path)
		}
	}
	return declare(s, append(declared, "require /box1/list[name=e0]", "twin /box1/list[name=e0] /box0/list[name=e1]")...)
}

func TestDeltasAddUpToTheWhole(t *testing.T) {
	for seed := range uint64(30) {
		r, s, width := rand.New(rand.NewPCG(seed, 3)), toy.New(t), 2+int(seed)
		claims, options := randomClaims(r, s, width), compare.Options{}
		index := func(findings []model.Finding) map[string]string {
			byIdentity := map[string]string{}
			for i, line := range show(findings) {
				byIdentity[findings[i].Identity()] = line
			}
			return byIdentity
		}
		tree := s.Tree()
		folded := index(compare.All(claims, tree, options))
		for step := range 120 {
			before := tree
			for range 1 + r.IntN(6) {
				if line := toy.RandomLine(r, width); r.IntN(6) > 0 {
					tree = s.With(tree, line)
				} else {
					path := s.Path(strings.Fields(line)[0])
					tree = tree.Without(path[:1+r.IntN(len(path))])
				}
			}
			delta := compare.Since(claims, before, tree)
			for identity := range index(delta.Gone) {
				delete(folded, identity)
			}
			maps.Copy(folded, index(delta.Found))
			if want := index(compare.All(claims, tree, options)); !maps.Equal(want, folded) {
				t.Fatalf("seed %d, step %d (-whole +folded):\n%s", seed, step, cmp.Diff(want, folded))
			}
		}
	}
}

func TestATreeSatisfiesItself(t *testing.T) {
	r, s := rand.New(rand.NewPCG(1, 4)), toy.New(t)
	tree, owner := s.Tree(), &model.Owner{}
	for range 2000 {
		tree = s.With(tree, toy.RandomLine(r, 50))
	}
	claims := model.NewClaims(s.Schema, s)
	claims.For(owner).Own().Declare(tree)
	if findings := compare.All(claims, tree, compare.Options{Strict: true}); len(findings) > 0 {
		t.Errorf("it differs: %v", show(findings))
	}
	if wanted, complete := claims.Root().Wanted(owner); !complete || wanted.Digest() != tree.Digest() {
		t.Error("what the claims want is not the tree that they came from")
	}
}
