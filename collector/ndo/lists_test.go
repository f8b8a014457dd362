package ndo

import (
	"slices"
	"strings"
	"testing"
	"time"

	scope "github.com/netdrift/netdrift/internal/platform"
	sim "github.com/netdrift/netdrift/internal/sim/ndo"
	"github.com/netdrift/netdrift/model"
)

// changedDocuments returns those that differ once a baseline is rescoped.
func changedDocuments(baseline, live model.Node) (changed []string) {
	baseline = scope.Rescope(p, baseline, live)
	for step := range baseline.Differences(live) {
		if baseline.Child(step).Digest() != live.Child(step).Digest() {
			changed = append(changed, p.Format(model.Path{step}))
		}
	}
	slices.Sort(changed)
	return changed
}

func TestTheListsShowNewDocumentsWithoutAnyIntent(t *testing.T) {
	live, roots := estate(2)
	server, s := start(t, live, sim.Options{Standalone: true})
	lists := p.Roots(nil, nil)
	roots = append(roots, lists...)
	onlyLists, whole := read(t, s, lists...), read(t, s, roots...)
	if changed := slices.Concat(changedDocuments(onlyLists, whole), changedDocuments(whole, onlyLists)); len(changed) > 0 {
		t.Errorf("other roots alone changed %q", changed)
	}

	server.Create("api/v1/schemas/new", `{"displayName": "n", "templates": []}`)
	server.Create("api/v1/templates/new", `{"displayName": "n", "templateType": "tenantPolicy"}`)
	server.Create("api/v1/tenants/new", `{"id": "new", "name": "n"}`)
	server.Create("api/v1/users/new", `{"id": "new", "username": "n", "password": "CANARY-1"}`)
	server.Delete("api/v1/schemas/s1")
	want := []string{"/schemas[id=new]", "/schemas[id=s1]", "/templates[id=new]", "/tenants[id=new]", "/users[id=new]"}
	for _, baseline := range []model.Node{onlyLists, whole} {
		for _, roots := range [][]string{lists, roots} {
			snapshot, err := p.Encode(read(t, s, roots...))
			must(t, err)
			saved, err := p.Decode(snapshot)
			must(t, err)
			if got := changedDocuments(baseline, saved); !slices.Equal(got, want) || strings.Contains(string(snapshot), "CANARY") {
				t.Errorf("with the roots %q: got %q from %s", roots, got, snapshot)
			}
		}
	}
}

func TestADeniedListIsNoChangeAndIsNotAskedForAgain(t *testing.T) {
	server, s := start(t, []byte(`{"api/v1/tenants/a": {"id": "a", "name": "a"}}`), sim.Options{})
	allowed := read(t, s, tenantList)
	server.Deny(tenantList)
	denied := read(t, s, tenantList)
	server.ResetRequests()
	read(t, s, tenantList)
	gaps := scope.Unread(p, denied)
	changed := slices.Concat(changedDocuments(allowed, denied), changedDocuments(denied, allowed))
	if len(changed) > 0 || len(gaps) != 1 || len(scope.Unread(p, allowed)) > 0 || len(server.Requests()) != 1 {
		t.Errorf("changed %q, with the gaps %v, and sent %q", changed, gaps, server.Requests())
	}
}

func TestTheAuthorIsTheOnlyUserWhoEditedTheDocument(t *testing.T) {
	live, _ := estate(3)
	server, s := start(t, live, sim.Options{})
	since := time.Now().Add(-time.Minute)
	for range auditPageSize {
		must(t, server.EditAs("alice", "api/v1/schemas/s1", rename))
	}
	must(t, server.EditAs("bob", "api/v1/schemas/s1", rename))
	must(t, server.EditAs("carol", schema, rename))
	var paths []model.Path
	for _, id := range []string{"s0", "s1", "s2"} {
		paths = append(paths, model.Path{p.Schema().Child("schemas").Step(id)})
	}
	if got, err := s.Authors(t.Context(), since, paths); err != nil || !slices.Equal(got, []string{"carol", "", ""}) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := s.Authors(t.Context(), since.Add(time.Hour), paths[:1]); err != nil || got[0] != "" {
		t.Errorf("of a later time: got %q, %v", got, err)
	}
}
