package ndo_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform/ndo"
)

func TestWhichResourceAnUndeployedTemplateNames(t *testing.T) {
	const site, deploy, undeploy = `schema_site {AT}`, `schema_template_deploy_ndo {IN}`, `schema_template_deploy_ndo {IN, "undeploy": true}`
	tree, err := p.Decode([]byte(schemaWith("4.4", "", "", fmt.Sprintf(states, `{"state": "modified"}`))))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ declared, want []string }{
		{[]string{site}, []string{"mso_schema_site.x"}},
		{[]string{site, deploy}, []string{"mso_schema_template_deploy_ndo.x"}},
		{[]string{deploy, site}, []string{"mso_schema_template_deploy_ndo.x"}},
		{[]string{site, undeploy}, nil},
		{[]string{undeploy, site}, nil},
	} {
		findings, _ := judge(assess.TargetIntent{Resources: resources(c.declared...)}, false, tree)
		var got []string
		for _, f := range findings {
			got = append(got, f.Resource)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q", c.declared, got)
		}
	}
}

func TestDeployState(t *testing.T) {
	const schema = "api/v1/schemas/s1"
	documents := map[string]string{
		schema:                    `{"sites": [{"templateName": "saved"}, {"templateName": "done"}, {"templateName": "untold"}]}`,
		schema + "/policy-states": `{"policyStates": [{"templateName": "saved", "bds": [{"state": "created"}]}, {"templateName": "done"}]}`,
	}
	get := func(_ context.Context, path string) ([]byte, error) { return []byte(documents[path]), nil }
	for _, c := range []struct {
		document, template string
		want               ndo.Deployment
	}{
		{schema, "saved", ndo.Undeployed}, {schema, "", ndo.Undeployed}, {schema, "done", ndo.Deployed}, {schema, "untold", ndo.DeployUnknown},
		{schema, "nowhere", ndo.NeedsNoDeploy}, {"api/v1/tenants/t1", "", ndo.NeedsNoDeploy}, {"api/v1/templates/f1", "", ndo.DeployUnknown},
	} {
		if got, err := ndo.DeployState(t.Context(), get, c.document, c.template); err != nil || got != c.want {
			t.Errorf("%v: got %v, %v", c, got, err)
		}
	}
}
