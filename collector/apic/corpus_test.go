package apic_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/assess"
	apicclient "github.com/netdrift/netdrift/internal/client/apic"
	sim "github.com/netdrift/netdrift/internal/sim/apic"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Each drift run goes the whole way: read over HTTPS, saved as a snapshot, repaired by its fixes, and read again.
func TestCorpusThroughTheSimulator(t *testing.T) {
	runs := slices.DeleteFunc(corpus.Runs(t, "aci"), func(run corpus.Run) bool {
		// Two runs have a fabric without uni/userext, or without its user admin. The simulator has both, like any APIC.
		isImpossible := strings.HasSuffix(run.Folder, "/global_security") && (run.Live == "drift-gone.json" || run.Strict)
		return len(run.Findings) == 0 || isImpossible || run.Excepted
	})
	r := newRig(t, sim.Options{}, 0, 0)
	writer, err := apicclient.NewWriter(apicclient.Config{
		URLs: r.URLs(), TLS: r.ClientTLS(), Rate: 1e6,
		Credentials: func() (apicclient.Credentials, error) {
			return apicclient.Credentials{Username: username, Password: password}, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()

	fixed, refusals := 0, map[string]int{}
	for _, run := range runs {
		if err := r.Load(run.LiveFile(t)); err != nil {
			t.Fatalf("%s: %v", run, err)
		}
		target, parts := run.TargetIntents(t, r.platform)
		read := func() (model.Node, []*pb.Finding) {
			tree, err := r.source.Read(t.Context(), assess.Roots(r.platform, parts))
			if err != nil {
				t.Fatalf("%s: %v", run, err)
			}
			findings, _ := assess.Assess(target, parts, tree)
			return tree, findings
		}
		tree, findings := read()
		if err := run.Check(findings); err != nil {
			t.Error(err)
		}
		snapshot, _ := r.platform.Encode(tree)
		if saved, err := r.platform.Decode(snapshot); err != nil || saved.Digest() != tree.Digest() || strings.Contains(string(snapshot), "CANARY-") {
			t.Errorf("%s: the snapshot differs or holds a secret: %v", run, err)
		}

		if at := slices.IndexFunc(findings, func(f *pb.Finding) bool { return len(f.Fix.Edits) == 0 }); at >= 0 {
			refusals[findings[at].Fix.Refusal]++
			continue
		}
		fixed++
		before := flatten(t, r.Live())
		for _, f := range findings {
			if err := writer.Post(t.Context(), f.Fix.Edits[0].Path, []byte(f.Fix.Edits[0].Body)); err != nil {
				t.Errorf("%s: %v", run, err)
			}
		}
		if _, left := read(); len(left) > 0 {
			t.Errorf("%s: after the fixes there is %v", run, left[0])
		}
		for _, change := range changes(before, flatten(t, r.Live())) {
			if !slices.ContainsFunc(findings, change.belongsTo) {
				t.Errorf("%s: the fixes also changed %v", run, change)
			}
		}
	}
	t.Logf("%d of %d drift runs have a fix for every finding", fixed, len(runs))
	for _, refusal := range slices.Sorted(maps.Keys(refusals)) {
		t.Logf("%4d  %s", refusals[refusal], refusal)
	}
	if fixed*100 < len(runs)*94 { // the rest involve a secret, or are refused as harmful
		t.Error("that is under 94%")
	}
}

// setting is one property of an object, or with no property its existence.
type setting struct{ dn, property string }

func (s setting) belongsTo(f *pb.Finding) bool {
	dn := f.Context["dn"]
	if !strings.HasSuffix(f.Path, "]") {
		return s.dn == dn && strings.HasSuffix(f.Path, "/"+s.property)
	}
	isContainerAbove := s.property == "" && strings.HasPrefix(dn, s.dn+"/")
	return strings.HasPrefix(s.dn+"/", dn+"/") || isContainerAbove
}

func flatten(t *testing.T, live []byte) map[setting]string {
	t.Helper()
	answer, err := jsondoc.Parse(live)
	if err != nil {
		t.Fatal(err)
	}
	settings := map[setting]string{}
	var walk func(objects *jsondoc.Value, above string)
	walk = func(objects *jsondoc.Value, above string) {
		for object := range objects.All() {
			body := &object.Items[0]
			dn := above + body.At("attributes", "rn").String() + body.At("attributes", "dn").String()
			settings[setting{dn: dn}] = body.Name
			for property := range body.Get("attributes").All() {
				if property.Name != "rn" {
					settings[setting{dn, property.Name}] = property.Text
				}
			}
			walk(body.Get("children"), dn+"/")
		}
	}
	walk(answer.Get("imdata"), "")
	return settings
}

func changes(before, after map[setting]string) (changed []setting) {
	for s, value := range after {
		if old, had := before[s]; !had || old != value {
			changed = append(changed, s)
		}
		delete(before, s)
	}
	return slices.AppendSeq(changed, maps.Keys(before))
}
