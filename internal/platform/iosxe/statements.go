package iosxe

import (
	"slices"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// statements are the nodes that mean something else with one more word: "eq 443" is not "eq 443 22".
// So a resource declares each of them whole, and a further leaf there is stale.
var statements = []string{
	"access-list-seq-rule",
	"prefix-lists/prefixes",
	"route-map/route-map-without-order-seq", "route-map/route-map-seq",
	"fwd-list", "fwd-list-with-track",
	"aaa/authentication/login", "aaa/authentication/*/default", "aaa/authentication/dot1x/dot1x-list",
	"aaa/authorization/commands", "aaa/authorization/exec", "aaa/authorization/network", "aaa/authorization/*/config-list",
	"aaa/accounting/commands", "aaa/accounting/connection", "aaa/accounting/exec", "aaa/accounting/network",
	"aaa/accounting/*/accounting-list", "aaa/accounting/*/default",
}

func (d *declaration) noteStatement(c model.Cursor) {
	if placeOf(c.Schema()).isAny(statements) {
		d.statements = append(d.statements, c)
	}
}

// closeStatements declares the resource's statements whole, unless it has an attribute whose place is not known.
// Any further leaf might then be that attribute's.
func (d *declaration) closeStatements() {
	if slices.ContainsFunc(d.gaps, func(gap platform.Gap) bool { return gap.Reason == platform.Unsupported }) {
		return
	}
	for _, c := range d.statements {
		c.Exactly()
	}
}
