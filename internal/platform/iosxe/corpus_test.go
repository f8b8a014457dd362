package iosxe

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/model"
)

func TestCorpus(t *testing.T) {
	corpus.Verify(t, New(model.NewMaskKey()), corpus.Runs(t, "iosxe"))
}

// The daemon compares only where two reads differ, which twins must not upset.
func TestComparingChangesAgreesWithComparingAll(t *testing.T) {
	var claims *model.Claims
	var previous corpus.Run
	var before model.Node
	for _, run := range corpus.Runs(t, "iosxe") {
		now := run.Tree(t, xe)
		if run.Folder != previous.Folder || run.Intent != previous.Intent || run.Target != previous.Target {
			target, parts := run.TargetIntents(t, xe)
			claims = assess.Expect(target, parts, now).Claims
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
	got, delta := add(map[string]string{}, compare.All(claims, before, compare.Options{})), compare.Since(claims, before, now)
	for _, f := range delta.Gone {
		delete(got, f.Identity())
	}
	return cmp.Diff(add(map[string]string{}, compare.All(claims, now, compare.Options{})), add(got, delta.Found))
}
