package drift_test

import (
	"testing"
	"time"

	"github.com/netdrift/netdrift/model"
)

func username(name string) resource {
	return resource{"iosxe_username", name, `{"id": "Cisco-IOS-XE-native:native/username=` + name + `", "name": "` + name + `", "privilege": 15}`}
}

// nothingAgainstTheBaseline checks the findings alone: what is pending, released or a change may come and go.
func nothingAgainstTheBaseline(f *fixture) {
	for _, finding := range f.manager.Findings() {
		if finding.Kind == string(model.Unmanaged) {
			f.t.Errorf("this is open: %v", finding)
		}
	}
}

func nothingOpen(f *fixture) {
	if findings := f.manager.Findings(); len(findings) > 0 {
		f.t.Errorf("these are open: %v", findings)
	}
}

func TestTerraformsOwnWorkIsNoBaselineFinding(t *testing.T) {
	const (
		oneUser  = bare + `, "username": [{"name": "admin", "privilege": 15}]`
		twoUsers = bare + `, "username": [{"name": "admin", "privilege": 15}, {"name": "guest", "privilege": 15}]`
		oneLeaf  = bare + `, "logging": {"buffered": {"size-value": 16000}}`
		twins    = bare + `, "logging": {"buffered": {"size-value": 16000}, "buffered-config": {"common-config": {"buffered": {"size-value": 16000}}}}`
	)
	admin, both := core(username("admin")), core(username("admin"), username("guest"))
	buffered := core(logging(`"buffered_size": 16000`))
	oneVLAN, twoVLANs := bare+vlans(vlan10), bare+vlans(vlan10, vlan20)

	for name, work := range map[string]struct{ before, after step }{
		"an apply of a user":  {step{native: oneUser, intents: admin}, step{native: twoUsers, intents: both}},
		"an apply of a VLAN":  {step{native: oneVLAN, intents: core(vlan(10))}, step{native: twoVLANs, intents: core(vlan(10), vlan(20))}},
		"a destroy of a user": {step{native: twoUsers, intents: both}, step{native: oneUser, intents: admin}},
		"a destroy of a VLAN": {step{native: twoVLANs, intents: core(vlan(10), vlan(20))}, step{native: oneVLAN, intents: core(vlan(10))}},
		"a destroy of all":    {step{native: twoUsers, intents: both}, step{native: bare, intents: core()}},
		"an import of a user": {step{native: twoUsers, intents: admin}, step{native: twoUsers, intents: both}},
		"a first import":      {step{native: twoVLANs, intents: core()}, step{native: twoVLANs, intents: core(vlan(10))}},
		"a provider upgrade": {
			step{native: oneLeaf, provider: "0.13.0", intents: buffered},
			step{native: twins, provider: "0.18.0", intents: buffered},
		},
	} {
		device, state := step{native: work.after.native}, step{intents: work.after.intents, provider: work.after.provider}
		lockedDevice, whileDown := device, work.after
		lockedDevice.locked, whileDown.restart = true, true
		for order, moves := range map[string][]step{
			"the device first": {lockedDevice, state},
			"the state first":  {state, device},
			"both at once":     {work.after},
			"both while down":  {whileDown},
		} {
			t.Run(name+", "+order, func(t *testing.T) {
				steps := []step{work.before}
				for _, move := range moves {
					move.anyEvents, move.do = true, nothingAgainstTheBaseline
					steps = append(steps, move)
				}
				play(t, append(steps, step{after: settle + time.Second, do: nothingOpen}, step{restart: true, do: nothingOpen}))
			})
		}

		// Without a lock nothing tells the first half of an apply from a change by hand, so the state must end what that opened.
		t.Run(name+", the device first and no lock", func(t *testing.T) {
			device.anyEvents, state.anyEvents, state.do = true, true, nothingOpen
			play(t, []step{work.before, device, state, {restart: true, do: nothingOpen}})
		})
	}
}
