package drift_test

import (
	"testing"
	"time"
)

// The remediator acts on the causes device and apply, so each must hold to what it says.
func TestCauses(t *testing.T) {
	var absent resource
	inSync := step{native: onDevice("old", "1"), intents: core(routeMap("old", "1"))}
	oldDrift := step{native: onDevice("old", "1", "9"), intents: core(routeMap("old", "1")), want: events("opened stale >9 initial")}
	absorbOldDrift := step{intents: core(routeMap("old", "1", "9")), want: events("updated stale >9 initial absorbed")}
	const errors = bare + `, "logging": {"trap": {"severity": "errors"}}`

	for name, steps := range map[string][]step{
		"the device moves": {
			inSync,
			{native: onDevice("new", "1"), want: events("opened changed old>new device")},
		},
		"the device moves while the daemon is down": {
			inSync,
			{restart: true, native: onDevice("new", "1"), want: events("opened changed old>new device")},
		},
		"a new release blames no device for what it is the first to see": {
			inSync,
			{restart: true, release: "next", native: onDevice("new", "1"), want: events("opened changed old>new initial")},
		},
		"an apply leaves an entry behind": {
			inSync,
			{native: onDevice("old", "1", "2"), intents: core(routeMap("old", "2")), want: events("opened stale >1 apply")},
		},
		"a plan is pending although the device has part of it": {
			{native: errors, intents: plan(absent, absent)},
			{intents: plan(absent, logging(`"trap_severity": "errors", "history_size": 5`)), want: events("opened missing > pending")},
		},
		"a plan is partly applied if the device has just moved": {
			{native: onDevice("old", "1"), intents: plan(routeMap("old", "1"), routeMap("old", "1"))},
			{native: onDevice("old", "1", "2"), intents: plan(routeMap("old", "1"), routeMap("old", "2")), want: events("opened stale >1 apply")},
		},
		"a new resource arrives in part": {
			{native: bare, intents: plan(absent, absent)},
			{intents: plan(absent, routeMap("old", "1", "2")), want: events("opened missing > pending")},
			{native: onDevice("old", "1"), want: events("resolved missing > pending device_fixed", "opened missing 2> apply")},
		},
		"old drift is no apply when its state first names the target": {
			{native: onDevice("old", "1", "9"), intents: core()},
			{intents: core(routeMap("old", "1")), want: events("opened stale >9 initial")},
		},
		"old drift is no apply when its resource moves to another state": {
			{
				native:  onDevice("old", "1", "9") + `, "logging": {"history": {"size": 5}}`,
				intents: docs{"core": state(routeMap("old", "1")), "other": state(logging(`"history_size": 5`))},
				want:    events("opened stale >9 initial"),
			},
			{intents: core(), want: events("resolved stale >9 initial released", "released")},
			{restart: true, intents: docs{"other": state(logging(`"history_size": 5`), routeMap("old", "1"))}, want: events("opened stale >9 initial")},
		},
		"a repair under an absorbed finding is never undone": {
			oldDrift, absorbOldDrift,
			{native: onDevice("old", "1"), want: events("resolved stale >9 initial absorbed device_fixed", "opened missing 9> pending")},
			// That the device follows the resource elsewhere does not make this a partial apply.
			{intents: core(routeMap("new", "1", "9")), want: events("opened changed new>old pending")},
			{native: onDevice("new", "1"), want: events("resolved changed new>old pending device_fixed")},
		},
		"such a repair is remembered before its mirror opens": {
			oldDrift, absorbOldDrift,
			{locked: true, native: onDevice("old", "1"), want: events("resolved stale >9 initial absorbed device_fixed")},
			{restart: true, want: events("opened missing 9> pending")},
			{intents: core(routeMap("old", "1")), want: events("resolved missing 9> pending intent_changed")},
		},
		"a return to the default is a repair": {
			{native: errors, intents: core(logging(`"trap_severity": "informational"`)), want: events("opened changed informational>errors initial")},
			{intents: core(logging(`"trap_severity": "errors"`)), want: events("updated changed informational>errors initial absorbed")},
			{native: bare, want: events("resolved changed informational>errors initial absorbed device_fixed", "opened missing > pending")},
		},
		"a state that follows within settle was the apply": {
			inSync,
			{native: onDevice("new", "1"), want: events("opened changed old>new device")},
			{after: settle, intents: core(routeMap("new", "1")), want: events("resolved changed old>new device assumed_apply")},
		},
		"not if somebody else made the change while no apply ran": {
			inSync,
			{native: onDevice("new", "1"), author: "alice", want: events("opened changed old>new device")},
			{intents: core(routeMap("new", "1")), want: events("updated changed old>new device absorbed")},
		},
		"Terraform's usual account may apply without a lock": {
			inSync,
			{native: onDevice("new", "1"), author: "svc-Terraform", want: events("opened changed old>new device")},
			{intents: core(routeMap("new", "1")), want: events("resolved changed old>new device assumed_apply")},
		},
		"any account may be Terraform's where locks are hidden": {
			inSync,
			{lockHidden: true, native: onDevice("new", "1"), author: "admin", want: events("opened changed old>new device")},
			{lockHidden: true, intents: core(routeMap("new", "1")), want: events("resolved changed old>new device assumed_apply")},
		},
		"any account may be Terraform's under a lock": {
			inSync,
			{locked: true, native: onDevice("new", "1"), author: "admin"},
			{intents: core(routeMap("new", "1"))},
		},
		"unless the config names that account": {
			inSync,
			{restart: true, configure: func(f *fixture) { f.terraformUsers = []string{"ci"} }},
			{locked: true, native: onDevice("new", "1"), author: "alice"},
			{intents: core(routeMap("new", "1")), want: events("opened changed old>new device", "updated changed old>new device absorbed")},
		},
		"what moved together while the daemon was down cannot be told": {
			inSync,
			{restart: true, native: onDevice("new", "1"), intents: core(routeMap("new", "1")), want: events("change changed description old>new with_state")},
		},
		"a state that follows later has absorbed the drift": {
			inSync,
			{native: onDevice("new", "1"), want: events("opened changed old>new device")},
			{after: settle + time.Second, intents: core(routeMap("new", "1")), want: events("updated changed old>new device absorbed")},
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, steps) })
	}
}
