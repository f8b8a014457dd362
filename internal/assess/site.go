package assess

import (
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// addToSites gives the targets that an orchestrator may deploy to their parts of the orchestrator's resources.
func (f *Fleet) addToSites(parts map[string]*TargetIntent) {
	onSites := map[string][]model.Resource{} // by orchestrator
	for _, site := range f.sites {
		for _, name := range site.Orchestrators {
			own := parts[name]
			if own == nil {
				continue
			}
			if _, done := onSites[name]; !done {
				onSites[name] = siteResources(own.Resources, f.byName[name])
			}
			if len(onSites[name]) == 0 {
				continue
			}
			if parts[site.Name] == nil {
				parts[site.Name] = &TargetIntent{Intent: own.Intent, Document: own.Document, Kind: own.Kind, Serial: own.Serial, Places: own.Places}
			}
			parts[site.Name].Resources = append(parts[site.Name].Resources, onSites[name]...)
		}
	}
}

func siteResources(resources []model.Resource, target *Target) (deployed []model.Resource) {
	orchestrator, ok := target.Platform.(platform.Orchestrator)
	if !ok {
		return nil
	}
	for _, resource := range resources {
		if onSite, ok := orchestrator.OnSites(resource, target.Name); ok {
			deployed = append(deployed, onSite)
		}
	}
	return deployed
}

func isElsewhere(gaps platform.Coverage) bool {
	return len(gaps) == 1 && gaps[0].Reason == platform.Elsewhere
}

func (e *Expectation) restsOnTemplate(f model.Finding) bool {
	aware, ok := e.Target.Platform.(platform.SiteAware)
	return ok && aware.RestsOnTemplate(f)
}

func (e *Expectation) noteAwaiting(owner *model.Owner, resource model.Resource, live model.Node) {
	site, ok := e.Target.Platform.(platform.Deployable)
	if !ok || !site.AwaitsOrchestrator(resource, live) {
		return
	}
	if e.awaiting == nil {
		e.awaiting = map[OwnerName]bool{}
	}
	e.awaiting[NameOf(owner)] = true
}

// AwaitsOrchestrator reports whether a resource's template is undeployed or cannot be read. Its findings must then stay as they are.
func (e *Expectation) AwaitsOrchestrator(owner OwnerName) bool { return e.awaiting[owner] }

// coverUnread lists, before the gaps of resources, the parts of the target that could not be read.
func (e *Expectation) coverUnread(live model.Node) {
	for _, gap := range platform.Unread(e.Target.Platform, live) {
		e.Coverage.Gaps = append(e.Coverage.Gaps, &pb.Gap{Resource: gap.Attribute, Reason: string(gap.Reason), Detail: printable(gap.Detail)})
	}
}

// Hold returns how long a drift must last before the daemon reports it, if that is longer than for any other.
// Changes that are saved on NDO get time to be deployed.
func (t Target) Hold(f *pb.Finding) time.Duration {
	if f.GetOrigin() == string(model.FromNDO) && strings.HasPrefix(f.GetPath(), "/deployments[") {
		return t.DeployHold
	}
	return 0
}
