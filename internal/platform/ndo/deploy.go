package ndo

import (
	"context"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// siteType ties a template to a site, and so expects the template to be deployed.
const siteType = "mso_schema_site"

// deploymentStates sums up a schema's policy states, by template.
func deploymentStates(document *jsondoc.Value) map[string]string {
	states := map[string]string{}
	for site := range document.Get("policyStates").All() {
		template := site.Get("templateName").String()
		if awaitsDeploy(site) {
			states[template] = pending
		} else if states[template] == "" {
			states[template] = deployed
		}
	}
	return states
}

func awaitsDeploy(v *jsondoc.Value) bool {
	for item := range v.All() {
		if item.Name == "state" && (item.Text == "created" || item.Text == "modified" || item.Text == "deleted") || awaitsDeploy(item) {
			return true
		}
	}
	return false
}

func unknownDeployment(template string) string {
	return "NDO does not tell whether template " + template + " is deployed"
}

func deploymentState(root model.Cursor, schema, template string) model.Cursor {
	entry := root.Child(root.Schema().Child(deploymentsNode).Step(schema, template))
	return entry.Child(entry.Schema().Child("state").Step()).Optional().Keep()
}

// expectDeployed declares, for a template's tie to a site, that the template has no undeployed changes.
// A deploy resource for the template says the same, and is then the one that the finding names.
func (s *scope) expectDeployed(root model.Cursor, path model.Path) {
	schema, template := firstKey(path[0]), path[1].Keys()[1]
	s.reads = append(s.reads, "api/v1/schemas/"+schema+"/policy-states")
	if s.live.At(path).Exists() && fact(s.live, "deployment", schema, template) == "" {
		s.gap("deployment", platform.Action, unknownDeployment(template))
	}
	if state := deploymentState(root, schema, template); state.Claim().Demand() == model.Passing {
		state.As("deployment").Want(deployed)
	}
}

// overruleSites lets a deploy resource speak for its template in place of the template's sites.
// One that undeploys leaves changes undeployed on purpose.
func (s *scope) overruleSites(root model.Cursor) {
	schema, template := s.find("schema_id").String(), s.find("template_name").String()
	if !validID.MatchString(schema) || template == "" {
		return
	}
	state := deploymentState(root, schema, template)
	if owner := state.Claim().Owner(); owner != nil && owner.Type == siteType {
		state.Overrule()
	}
	if !isEmpty(s.own("undeploy")) {
		state.Withhold()
	}
}

// isUndeployed reports whether a finding is about undeployed changes that no deploy resource declares against.
func isUndeployed(f model.Finding) bool {
	return f.Owner != nil && f.Owner.Type == siteType && f.Path[0].Schema.Name == deploymentsNode
}

// RestsOnTemplate implements platform.SiteAware.
func (*Platform) RestsOnTemplate(f model.Finding) bool { return isUndeployed(f) }

// Deployment says whether what NDO has saved has reached the fabrics.
type Deployment uint8

// The answers of DeployState.
const (
	DeployUnknown Deployment = iota // NDO does not tell
	Deployed
	Undeployed
	NeedsNoDeploy // the document is no template, or the template has no site
)

// DeployState asks NDO whether a template is deployed. document is the API path of an edit, and template is the
// name in a finding's context, or "" for every template of a schema. get reads an API path.
func DeployState(ctx context.Context, get func(context.Context, string) ([]byte, error), document, template string) (Deployment, error) {
	switch kind, _ := kindAt(document); kind.node {
	case "schemas":
	case "templates":
		return DeployUnknown, nil
	default:
		return NeedsNoDeploy, nil
	}
	read := func(path string) (*jsondoc.Value, error) {
		body, err := get(ctx, path)
		if err != nil {
			return nil, err
		}
		return parseWithinLimits(body)
	}
	schema, err := read(document)
	if err != nil {
		return DeployUnknown, err
	}
	var atSites []string
	for site := range schema.Get("sites").All() {
		if name := site.Get("templateName").String(); template == "" || name == template {
			atSites = append(atSites, name)
		}
	}
	if len(atSites) == 0 {
		return NeedsNoDeploy, nil
	}
	answer, err := read(document + "/policy-states")
	if err != nil {
		return DeployUnknown, err
	}
	result, states := Deployed, deploymentStates(answer)
	for _, name := range atSites {
		switch states[name] {
		case pending:
			return Undeployed, nil
		case "":
			result = DeployUnknown
		}
	}
	return result, nil
}
