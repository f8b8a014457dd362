package backend_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/intent/code"
)

func vlanState(name string) string {
	return fmt.Sprintf(`{"version":4,"serial":1,"lineage":"l","resources":[
		{"mode":"managed","type":"iosxe_vlan","name":"v","instances":[{"attributes":{"name":%q}}]}]}`, name)
}

func vlanPlan(before, after string) string {
	return fmt.Sprintf(`{"format_version":"1.2","resource_changes":[{"address":"iosxe_vlan.v","mode":"managed","type":"iosxe_vlan",
		"change":{"actions":["update"],"before":{"name":%q},"after":{"name":%q}}}]}`, before, after)
}

func vlanCode(name string) string {
	return "resource \"iosxe_vlan\" \"v\" {\n  name = " + name + "\n}\n"
}

// wantName checks what a source now wants of the VLAN, and the words of its one warning, if any.
func wantName(t *testing.T, source backend.Source, name, warning string) {
	t.Helper()
	result := must(fetchAll(t, source))[0]
	if result.Document == nil {
		t.Fatalf("got %+v, want a document", result)
	}
	equal(t, string(result.Document.Resources[0].Attributes), `{"name":"`+name+`"}`)
	if got := strings.Join(result.Document.Warnings, "\n"); !strings.Contains(got, warning) || (got == "") != (warning == "") {
		t.Fatalf("got the warnings %q, want %q", got, warning)
	}
	wantFetch(t, source, "unchanged")
}

func TestDirectoryIsWatchedLikeAState(t *testing.T) {
	dir := t.TempDir()
	source := open(t, backend.Options{Directory: "net", Dir: dir})
	wantFailure(t, source, intent.ErrAbsent, "directory net: not found")

	main := filepath.Join(dir, "net", "main.tf")
	write(t, main, vlanCode("var.name"))
	write(t, filepath.Join(dir, "net", "terraform.tfstate"), vlanState("stored"))
	source.Changes()
	wantName(t, source, "stored", "")

	write(t, main, vlanCode(`"written"`))
	wantSignal(t, source)
	wantName(t, source, "written", "")

	write(t, main, vlanCode(`"CANARY`))
	wantFailure(t, source, nil, "directory net: main.tf:2: ")
	write(t, main, vlanCode(`"written"`))
	wantName(t, source, "written", "")

	write(t, main, vlanCode("var.name"))
	write(t, filepath.Join(dir, "net", "terraform.tfstate.d", "lab", "terraform.tfstate"), vlanState("lab"))
	write(t, filepath.Join(dir, "net", ".terraform", "environment"), "lab")
	wantName(t, source, "lab", "")
}

func TestPlanCountsUntilTheStateMoves(t *testing.T) {
	dir := t.TempDir()
	stored, plan := filepath.Join(dir, "terraform.tfstate"), filepath.Join(dir, "plan.json")
	source := open(t, backend.Options{Location: stored, Plan: plan})
	write(t, stored, vlanState("a"))
	wantName(t, source, "a", "the plan is not there")

	write(t, plan, vlanPlan("a", "b"))
	wantName(t, source, "b", "")
	write(t, stored, vlanState("c"))
	wantName(t, source, "c", "does not count")
	write(t, stored, vlanState("a")) // The change was reverted, and the plan is still the old one.
	wantName(t, source, "a", "does not count")

	write(t, plan, vlanPlan("d", "e")) // A plan may arrive before its state is seen.
	wantName(t, source, "a", "does not count")
	write(t, stored, vlanState("d"))
	wantName(t, source, "e", "")

	write(t, plan, vlanState("d"))
	wantFailure(t, source, nil, "is not a plan")
	wantFailure(t, source, nil, "is not a plan")
}

func TestPlanOnAnotherHostGetsOnlyItsOwnToken(t *testing.T) {
	states, plans := newServer(t), newServer(t)
	states.handle("/state", authorized("Bearer CANARY-state", vlanState("a")))
	states.handle("/plan", authorized("Bearer CANARY-state", vlanPlan("a", "b")))
	opts := backend.Options{Location: states.URL + "/state", Plan: states.URL + "/plan", Token: secret("CANARY-state"), TLS: states.trust}
	wantName(t, open(t, opts), "b", "")

	opts.Location = filepath.Join(t.TempDir(), "terraform.tfstate")
	write(t, opts.Location, vlanState("a"))
	opts.Plan = plans.URL + "/plan"
	plans.handle("/plan", authorized("Bearer CANARY-state", vlanPlan("a", "c")))
	wantFailure(t, open(t, opts), intent.ErrDenied, http.StatusText(http.StatusUnauthorized))
	opts.PlanToken = secret("CANARY-state")
	wantName(t, open(t, opts), "c", "")
}

func TestBackendsInCode(t *testing.T) {
	for _, c := range []struct{ settings, workspace, want string }{
		{``, "", "net/terraform.tfstate"},
		{`backend "local" { path = "../a.tfstate" }`, "", "a.tfstate"},
		{"backend \"s3\" {\nbucket = \"b\"\nkey = \"k\"\n}", "", "s3://b/k"},
		{"backend \"gcs\" {\nbucket = \"b\"\nprefix = \"p\"\n}", "lab", "gs://b/p/lab.tfstate"},
		{"backend \"azurerm\" {\nstorage_account_name = \"a\"\ncontainer_name = \"c\"\nkey = \"k\"\n}", "lab", "azurerm://a/c/kenv:lab"},
		{"backend \"consul\" {\naddress = \"c:8501\"\nscheme = \"https\"\npath = \"p\"\n}", "lab", "consul+https://c:8501/p-env:lab"},
		{"cloud {\norganization = \"o\"\nworkspaces { name = \"w\" }\n}", "", "tfe://app.terraform.io/o/w"},
		{"backend \"remote\" {\nhostname = \"h\"\norganization = \"o\"\nworkspaces { prefix = \"net-\" }\n}", "lab", "tfe://h/o/net-lab"},
		{`backend "s3" {}`, "", "the code does not spell out the s3 backend's bucket; run terraform init there, or give the intent a source"},
		{`backend "kubernetes" {}`, "", `netdrift cannot read the "kubernetes" backend itself; add command: [terraform, state, pull] to the intent`},
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "main.tf"), "terraform {\n"+c.settings+"\n}\n")
		write(t, filepath.Join(dir, ".terraform", "environment"), c.workspace)
		opts, err := backend.FromCode(must(code.Load(dir)).Backend(), backend.Options{Directory: "net"})
		if err != nil {
			opts.Location = err.Error()
		}
		equal(t, opts.Location, c.want)
	}
}
