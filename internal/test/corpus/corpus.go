// Package corpus runs the repository's scenarios and the cases of the reference corpus in process.
package corpus

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Run is one intent against one live file, with the right findings.
type Run struct {
	Folder   string
	Case     string // the folder below the corpus, such as iosxe/scenarios/secrets
	Intent   string `json:"intent"`
	Live     string `json:"live"`
	Target   string `json:"target"`
	Strict   bool   `json:"strict"`
	Findings []Want `json:"findings"`
	Excepted bool   `json:"-"` // except.txt lists its case and live file
}

// Want is an expected finding. Nil members are not checked.
type Want struct {
	Kind     string  `json:"kind"`
	Node     string  `json:"node"`
	Resource *string `json:"resource,omitempty"`
	Expected *string `json:"expected,omitempty"`
	Actual   *string `json:"actual,omitempty"`
}

// Runs returns the runs below a folder of the reference corpus, such as "aci". It skips the test without that corpus.
func Runs(t testing.TB, folder string) []Run {
	t.Helper()
	return runsBelow(t, testenv.Shared(t, "corpus"), folder)
}

// Scenarios returns the runs of a platform that the repository holds itself.
func Scenarios(t testing.TB, platformName string) []Run {
	t.Helper()
	return runsBelow(t, testdata(), platformName)
}

func testdata() string {
	return filepath.Join(testenv.Root(), "internal", "test", "corpus", "testdata")
}

func runsBelow(t testing.TB, root, folder string) []Run {
	t.Helper()
	var runs []Run
	listed := exceptions(t)
	err := filepath.WalkDir(filepath.Join(root, folder), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "expect.json" {
			return err
		}
		var expect struct{ Runs []Run }
		if err := json.Unmarshal(read(t, path), &expect); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		for _, run := range expect.Runs {
			run.Folder = filepath.Dir(path)
			run.Case = filepath.ToSlash(strings.TrimPrefix(run.Folder, root+string(filepath.Separator)))
			run.Excepted = listed[run.exception()]
			runs = append(runs, run)
		}
		return nil
	})
	if err != nil || len(runs) == 0 {
		t.Fatalf("no runs in %s of %s: %v", folder, root, err)
	}
	return runs
}

func (r Run) String() string {
	return fmt.Sprintf("%s %s %s strict=%t", r.Case, r.Intent, r.Live, r.Strict)
}

// LiveFile returns the content of the run's live file.
func (r Run) LiveFile(t testing.TB) []byte { return read(t, filepath.Join(r.Folder, r.Live)) }

// Tree returns the run's live file, decoded as diff does it.
func (r Run) Tree(t testing.TB, p platform.Platform) model.Node {
	t.Helper()
	tree, err := platform.DecodeLiveFile(p, r.LiveFile(t))
	if err != nil {
		t.Fatalf("%s: %v", r, err)
	}
	return tree
}

// TargetIntents returns the run's target and what its intent declares of it.
func (r Run) TargetIntents(t testing.TB, p platform.Platform) (assess.Target, []*assess.TargetIntent) {
	t.Helper()
	document, err := intent.Parse(strings.NewReader(string(read(t, filepath.Join(r.Folder, r.Intent)))),
		intent.Options{Name: r.Intent, Providers: []string{p.Provider()}})
	if err != nil {
		t.Fatalf("%s: %v", r, err)
	}
	target := assess.Target{Name: r.Target, Platform: p}
	for _, resource := range slices.Concat(document.Resources, document.Before) {
		target.Name = cmp.Or(target.Name, assess.Route{}.TargetOf(resource))
	}
	target.Name = cmp.Or(target.Name, "device")
	if r.Strict {
		target.Strict = func(*pb.Finding) bool { return true }
	}
	parts, _, err := assess.SplitByTarget(document, assess.Route{Intent: r.Intent, Default: target.Name}, []assess.Target{target})
	if err != nil || parts[target.Name] == nil {
		t.Fatalf("%s: nothing for %s: %v", r, target.Name, err)
	}
	return target, []*assess.TargetIntent{parts[target.Name]}
}

// Assess returns the findings of the run's intent against a tree, and fails the test if anything leaks a secret.
func (r Run) Assess(t testing.TB, p platform.Platform, tree model.Node) []*pb.Finding {
	t.Helper()
	target, parts := r.TargetIntents(t, p)
	findings, status := assess.Assess(target, parts, tree)
	if status.State == pb.StateUnknown {
		t.Errorf("%s: %s", r, status.Error)
	}
	stored, err := json.Marshal(parts)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(stored), "CANARY-") {
		t.Errorf("%s: a secret is in the stored resources", r)
	}
	if strings.Contains(protojson.Format(&pb.Report{Findings: findings, Targets: []*pb.Target{status}}), "CANARY-") {
		t.Errorf("%s: a secret is in the report", r)
	}
	return findings
}

// Check says how findings differ from the right ones, or returns nil.
func (r Run) Check(findings []*pb.Finding) error {
	wants := slices.Clone(r.Findings)
	slices.SortStableFunc(wants, func(a, b Want) int { return b.detail() - a.detail() })
	extra := slices.Clone(findings)
	var faults []string
	for _, want := range wants {
		if at := slices.IndexFunc(extra, want.matches); at >= 0 {
			extra = slices.Delete(extra, at, at+1)
		} else {
			text, _ := json.Marshal(want) // strings always encode
			faults = append(faults, "not found: "+string(text))
		}
	}
	for _, f := range extra {
		faults = append(faults, fmt.Sprintf("not expected: %s %s of %s, %q to %q", f.Kind, f.Path, f.Resource, f.Expected, f.Actual))
	}
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf("%s:\n\t%s", r, strings.Join(faults[:min(len(faults), 6)], "\n\t"))
}

func (w Want) detail() (count int) {
	for _, member := range []*string{w.Resource, w.Expected, w.Actual} {
		if member != nil {
			count++
		}
	}
	return count
}

func (w Want) matches(f *pb.Finding) bool {
	elements, err := model.SplitPath(f.Path)
	if err != nil || len(elements) == 0 {
		return false
	}
	node := elements[len(elements)-1].Name
	fits := func(want *string, got string) bool { return want == nil || *want == got }
	return f.Kind == w.Kind && node[strings.LastIndex(node, ":")+1:] == w.Node &&
		fits(w.Resource, f.Resource) && fits(w.Expected, f.Expected) && fits(w.Actual, f.Actual)
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
