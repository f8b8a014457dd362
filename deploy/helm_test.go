package deploy

import (
	"slices"
	"strings"
	"testing"
)

const chart = "helm/netdrift"

// releases gives helm's flags for each way to install the chart. Both turn on all that is optional.
var releases = map[string][]string{
	"single":  slices.Concat(examples("single", "remediator"), optionalParts),
	"cluster": slices.Concat(examples("single", "cluster", "remediator"), optionalParts),
}

var optionalParts = []string{
	"--set", "monitoring.enabled=true,monitoring.dashboard=true,monitoring.labels.release=prometheus",
	"--set", "syslog.enabled=true,syslog.sourceRanges={192.0.2.0/24}",
	"--set", "ingress.enabled=true,ingress.host=drift.example.net,ingress.tlsSecretName=drift-tls",
}

func examples(names ...string) (flags []string) {
	for _, name := range names {
		flags = append(flags, "--values", "helm/"+name+".yaml")
	}
	return flags
}

func helmTemplate(t *testing.T, flags ...string) string {
	t.Helper()
	return run(t, command(t, "helm", append([]string{"template", "netdrift", chart, "--namespace", "netdrift"}, flags...)...))
}

func TestHelmLintPassesTheChart(t *testing.T) {
	for _, flags := range [][]string{nil, releases["single"], releases["cluster"]} {
		run(t, command(t, "helm", append([]string{"lint", "--strict", chart}, flags...)...))
	}
}

func TestTheChartRefusesMistakes(t *testing.T) {
	for value, want := range map[string]string{
		"cluster.enabled=true": "set config.nats.url",
		"ingress.enabled=true": "needs ingress.host",
		"syslog.enabled=true":  "needs syslog.sourceRanges",
		"clustre.enabled=true": "clustre",
	} {
		out, err := command(t, "helm", "template", chart, "--set", value).CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%s gave %v, want %q in:\n%s", value, err, want, out)
		}
	}
}

func TestTheChartKeepsWhatTheConfigSays(t *testing.T) {
	flags := slices.Concat(examples("single", "cluster", "remediator"), []string{
		"--set", "config.nats.credentials_file=../secrets/nats.creds,config.flap.changes=0,remediator.config.dry_run=false",
	})
	manifests := helmTemplate(t, flags...)
	wantAll(t, manifests, "credentials_file: ../secrets/nats.creds", "changes: 0", "dry_run: false", "kind: PodDisruptionBudget")
	for _, unwanted := range []string{"username: netdrift", "PersistentVolumeClaim", "containerPort: 4222"} {
		if strings.Contains(manifests, unwanted) {
			t.Errorf("a cluster with a login of its own has %q", unwanted)
		}
	}
}
