package aci

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestCorpus(t *testing.T) {
	corpus.Verify(t, New(model.NewMaskKey()), corpus.Runs(t, "aci"))
}

// A plan has no id for what it will create, so the DN must follow from the other attributes.
func TestEveryDNCanBeBuiltWithoutItsID(t *testing.T) {
	p := New(model.NewMaskKey())
	built := 0
	for _, run := range corpus.Runs(t, "aci") {
		if run.Live != "live.json" || run.Strict {
			continue
		}
		if p.Environment(run.Tree(t, p)) != "" {
			t.Errorf("%s: a class cannot be told from its rn", run)
		}
		_, parts := run.TargetIntents(t, p)
		for _, r := range parts[0].Resources {
			attributes, _ := jsondoc.Parse(r.Attributes)
			id := attributes.Get("id").String()
			if spec := resourceSpecs.get(r.Type); spec == nil || spec.DNFromIDOnly || spec.DNAttribute != "" || id == "" {
				continue
			}
			hasParent := func(name string) bool { return attributes.Get(name).String() != "" }
			if parent := resourceSpecs.get(r.Type).Parent; parent != nil && !slices.ContainsFunc(parent, hasParent) {
				continue // a state may leave it empty, which a configuration cannot
			}
			attributes.Get("id").Conceal()
			r.Attributes = attributes.JSON()
			d := interpret(r)
			built++
			if len(d.tops) == 0 || canonicalDN(strings.Join(d.tops[0].rns, "/")) != canonicalDN(id) {
				t.Errorf("%s: %s is not put at %s", run, r.Address, id)
			}
		}
	}
	t.Logf("built %d DNs", built)
}

func TestPublicStatesAreCheckedOrListed(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "states/public"), "aci-*.tfstate"))
	if len(paths) == 0 {
		t.Fatal("found no states")
	}
	p := New(model.NewMaskKey())
	for _, path := range paths {
		run := corpus.Run{Folder: filepath.Dir(path), Intent: filepath.Base(path)}
		target, parts := run.TargetIntents(t, p)
		empty := decode(t, p, answer())
		run.Assess(t, p, empty) // for the secrets that it might show
		expected := assess.Expect(target, parts, model.Node{})
		findings, coverage := compare.All(expected.Claims, empty, compare.Options{}), expected.Coverage
		t.Logf("%s: %d checked, %d unsupported, %d skipped; %d unsupported attributes",
			run.Intent, coverage.Checked, coverage.Unsupported, coverage.Skipped, coverage.UnsupportedAttributes)

		// On an empty fabric, whatever is checked is missing, unless another resource declares the same object.
		for _, r := range parts[0].Resources {
			listed := slices.ContainsFunc(coverage.Gaps, func(gap *pb.Gap) bool { return gap.Resource == r.Address && gap.Attribute == "" })
			missing := func(f model.Finding) bool {
				return slices.ContainsFunc(interpret(r).tops, func(top *declared) bool { return dnOf(objectPath(f.Path)) == strings.Join(top.rns, "/") })
			}
			if !listed && !slices.ContainsFunc(findings, missing) {
				t.Errorf("%s: %s is neither checked nor listed", run.Intent, r.Address)
			}
		}
	}
}
