package drift_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netdrift/netdrift/alerts"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func user(privilege int) string {
	return fmt.Sprintf(`, "username": [{"name": "guest", "privilege": %d}]`, privilege)
}

func vlans(entries ...string) string {
	return `, "vlan": {"Cisco-IOS-XE-vlan:vlan-list": [` + strings.Join(entries, ",") + `]}`
}

func vlan(id int) resource {
	attributes := fmt.Sprintf(`{"id": "Cisco-IOS-XE-native:native/vlan/Cisco-IOS-XE-vlan:vlan-list=%d", "vlan_id": %[1]d}`, id)
	return resource{"iosxe_vlan", fmt.Sprint("v", id), attributes}
}

const vlan10, vlan20 = `{"id": 10}`, `{"id": 20}`

func acceptAll(f *fixture) {
	f.tracker.Accept(f.now, f.tracker.AllIDs(f.now), alerts.Acceptance{Author: "ops", Reason: "known"})
}

func undoAll(f *fixture) {
	var ids []string
	for _, acceptance := range f.manager.Target(router.Name).Acceptances {
		if acceptance.Author != "ops" || acceptance.Reason != "known" {
			f.t.Errorf("it is listed as %v", acceptance)
		}
		ids = append(ids, acceptance.Finding.Id)
	}
	must(f.tracker.Unaccept(f.now, ids, alerts.Acceptance{Author: "ops"}))
}

func TestTheBaseline(t *testing.T) {
	oneVLAN := step{native: bare + vlans(vlan10), intents: core(vlan(10))}
	const added, applied = "opened unmanaged > device", "resolved unmanaged > device assumed_apply"
	for name, steps := range map[string][]step{
		"what is there at first is no finding": {
			{native: bare + user(15) + vlans(vlan10, vlan20), intents: core(vlan(10))},
			{restart: true},
		},
		"a guarded area is watched without any intent": {
			{native: bare, do: func(f *fixture) {
				if status := f.status(); status.State != pb.StateUnchanged || status.Coverage.ComparedWith != pb.WithBaseline {
					f.t.Errorf("the target is %v", status)
				}
			}},
			{native: bare + user(15), want: events(added)},
			{restart: true},
			{native: bare, want: events("resolved unmanaged > device device_fixed")},
		},
		"anything else is a change, once": {
			{native: bare + `, "hostname": "a"`},
			{native: bare + `, "hostname": "b"`, want: events("change changed hostname a>b")},
			{restart: true},
			{native: bare + `, "hostname": "a"`, want: events("change changed hostname b>a")},
		},
		"both are found after a restart": {
			{native: bare + `, "hostname": "a"`},
			{restart: true, native: bare + `, "hostname": "b"` + user(15), want: events("change changed hostname a>b", added)},
		},
		"a flood of changes is reported with its latest values": {
			{native: bare + `, "hostname": "a"`},
			{native: bare + `, "hostname": "b"`, want: events("change changed hostname a>b")},
			{after: time.Nanosecond, native: bare + `, "hostname": "c"`},
			{after: time.Nanosecond, native: bare + `, "hostname": "d"`},
			{want: events("change changed hostname b>d")},
		},
		"an entry beside declared ones ends when intent declares it": {
			oneVLAN,
			{native: bare + vlans(vlan10, vlan20), want: events(added)},
			{after: 2 * settle, intents: core(vlan(10), vlan(20)), want: events("resolved unmanaged > device intent_changed")},
		},
		"an apply under a lock": {
			oneVLAN,
			{locked: true, native: bare + vlans(vlan10, vlan20)},
			{intents: core(vlan(10), vlan(20))},
		},
		"an apply without one": {
			oneVLAN,
			{native: bare + vlans(vlan10, vlan20), want: events(added)},
			{intents: core(vlan(10), vlan(20)), want: events(applied)},
		},
		"a destroy": {
			{native: bare + vlans(vlan10, vlan20), intents: core(vlan(10), vlan(20))},
			{locked: true, native: bare + vlans(vlan10)},
			{intents: core(vlan(10)), want: events("released")},
		},
		"a destroy that shows in the state first": {
			{native: bare + vlans(vlan10, vlan20), intents: core(vlan(10), vlan(20))},
			{intents: core(vlan(10)), want: events("released")},
			{native: bare + vlans(vlan10), want: events("change removed vlan-list[id=20] > apply")},
		},
		"an apply excuses no later change by hand": {
			oneVLAN,
			{native: bare + vlans(vlan10, vlan20), intents: core(vlan(10), vlan(20))},
			{native: bare + vlans(vlan10, `{"id": 20, "name": "mine"}`), want: events("opened unmanaged >mine device")},
		},
		"strict starts empty, and ends when it is turned off": {
			{native: bare + user(15) + vlans(vlan10), intents: core(vlan(10))},
			{
				restart: true, want: events("opened unmanaged > initial"),
				configure: func(f *fixture) {
					f.options.Strict, f.options.Target.Strict = "on", func(*pb.Finding) bool { return true }
				},
			},
			{restart: true},
			{
				restart: true, want: events("resolved unmanaged > initial ignored"),
				configure: func(f *fixture) { f.options.Strict, f.options.Target.Strict = "", nil },
			},
		},
		"turning it off ends its findings": {
			{native: bare},
			{native: bare + user(15), want: events(added)},
			{restart: true, configure: func(f *fixture) { f.options.Target.NoBaseline = true }, want: events("resolved unmanaged > device ignored")},
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, steps) })
	}
}

func TestAccepting(t *testing.T) {
	clause := func(operation string) string {
		return strings.Replace(onDevice("old", "1"), `[{"seq_no": 10`, `[{"seq_no": 5, "operation": "`+operation+`"}, {"seq_no": 10`, 1)
	}
	for name, steps := range map[string][]step{
		"it moves the baseline to that content only": {
			{native: bare},
			{native: bare + user(5), want: events("opened unmanaged > device")},
			{do: acceptAll, want: events("resolved unmanaged > device accepted")},
			{restart: true},
			{native: bare + user(15), want: events("opened unmanaged 5>15 device")},
		},
		"it does not cover content that nobody has seen": {
			{native: bare},
			{native: bare + user(5), want: events("opened unmanaged > device")},
			{locked: true, native: bare + user(15), do: acceptAll, want: events("resolved unmanaged > device accepted")},
			{want: events("opened unmanaged > device")},
		},
		"it is undone in the baseline, also after a restart": {
			{native: bare},
			{native: bare + user(5), want: events("opened unmanaged > device")},
			{do: acceptAll, want: events("resolved unmanaged > device accepted")},
			{restart: true, do: undoAll, want: events("unaccepted", "opened unmanaged > device")},
		},
		"a stale entry opens again when what is in it changes": {
			{native: clause("deny"), intents: core(routeMap("old", "1")), want: events("opened stale > initial")},
			{do: acceptAll, want: events("resolved stale > initial accepted")},
			{restart: true},
			{native: clause("permit"), want: events("opened stale > device")},
			{do: acceptAll, want: events("resolved stale > device accepted")},
			{do: undoAll, want: events("unaccepted", "opened stale > device")},
		},
		"an absorbed finding comes back as it was": {
			{native: onDevice("old", "1", "9"), intents: core(routeMap("old", "1")), want: events("opened stale >9 initial")},
			{intents: core(routeMap("old", "1", "9")), want: events("updated stale >9 initial absorbed")},
			{do: acceptAll, want: events("resolved stale >9 initial absorbed accepted")},
			{restart: true, do: undoAll, want: events("unaccepted", "opened stale >9 initial absorbed")},
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, steps) })
	}
}

func TestAFloodShutsOutNoNews(t *testing.T) {
	entries := func(count int) (numbers []string) {
		for i := range count {
			numbers = append(numbers, fmt.Sprint(101+i))
		}
		return append(numbers, "1")
	}
	opened := func(number int) string { return fmt.Sprintf("opened stale >%d device", number) }
	isOpen := func(count int) func(*fixture) {
		return func(f *fixture) {
			if got := len(f.manager.Findings()); got != count {
				f.t.Errorf("%d findings are open, want %d", got, count)
			}
		}
	}
	// Which entries of a flood open is up to their ids, so these steps check counts.
	flood := step{native: onDevice("old", entries(8)...), anyEvents: true, do: isOpen(maxFindings)}
	steps := []step{
		{native: onDevice("old", "1"), intents: core(routeMap("old", "1"))},
		flood,
		{restart: true},
		{native: onDevice("old", entries(9)...), want: events(opened(109))},
		{restart: true, native: onDevice("old", entries(9)...) + user(15), want: events("opened unmanaged > device")},
	}
	// However many follow, each is reported, and the number that are open stays bounded.
	for count := 10; count < 40; count++ {
		steps = append(steps, step{native: onDevice("old", entries(count)...) + user(15), anyEvents: true, do: func(f *fixture) {
			findings := f.manager.Findings()
			isLatest := func(finding *pb.Finding) bool { return finding.Actual == fmt.Sprint(100+count) }
			isCritical := func(finding *pb.Finding) bool { return finding.Severity == pb.SeverityCritical }
			if len(findings) > 2*maxFindings+10 || !slices.ContainsFunc(findings, isLatest) || !slices.ContainsFunc(findings, isCritical) {
				f.t.Fatalf("after %d entries, these are open: %v", count, findings)
			}
		}})
	}
	play(t, steps)
}
