package deploy

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

type dashboard struct {
	Templating struct {
		List []struct{ Name, Type, Query string }
	}
	Panels []struct {
		Title   string
		Targets []struct{ Expr string }
	}
}

type sample struct {
	Metric map[string]string
	Value  [2]string // the time, and the value
}

// prometheus is the address of a running server.
type prometheus string

func (p prometheus) query(t *testing.T, expr string) []sample {
	t.Helper()
	body, ok := get("http://" + string(p) + "/api/v1/query?query=" + url.QueryEscape(expr))
	if !ok {
		t.Fatalf("%s: %s", expr, body)
	}
	return decode[struct{ Data struct{ Result []sample } }](t, body).Data.Result
}

// startPrometheus runs the shipped config and rules against a daemon, at a quicker pace.
func startPrometheus(t *testing.T, daemon string) prometheus {
	t.Helper()
	dir, address := t.TempDir(), freeAddress(t)
	write(t, filepath.Join(dir, "rules.yaml"), read(t, rulesFile))
	config := strings.NewReplacer("15s", "2s", "netdrift:9475", daemon).Replace(read(t, "prometheus/prometheus.yaml"))
	serve(t, command(t, "prometheus", "--config.file", write(t, filepath.Join(dir, "prometheus.yaml"), config),
		"--storage.tsdb.path", filepath.Join(dir, "data"), "--web.listen-address", address))
	testenv.Eventually(t, "Prometheus is ready", func() bool { _, ok := get("http://" + address + "/-/ready"); return ok })
	return prometheus(address)
}

func TestPrometheusAlertsOnTheDemo(t *testing.T) {
	testenv.Program(t, "prometheus")
	daemon := freeAddress(t)
	serve(t, command(t, netdrift(t), "demo", "--keep", "--listen", daemon))
	server := startPrometheus(t, daemon)

	// The alert for a change by hand waits longer than a test should.
	for _, alert := range []string{
		`ALERTS{alertname="NetdriftDeviceDrift", alertstate="pending", platform="aci", site="frankfurt"}`,
		`ALERTS{alertname="NetdriftIncompleteApply", alertstate="firing", severity="warning", team="wan"}`,
	} {
		testenv.Eventually(t, alert, func() bool { return len(server.query(t, alert)) > 0 })
	}

	t.Run("promtool passes the metrics", func(t *testing.T) {
		metrics, _ := get("http://" + daemon + "/metrics")
		wantAll(t, metrics, "netdrift_findings{")
		lint := command(t, "promtool", "check", "metrics")
		lint.Stdin = strings.NewReader(metrics)
		run(t, lint)
	})

	t.Run("every panel has data", func(t *testing.T) {
		board := decode[dashboard](t, read(t, dashboardFile))
		fill := strings.NewReplacer("$job", "netdrift", "$target", ".+", "$__rate_interval", "1m", "$__range", "6h")
		for _, variable := range board.Templating.List {
			if variable.Type == "query" {
				parts := regexp.MustCompile(`^label_values\((.+), (\w+)\)$`).FindStringSubmatch(fill.Replace(variable.Query))
				if got := server.query(t, parts[1]); len(got) == 0 || got[0].Metric[parts[2]] == "" {
					t.Errorf("the variable %s has no values", variable.Name)
				}
			}
		}
		stats := map[string]string{}
		for _, panel := range board.Panels {
			for _, target := range panel.Targets {
				testenv.Eventually(t, panel.Title+" has data", func() bool { return len(server.query(t, fill.Replace(target.Expr))) > 0 })
				stats[panel.Title] = server.query(t, fill.Replace(target.Expr))[0].Value[1]
			}
		}
		if got := fmt.Sprint(stats["In sync"], "/", stats["Drifted"], "/", stats["Unknown"]); got != demoFleet {
			t.Errorf("targets in sync, drifted and unknown are %s, want %s", got, demoFleet)
		}
	})

	t.Run("Grafana's rules hold where there is drift, and only there", func(t *testing.T) {
		for _, group := range decode[grafanaProvision](t, read(t, grafanaFile)).Groups {
			for _, r := range group.Rules {
				expr := r.Data[0].Model.Expr
				// The demo's routers are left unsaved, and the daemon may or may not have asked them again by now.
				mayHold := r.Title == "NetdriftConfigUnsaved"
				if got := server.query(t, expr); len(got) > 0 != demoAlerts[r.Title] && !mayHold {
					t.Errorf("%s gives %v", r.Title, got)
				}
				// A rule with a misspelt metric is silent too.
				for _, metric := range regexp.MustCompile(`\bnetdrift_\w+`).FindAllString(expr, -1) {
					if len(server.query(t, metric)) == 0 && !absentFromTheDemo[metric] {
						t.Errorf("%s reads %s, which the daemon does not export", r.Title, metric)
					}
				}
			}
		}
	})
}

// What demo --keep leaves.
const demoFleet = "1/3/0"

var demoAlerts = map[string]bool{"NetdriftDeviceDrift": true, "NetdriftIncompleteApply": true, "NetdriftPendingChange": true}

// absentFromTheDemo holds the metrics of a remediator, a receiver and an inventory.
var absentFromTheDemo = map[string]bool{"netdrift_remediation_outcomes_total": true, "netdrift_receiver_up": true, "netdrift_inventory_up": true}
