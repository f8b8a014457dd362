package registry

import (
	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/collector/multisite"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/aci"
	"github.com/netdrift/netdrift/internal/platform/ndo"
	"github.com/netdrift/netdrift/model"
)

// withOrchestrators makes a fabric's source also read the orchestrators that may deploy to it.
// Each fabric asks them itself, so it does not matter which instance of a cluster has the orchestrator's own target.
func (ps *Platforms) withOrchestrators(p platform.Platform, source collector.Source, t config.Target) (collector.Source, error) {
	if len(t.Orchestrators) == 0 {
		return source, nil
	}
	var orchestrators []multisite.Orchestrator
	for _, target := range t.Orchestrators {
		own, err := ps.Source(target)
		if err != nil {
			return nil, err
		}
		// The config links only targets with the section apic to targets with the section ndo.
		fabric, orchestrator := p.(*aci.Platform), ps.OfProvider("mso").(*ndo.Platform)
		deployed := func(tree model.Node, err error) (model.Node, []string) {
			site := orchestrator.Site(tree, ndo.Fabric{Site: t.APIC.Site, URLs: t.APIC.URLs})
			if err != nil {
				site.Gaps = platform.Coverage{{Reason: platform.NotVisible, Detail: "it cannot be read: " + err.Error()}}
			}
			return fabric.SiteTree(target.Name, site)
		}
		orchestrators = append(orchestrators, multisite.Orchestrator{Name: target.Name, Source: own, Roots: orchestrator.SiteRoots, Deployed: deployed})
	}
	return multisite.New(source.(multisite.Fabric), orchestrators), nil
}
