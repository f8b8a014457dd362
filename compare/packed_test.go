package compare_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/test/toy"
	"github.com/netdrift/netdrift/model"
)

// dump returns all that can be asked of each claim.
func dump(claims *model.Claims) (all lines) {
	for c := range claims.Root().All() {
		var line strings.Builder
		fmt.Fprint(&line, c.Path().Exact(), c.Path().Identity(), c.Demand(), c.Value(), c.Attribute(), c.IsTop(), c.IsExact(), c.IsEcho(),
			c.MayBeAbsent(), c.Accepts("anything"), c.Twin().Exact(), claims.Root().At(c.Path()) == c)
		for _, owner := range c.Owners() {
			fmt.Fprint(&line, " owner ", owner.Address)
		}
		for _, dependent := range c.Dependents() {
			fmt.Fprint(&line, " dependent ", dependent.Path().Exact())
		}
		for _, list := range c.Collections() {
			fmt.Fprint(&line, " list ", list.Schema.Name, list.Owner.Address, list.Whole, list.Selects == nil, model.Path(list.Order).Exact())
		}
		all = append(all, line.String())
	}
	return all
}

func TestPackedClaimsReadAsBefore(t *testing.T) {
	for seed := range uint64(20) {
		s, width := toy.New(t), 2+int(seed)
		build := func() *model.Claims {
			claims := randomClaims(rand.New(rand.NewPCG(seed, 5)), s, width)
			top := claims.For(&model.Owner{Address: "odd"}).Walk(s.Path("/box")).Own().As("attribute")
			top.Walk(s.Path("/box/leaf")[1:]).Using(func(_, _ string) bool { return true }).Want("x")
			top.Walk(s.Path("/box/set[.=UP]")[1:]).Require()
			top.Whole(s.Path("/box/list").Last().Schema, func(model.Node) bool { return false })
			top.InOrder([]model.Step{s.Path("/box/queue[name=b]").Last(), s.Path("/box/queue[name=a]").Last()})
			return claims
		}
		plain, packed := build(), build()
		r, tree := rand.New(rand.NewPCG(seed, 7)), s.Tree()
		for step := range 40 {
			before := tree
			tree = s.With(tree, toy.RandomLine(r, width))
			if step == 20 {
				withdrawal := model.Withdrawal{Path: s.Path("/box/list[name=gone]"), Owner: &model.Owner{Address: "old"}}
				plain.Withdraw(withdrawal)
				packed.Withdraw(withdrawal)
			}
			packed.Pack()
			if diff := cmp.Diff(show(compare.Since(plain, before, tree).Found), show(compare.Since(packed, before, tree).Found)); diff != "" {
				t.Fatalf("seed %d, step %d (-plain +packed):\n%s", seed, step, diff)
			}
		}
		if diff := cmp.Diff(dump(plain), dump(packed)); diff != "" {
			t.Fatalf("seed %d (-plain +packed):\n%s", seed, diff)
		}
	}
}
