package config

import (
	"cmp"
	"time"
)

const defaultDeployHold = 10 * time.Minute

// DeployHold returns how long a template on the target may stay saved and not deployed.
func (t Target) DeployHold() time.Duration {
	if t.NDO == nil {
		return 0
	}
	return cmp.Or(t.NDO.DeployHold, defaultDeployHold)
}

// noSite is the value of apic.site for a fabric that is not to be compared with any NDO.
const noSite = "none"

// linkSites tells each fabric of the orchestrators that may deploy to it. Only reading them shows which do.
func linkSites(targets []Target) {
	var orchestrators []Target
	for _, t := range targets {
		if t.NDO != nil {
			orchestrators = append(orchestrators, t)
		}
	}
	for i, t := range targets {
		if t.APIC != nil && t.APIC.Site != noSite {
			targets[i].Orchestrators = orchestrators
		}
	}
}
