package ndo

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// documentKind ties a node at the top of the tree to NDO's API.
type documentKind struct {
	node   string
	path   string // with {id}, unless there is only one
	method string // that writes it; empty where a write needs a password, or makes a new id
}

var documentKinds = []documentKind{
	{"service-node-types", nodeTypesPath, ""},
	{"systemConfig", "api/v1/platform/systemConfig", http.MethodPatch},
	{"schemas", "api/v1/schemas/{id}", http.MethodPatch},
	{"templates", "api/v1/templates/{id}", http.MethodPatch},
	{"tenants", "api/v1/tenants/{id}", http.MethodPut},
	{"users", "api/v1/users/{id}", http.MethodPut},
	{"labels", "api/v1/labels/{id}", http.MethodPut},
	{"sites", "api/v2/sites/{id}", ""},
	{"sites", standaloneSites + "/{id}", ""},
	{"remote-locations", "api/v1/platform/remote-locations/{id}", ""},
	{deploymentsNode, "api/v1/schemas/{id}/policy-states", ""},
}

const (
	versionPath     = "api/v1/platform/version"
	nodeTypesPath   = "api/v1/schemas/service-node-types"
	dashboardSites  = "api/v2/sites"
	standaloneSites = "api/v1/sites"
	objectsPath     = "api/v1/templates/objects"

	deploymentsNode = "deployments"
	deployed        = "deployed"
	pending         = "saved, not deployed"
)

var (
	validID = regexp.MustCompile(`^[\w-]{1,128}$`)
	// releaseNumbers reads both 5.2.1a and 5.2(1a).
	releaseNumbers = regexp.MustCompile(`^(\d+)\.?(\d*)`)
	// notIDs stand where an id could.
	notIDs = map[string]bool{"list-identity": true, "summaries": true, "objects": true}
)

// kindAt returns the kind and the id of the document at an API path.
func kindAt(path string) (kind documentKind, id string) {
	for _, kind := range documentKinds {
		prefix, suffix, keyed := strings.Cut(kind.path, "{id}")
		if !keyed && path == kind.path {
			return kind, ""
		}
		rest, starts := strings.CutPrefix(path, prefix)
		id, ends := strings.CutSuffix(rest, suffix)
		if keyed && starts && ends && validID.MatchString(id) && !notIDs[id] {
			return kind, id
		}
	}
	return documentKind{}, ""
}

// documentOf returns the kind and the API path of the document that a path's first step names.
// The path is empty if the step has no id that NDO could have made.
func documentOf(step model.Step) (documentKind, string) {
	for _, kind := range documentKinds {
		if kind.node == step.Schema.Name {
			path := strings.Replace(kind.path, "{id}", firstKey(step), 1)
			if found, _ := kindAt(path); found == kind {
				return kind, path
			}
			return kind, ""
		}
	}
	return documentKind{}, ""
}

func firstKey(step model.Step) string {
	if keys := step.Keys(); keys != nil {
		return keys[0]
	}
	return ""
}

// facts are short texts that the documents tell, each under a name made of a few words.
type facts map[string][]byte

func (f facts) note(value string, words ...string) { f[strings.Join(words, " ")] = []byte(value) }

func fact(live model.Node, words ...string) string {
	return live.Get(factsNode).Get("item", strings.Join(words, " ")).Get("value").Value()
}

// learn notes what a document tells beyond its own configuration.
func (f facts) learn(path string, document *jsondoc.Value) {
	kind, id := kindAt(path)
	folder, query, _ := strings.Cut(path, "?")
	if kind.node != "" && id == "" {
		f.note("read", kind.node) // so that claims are declared anew when it comes or goes
	}
	switch {
	case path == versionPath:
		if release := releaseNumbers.FindStringSubmatch(document.Get("version").String()); release != nil {
			f.note(release[1], "major")
			f.note(release[2], "minor")
		}
	case path == nodeTypesPath:
		f.note("read", "service_node_type")
		for entry := range document.Get("serviceNodeTypes").All() {
			f.note(entry.Get("id").String(), "service_node_type", entry.Get("name").String())
		}
	case path == dashboardSites || path == standaloneSites:
		for site := range document.Get("sites").All() {
			f.note(site.Get("name").String(), "site", site.Get("id").String())
			if name := site.At("common", "name").String(); name != "" {
				f.note(name, "site", site.Get("id").String())
			}
		}
	case folder == objectsPath:
		f.learnObjects(query, document)
	case kind.node == "sites" && strings.HasPrefix(path, standaloneSites):
		f.note("true", "standalone", id)
	case kind.node == "schemas":
		for template := range document.Get("templates").All() {
			f.note(template.Get("tenantId").String(), "tenant", id, template.Get("name").String())
		}
	case kind.node == deploymentsNode:
		for template, state := range deploymentStates(document) {
			f.note(state, "deployment", id, template)
		}
	}
}

// learnObjects notes the uuids of the policies that a tenant can use. A tenant's own policies hide those of the tenant common.
func (f facts) learnObjects(query string, objects *jsondoc.Value) {
	parameters, _ := url.ParseQuery(query) // what cannot be parsed names no lookup
	kind, tenant := parameters.Get("type"), parameters.Get("tenant-id")
	f.note("read", kind, tenant)
	for _, own := range []bool{false, true} {
		for object := range objects.All() {
			if (object.Get("tenantId").String() == tenant) == own {
				f.note(object.Get("uuid").String(), kind, tenant, object.Get("name").String())
			}
		}
	}
}

// superusersJoinTenants reports whether NDO is of release 5.2 or later. It then ties every superuser to every tenant,
// and refuses to untie one.
func superusersJoinTenants(live model.Node) bool {
	major, _ := strconv.Atoi(fact(live, "major"))
	minor, _ := strconv.Atoi(fact(live, "minor"))
	return major > 5 || major == 5 && minor >= 2
}
