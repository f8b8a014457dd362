package ndo_test

import (
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform/ndo"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/model"
)

var p = ndo.New(model.MaskKey{})

func TestCorpus(t *testing.T) {
	runs := corpus.Runs(t, "ndo")
	for _, run := range runs {
		tree := run.Tree(t, p)
		if err := run.Check(run.Assess(t, p, tree)); err != nil {
			t.Error(err)
		}
		target, parts := run.TargetIntents(t, p)
		if c := assess.Expect(target, parts, tree); c.Coverage.Unsupported+c.Coverage.UnsupportedAttributes > 0 || c.Conflicts() != nil {
			t.Errorf("%s: %v %v", run, c.Coverage, c.Conflicts())
		}
		snapshot, err := p.Encode(tree)
		if err != nil || strings.Contains(string(snapshot), "CANARY-") {
			t.Fatalf("%s: the snapshot failed or holds a secret: %v", run, err)
		}
		if again, err := p.Decode(snapshot); err != nil || again.Digest() != tree.Digest() {
			t.Errorf("%s: the snapshot reads as another tree: %v", run, err)
		}
	}
	t.Logf("%d runs", len(runs))
}

func decode(t testing.TB, live string) model.Node {
	t.Helper()
	tree, err := p.Decode([]byte(live))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}
