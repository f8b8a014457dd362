package ndo_test

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	wire "github.com/netdrift/netdrift/internal/client/ndo"
	sim "github.com/netdrift/netdrift/internal/sim/ndo"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// orchestrator is a simulator with a writer for it.
type orchestrator struct {
	*sim.Server
	writer wire.Writer
}

func startOrchestrator(t *testing.T, live string) orchestrator {
	t.Helper()
	server, err := sim.Start([]byte(live), sim.Options{Username: "fixer", Password: "p"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	writer, err := wire.NewWriter(wire.Options{
		URL: server.URL, TLS: server.ClientTLS(), Username: "fixer", Password: func() (string, error) { return "p", nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(writer.Close)
	return orchestrator{server, writer}
}

// repair applies all fixes. As in the remediator, one that an earlier fix has outdated is made anew.
func (o orchestrator) repair(t *testing.T, findingsOf func(model.Node) []*pb.Finding) error {
	for range 5 {
		outdated := false
		for _, finding := range findingsOf(decode(t, string(o.Live()))) {
			for _, edit := range finding.GetFix().GetEdits() {
				err := o.writer.Apply(t.Context(), edit.Operation, edit.Path, []byte(edit.Body))
				if errors.Is(err, wire.ErrMoved) {
					outdated = true
					continue
				} else if err != nil {
					return err
				}
				once := leaves(t, o.Live())
				_ = o.writer.Apply(t.Context(), edit.Operation, edit.Path, []byte(edit.Body))
				if !maps.Equal(once, leaves(t, o.Live())) {
					return fmt.Errorf("a second time, this changed more: %s", edit.Body)
				}
			}
		}
		if !outdated {
			break
		}
	}
	if left := findingsOf(decode(t, string(o.Live()))); len(left) > 0 {
		return fmt.Errorf("left: %v", left)
	}
	return nil
}

// leaves counts the scalars of a live file, each as its members' names and its JSON.
func leaves(t *testing.T, live []byte) map[string]int {
	file, err := jsondoc.Parse(live)
	if err != nil {
		t.Fatal(err)
	}
	count := map[string]int{}
	var walk func(at string, v *jsondoc.Value)
	walk = func(at string, v *jsondoc.Value) {
		if v.IsScalar() && v.Name != "_updateVersion" {
			count[at+"/="+string(v.JSON())]++
		}
		for item := range v.All() {
			walk(strings.TrimSuffix(at+"/"+item.Name, "/"), item)
		}
	}
	for document := range file.All() {
		walk("", document)
	}
	return count
}

var (
	keys = regexp.MustCompile(`\[(\\.|[^\]\\])*\]`)
	// alongside is what a fix rightly writes beside the finding's node: the site-local half above it.
	alongside = regexp.MustCompile(`^/sites/(bds/(bdRef|hostBasedRouting|mac)|anps/(anpRef|epgs/epgRef))/=`)
)

// sideEffects lists what differs between two live files outside the findings' nodes.
func sideEffects(t *testing.T, before, after []byte, findings []*pb.Finding) (effects []string) {
	old, fresh := decode(t, string(before)), decode(t, string(after))
	var members []string
	for _, finding := range findings {
		_, below, _ := strings.Cut(keys.ReplaceAllString(finding.Path, "")[1:], "/")
		members = append(members, "/"+below+"/")
	}
	var compare func(path model.Path, a, b model.Node)
	compare = func(path model.Path, a, b model.Node) {
		for step := range a.Differences(b) {
			at, x, y := path.Append(step), a.Child(step), b.Child(step)
			text := p.Format(at)
			leadsToFinding := slices.ContainsFunc(findings, func(f *pb.Finding) bool { return strings.HasPrefix(f.Path, text+"/") })
			switch {
			case strings.HasPrefix(step.Schema.Name, "@") || strings.HasSuffix(step.Schema.Name, "~name") && step.Schema.Name != "selectors~name":
			case slices.ContainsFunc(findings, func(f *pb.Finding) bool { return f.Path == text || strings.HasPrefix(text, f.Path+"[") }):
			case step.Schema.Name == "selectors~position":
			case leadsToFinding && (!x.Exists() || !y.Exists()):
			case x.Exists() && y.Exists() && step.Schema.Shape != model.Leaf:
				compare(at, x, y)
			default:
				effects = append(effects, text)
			}
		}
	}
	compare(nil, old, fresh)

	// The tree lacks the members that the table does not know.
	was, is := leaves(t, before), leaves(t, after)
	for _, leaf := range slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is)) {
		outer := strings.Replace(leaf, "/vmmDomainProperties/", "/", 1)
		if was[leaf] != is[leaf] && !alongside.MatchString(leaf) && !slices.ContainsFunc(members, func(m string) bool { return strings.HasPrefix(outer, m) }) {
			effects = append(effects, leaf)
		}
	}
	return effects
}

func TestFixesRepairTheCorpus(t *testing.T) {
	o := startOrchestrator(t, "{}")
	drifted, fixable, refusals := 0, 0, map[string]int{}
	for _, run := range corpus.Runs(t, "ndo") {
		if len(run.Findings) == 0 {
			continue
		}
		drifted++
		findingsOf := func(tree model.Node) []*pb.Finding { return run.Assess(t, p, tree) }
		findings := findingsOf(run.Tree(t, p))
		if i := slices.IndexFunc(findings, func(f *pb.Finding) bool { return len(f.Fix.Edits) == 0 }); i >= 0 {
			refusals[findings[i].Fix.Refusal]++
			continue
		}
		fixable++
		if err := o.Load(run.LiveFile(t)); err != nil {
			t.Fatal(err)
		}
		before := o.Live()
		if err := o.repair(t, findingsOf); err != nil {
			t.Errorf("%s: %v", run, err)
		}
		if effects := sideEffects(t, before, o.Live(), findings); effects != nil {
			t.Errorf("%s: the fixes also changed %q", run, effects)
		}

		// What a fix writes, the provider wrote too: the same members, values and JSON types.
		clean := run
		clean.Live = "live.json"
		if run.Intent == "terraform.tfstate" {
			applied, was := leaves(t, clean.LiveFile(t)), leaves(t, before)
			for leaf := range leaves(t, o.Live()) {
				if was[leaf] == 0 && applied[leaf] == 0 {
					t.Errorf("%s: the provider never wrote %s", run, leaf)
				}
			}
		}
	}
	t.Logf("%d of %d drift runs have a fix for every finding; the others: %v", fixable, drifted, refusals)
	if fixable*100 < drifted*88 || o.Deploys() > 0 {
		t.Errorf("%d of %d runs are fixable, with %d deploys", fixable, drifted, o.Deploys())
	}
}
