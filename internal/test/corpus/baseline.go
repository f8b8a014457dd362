package corpus

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
)

// respelt matches the live files that say what their case's clean one does, in another way.
var respelt = regexp.MustCompile(`^(live\.xml|same-(quoted|reversed|flat|order|ref-objects|defaults|spelling|ipv6|names|vlans|values))`)

// CheckBaselined compares runs with their case's clean live file as the baseline, and never strictly.
// A strict run must then find the same, and another spelling must give neither a finding nor a change.
func CheckBaselined(t *testing.T, p platform.Platform, runs []Run) {
	t.Helper()
	type setting struct{ folder, intent, target string }
	clean := map[setting]Run{}
	for _, run := range runs {
		key := setting{run.Folder, run.Intent, run.Target}
		if _, known := clean[key]; !known && strings.HasPrefix(run.Live, "live") && len(run.Findings) == 0 {
			clean[key] = run
		}
	}
	checked := 0
	for _, run := range runs {
		baseline, ok := clean[setting{run.Folder, run.Intent, run.Target}]
		drifts := len(run.Findings) > 0
		if !ok || run.Excepted || drifts && !run.Strict || !drifts && !respelt.MatchString(run.Live) {
			continue
		}
		checked++
		run.Strict = false
		target, parts := run.TargetIntents(t, p)
		assessment := assess.AssessSince(target, parts, baseline.Tree(t, p), run.Tree(t, p))
		err := run.Check(assessment.Findings)
		if err == nil && len(assessment.Changes) > 0 {
			err = fmt.Errorf("%s: not expected: the change %v", run, assessment.Changes[0])
		}
		if err != nil {
			t.Errorf("against %s: %v", filepath.Base(baseline.Live), err)
		}
	}
	if checked == 0 {
		t.Error("no run has a clean live file beside it")
	}
}

// Campus returns a run of the campus's state against one of its live files, for the target sw1 or rt1.
func Campus(target, live string) Run {
	return Run{Folder: filepath.Join(testdata(), "campus"), Case: "campus", Intent: "terraform.tfstate", Live: live, Target: target}
}
