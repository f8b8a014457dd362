package drift_test

import (
	"testing"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestWhenTheIntentMoves(t *testing.T) {
	var absent resource
	inSync := step{native: onDevice("old", "1"), intents: core(routeMap("old", "1"))}
	const history20 = bare + `, "logging": {"history": {"size": 20}}`

	for name, steps := range map[string][]step{
		"a withdrawal follows a resource that is renamed afterwards": {
			inSync,
			{intents: core(routeMap("", "1")), want: events("opened stale >old pending")},
			{intents: core(routeMap("", "1").named("renamed")), want: events("updated stale >old pending")},
		},
		"a withdrawal follows a resource that is renamed at once": {
			inSync,
			{intents: core(routeMap("", "1").named("renamed")), want: events("opened stale >old pending")},
		},
		"a withdrawal outlasts its plan and a restart": {
			{native: onDevice("old", "1"), intents: plan(routeMap("old", "1"), routeMap("", "1")), want: events("opened stale >old initial")},
			{intents: plan(routeMap("", "1"), routeMap("", "1"))},
			{restart: true},
			{native: onDevice("", "1"), want: events("resolved stale >old initial device_fixed")},
		},
		"what a plan failed to delete is released": {
			{native: onDevice("old", "1"), intents: plan(routeMap("old", "1"), absent), want: events("opened stale > initial")},
			{intents: plan(absent, absent), want: events("resolved stale > initial released", "released")},
		},
		"a provider upgrade hides no drift": {
			{native: history20, provider: "0.13.0", intents: core(logging(`"history_size": 10`)), want: events("opened changed 10>20 initial")},
			{restart: true, provider: "0.18.0", intents: core(logging(`"history_size": 20`)), want: events("updated changed 10>20 initial absorbed")},
		},
		"what a new intent declares is not absorbed": {
			{native: onDevice("old", "1", "9"), intents: core(routeMap("old", "1")), want: events("opened stale >9 initial")},
			{intents: docs{"other": state(routeMap("old", "9"))}, want: events("resolved stale >9 initial intent_changed")},
		},
		"a leftover outlasts an apply that follows at once": {
			inSync,
			{locked: true, native: onDevice("old", "1", "2"), intents: core(routeMap("old", "2"))},
			{locked: true, intents: core(routeMap("old", "1", "2")), want: events("opened stale >1 apply", "updated stale >1 apply absorbed")},
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, steps) })
	}
}

func TestConfirming(t *testing.T) {
	inSync := step{native: onDevice("old", "1"), intents: core(routeMap("old", "1"))}
	hasReason := func(reason string) func(*fixture) {
		return func(f *fixture) {
			if status := f.status(); status.Reason != reason {
				f.t.Errorf("the target is %s for the reason %q, want %q", status.State, status.Reason, reason)
			}
		}
	}
	for name, steps := range map[string][]step{
		"a lock is waited for until settle has passed": {
			inSync,
			{locked: true, native: onDevice("new", "1")},
			{locked: true, after: settle, want: events("opened changed old>new device")},
		},
		"only what nobody declares waits for an intent that cannot be read": {
			inSync,
			{unreadable: "other", do: hasReason("")},
			{unreadable: "other", native: onDevice("new", "1", "9"), want: events("opened changed old>new device")},
			{unreadable: "other", after: 100 * settle, do: hasReason(pb.ReasonIntentUnreadable)},
			{want: events("opened stale >9 device"), do: hasReason("")},
		},
		"that intent may turn out to declare it": {
			inSync,
			{unreadable: "other", native: onDevice("old", "1", "9")},
			{intents: docs{"other": state(routeMap("old", "9"))}, do: hasReason("")},
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, steps) })
	}
}
