package deploy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"
)

var update = flag.Bool("update", false, "write the files that are made from the rules")

const (
	rulesFile       = "prometheus/rules.yaml"
	operatorFile    = "kubernetes/components/monitoring/prometheus-rule.yaml"
	grafanaFile     = "grafana/provisioning/alerting/netdrift.yaml"
	dashboardFile   = "grafana/dashboards/netdrift.json"
	generatedHeader = "# Code generated from deploy/" + rulesFile + " by go generate ./deploy. DO NOT EDIT.\n"
)

type ruleGroup struct {
	Name  string
	Rules []rule
}

type rule struct {
	Alert         string
	Expr          string
	For           string
	KeepFiringFor string `yaml:"keep_firing_for"`
	Labels        map[string]string
	Annotations   map[string]string
}

func ruleGroups(t *testing.T) []ruleGroup {
	t.Helper()
	return decode[struct{ Groups []ruleGroup }](t, read(t, rulesFile)).Groups
}

func TestPromtoolPassesTheRules(t *testing.T) {
	run(t, command(t, "promtool", "check", "config", "prometheus/prometheus.yaml"))
	run(t, command(t, "promtool", "test", "rules", "prometheus/rules_test.yaml", "prometheus/hourly_test.yaml"))
}

func TestEveryAlertHasAUnitTestAndARunbookEntry(t *testing.T) {
	tests, runbook := read(t, "prometheus/rules_test.yaml")+read(t, "prometheus/hourly_test.yaml"), read(t, "../docs/runbook.md")
	alerts := 0
	for _, group := range ruleGroups(t) {
		for _, r := range group.Rules {
			alerts++
			if !strings.Contains(tests, `alertname="`+r.Alert+`"`) {
				t.Errorf("no unit test fires %s", r.Alert)
			}
			if !strings.Contains(runbook, "\n### "+r.Alert+"\n") {
				t.Errorf("the runbook has no entry for %s", r.Alert)
			}
			if url := r.Annotations["runbook_url"]; !strings.HasSuffix(url, "/docs/runbook.md#"+strings.ToLower(r.Alert)) {
				t.Errorf("%s links to %q", r.Alert, url)
			}
		}
	}
	if entries := strings.Count(runbook, "\n### Netdrift"); entries != alerts {
		t.Errorf("the runbook has %d entries for %d alerts", entries, alerts)
	}
}

func TestCopiesOfTheRulesAreCurrent(t *testing.T) {
	for file, want := range map[string]string{
		operatorFile: operatorRules(t), grafanaFile: grafanaRules(t),
		// A chart can read only its own files.
		chart + "/files/rules.yaml": generatedHeader + bareGroups(t), chart + "/files/dashboard.json": compactDashboard(t),
	} {
		if *update {
			write(t, file, want)
		}
		if read(t, file) != want {
			t.Errorf("%s is out of date; run go generate ./deploy", filepath.Join("deploy", file))
		}
	}
}

func compactDashboard(t *testing.T) string {
	var compact bytes.Buffer
	check(t, json.Compact(&compact, []byte(read(t, dashboardFile))))
	return compact.String() + "\n"
}

// bareGroups returns the rules without the comment above them.
func bareGroups(t *testing.T) string {
	rules := read(t, rulesFile)
	return rules[strings.Index(rules, "\ngroups:")+1:]
}

func operatorRules(t *testing.T) string {
	return generatedHeader + "apiVersion: monitoring.coreos.com/v1\nkind: PrometheusRule\nmetadata:\n  name: netdrift\nspec:\n" +
		regexp.MustCompile(`(?m)^.`).ReplaceAllString(bareGroups(t), "  $0")
}

type grafanaProvision struct {
	APIVersion int `yaml:"apiVersion"`
	Groups     []grafanaGroup
}

type grafanaGroup struct {
	Name, Folder, Interval string
	Rules                  []grafanaRule
}

type grafanaRule struct {
	UID, Title, Condition, For string
	MissingEvaluations         int    `yaml:"missing_series_evals_to_resolve,omitempty"`
	NoDataState                string `yaml:"noDataState"`
	ExecErrState               string `yaml:"execErrState"`
	Labels, Annotations        map[string]string
	Data                       []grafanaQuery
}

type grafanaQuery struct {
	RefID      string         `yaml:"refId"`
	Datasource string         `yaml:"datasourceUid"`
	Range      map[string]int `yaml:"relativeTimeRange,flow"`
	Model      struct {
		Expr       string `yaml:",omitempty"`
		Instant    bool   `yaml:",omitempty"`
		Type       string `yaml:",omitempty"`
		Expression string `yaml:",omitempty"`
	}
}

// grafanaRules gives Grafana the rules with Prometheus's meaning: every series of the answer fires, and no
// series is good news.
func grafanaRules(t *testing.T) string {
	templates := strings.NewReplacer("$labels", ".Labels", "$value", ".Values.A.Value")
	provision := grafanaProvision{APIVersion: 1}
	for _, group := range ruleGroups(t) {
		converted := grafanaGroup{Name: group.Name, Folder: "netdrift", Interval: "1m"}
		for _, r := range group.Rules {
			query := grafanaQuery{RefID: "A", Datasource: "prometheus", Range: map[string]int{"from": 600, "to": 0}}
			query.Model.Expr, query.Model.Instant = r.Expr, true
			condition := grafanaQuery{RefID: "B", Datasource: "__expr__", Range: map[string]int{"from": 0, "to": 0}}
			condition.Model.Type, condition.Model.Expression = "math", "is_number($A)"
			for key, text := range r.Annotations {
				r.Annotations[key] = templates.Replace(text)
			}
			linger, err := time.ParseDuration(cmp.Or(r.KeepFiringFor, "0s"))
			check(t, err)
			converted.Rules = append(converted.Rules, grafanaRule{
				UID: strings.ToLower(r.Alert), Title: r.Alert, Condition: "B", For: cmp.Or(r.For, "0s"),
				MissingEvaluations: int(linger.Minutes()), NoDataState: "OK", ExecErrState: "Error",
				Labels: r.Labels, Annotations: r.Annotations, Data: []grafanaQuery{query, condition},
			})
		}
		provision.Groups = append(provision.Groups, converted)
	}
	out := bytes.NewBufferString(generatedHeader)
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	check(t, encoder.Encode(provision))
	return out.String()
}
