package iosxe

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/model"
)

// disputedRuns are the runs whose expectation netdrift does not share.
var disputedRuns = []string{
	// These expect an NTP or PAC key to be shown. Release 0.4.0 does not mark them, but they are secrets, as later releases say.
	"provider-0.4.0/ntp more1.tfstate drift-more1.json",
	"provider-0.4.0/ntp more2.tfstate drift-more2.json",
	"provider-0.4.0/ntp more3.tfstate drift-more3.json",
	"provider-0.4.0/ntp more4.tfstate drift-more4.json",
	"provider-0.4.0/ntp more5.tfstate drift-more5.json",
	"provider-0.4.0/radius terraform.tfstate drift-changed.json",
	"provider-0.4.0/radius terraform.tfstate drift-missing.json",
	// This calls a prefix list of another name stale, although a prefix-list resource owns only the names that it declares.
	"provider-0.18.0/ipv6_prefix_list terraform.tfstate drift-stale-entry.json",
}

func isDisputed(run corpus.Run) bool {
	return slices.ContainsFunc(disputedRuns, func(name string) bool { return strings.Contains(run.String(), name) })
}

// TestCorpus also fails if a secret reaches a report or a stored resource.
func TestCorpus(t *testing.T) {
	p := New(model.NewMaskKey())
	exact, runs := 0, corpus.Runs(t, "iosxe")
	for _, run := range runs {
		err := run.Check(run.Assess(t, p, run.Tree(t, p)))
		switch {
		case err == nil && isDisputed(run):
			t.Errorf("%s: passes, so it is no longer disputed", run)
		case err == nil:
			exact++
		case !isDisputed(run) || strings.Contains(err.Error(), "not expected"):
			t.Error(err)
		}
	}
	t.Logf("%d of %d runs are exact", exact, len(runs))
}

// The daemon compares only where two reads differ, which twins must not upset.
func TestComparingChangesAgreesWithComparingAll(t *testing.T) {
	var claims *model.Claims
	var previous corpus.Run
	var before model.Node
	for _, run := range corpus.Runs(t, "iosxe") {
		now := run.Tree(t, xe)
		if run.Folder != previous.Folder || run.Intent != previous.Intent || run.Target != previous.Target {
			target, shares := run.Shares(t, xe)
			claims = assess.Expect(target, shares, now).Claims
		} else if diff := incrementalFault(claims, before, now); diff != "" {
			t.Errorf("from %s to %s:\n%s", previous.Live, run, diff)
		}
		previous, before = run, now
	}
}

func incrementalFault(claims *model.Claims, before, now model.Node) string {
	add := func(to map[string]string, findings []model.Finding) map[string]string {
		for _, f := range findings {
			to[f.Identity()] = string(f.Kind)
		}
		return to
	}
	got, delta := add(map[string]string{}, compare.All(claims, before, strict)), compare.Since(claims, before, now, strict)
	for _, f := range delta.Gone {
		delete(got, f.Identity())
	}
	return cmp.Diff(add(map[string]string{}, compare.All(claims, now, strict)), add(got, delta.Found))
}
