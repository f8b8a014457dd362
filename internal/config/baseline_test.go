package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	netdriftv1 "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// loadWithTarget loads a config of one target, which has these further keys.
func loadWithTarget(t *testing.T, top, keys string) (*Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "netdrift.yaml")
	text := top + "\nintents: []\ntargets: [{name: a, username: u, password: p, gnmi: {address: a.example.net}, " + keys + "}]"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestBaselineIsInherited(t *testing.T) {
	for _, test := range []struct {
		defaults, keys      string
		off, strict, guards bool
	}{
		{"{}", "", false, false, false},
		{"{baseline: false}", "", true, false, false},
		{"{baseline: false}", "baseline: true", false, false, false},
		{"{strict: true}", "baseline: false", true, false, false},
		{"{strict: true, baseline: {guarded: [/native/ip]}}", "baseline: {guarded: [/native/banner]}", false, true, true},
	} {
		c, err := loadWithTarget(t, "defaults: "+test.defaults, test.keys)
		if err != nil {
			t.Fatal(err)
		}
		got := c.Targets[0]
		if got.Baseline.Off != test.off || got.Strict.IsSet() != test.strict || got.Baseline.Guards("/native/ip/route") != test.guards {
			t.Errorf("%+v: got %+v and %+v", test, got.Baseline, got.Strict)
		}
	}
}

func TestMistakesInBaselineAndSeverity(t *testing.T) {
	for want, text := range map[string][2]string{
		"a baseline that starts empty": {"", "strict: true, baseline: false"},
		"a path starts with /":         {"", "baseline: {guarded: [native/ip]}"},
		"gives no severity":            {"severity: [{target: a}]", ""},
		"critical":                     {"severity: [{target: a, set: critcal}]", ""},
	} {
		if _, err := loadWithTarget(t, text[0], text[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestGrade(t *testing.T) {
	c, err := loadWithTarget(t, "severity: [{path: /native/ntp, set: critical}, {target: lab, severity: critical, set: warning}]", "")
	if err != nil {
		t.Fatal(err)
	}
	for want, finding := range map[string]*netdriftv1.Finding{
		netdriftv1.SeverityInfo:     {Severity: netdriftv1.SeverityCritical, Cause: netdriftv1.CausePending},
		netdriftv1.SeverityCritical: {Severity: netdriftv1.SeverityCritical, Target: "lab", Path: "/native/ntp/server"},
		netdriftv1.SeverityWarning:  {Severity: netdriftv1.SeverityCritical, Target: "lab"},
	} {
		c.Grade(finding, nil)
		if finding.GetSeverity() != want {
			t.Errorf("got %v, want %s", finding, want)
		}
	}
}
