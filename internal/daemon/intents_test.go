package daemon_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const planIntent = "intents: [{name: core, source: plan.json, target: r1}]\n"

// plan writes one that takes the resource from before to after. Nil is absent.
func (l *lab) plan(before, after *routeMap) {
	action, values := "update", [2]any{}
	for i, r := range []*routeMap{before, after} {
		if r == nil {
			action = [...]string{"create", "delete"}[i]
		} else {
			values[i] = r.attributes()
		}
	}
	change := ""
	if before != nil || after != nil {
		change = fmt.Sprintf(`{"address":"iosxe_route_map.github","mode":"managed","type":"iosxe_route_map","name":"github",
			"provider_name":"example.com/ciscodevnet/iosxe","change":{"actions":[%q],"before":%s,"after":%s}}`,
			action, must(json.Marshal(values[0])), must(json.Marshal(values[1])))
	}
	l.write("plan.json", `{"format_version":"1.2","planned_values":{},"resource_changes":[`+change+`]}`)
}

func TestOldDriftIsNoApplyWhenItsStateFirstReachesTheTarget(t *testing.T) {
	t.Run("by a corrected route", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.addBGP("65009")
		l.start(noConfirms + "intents: [{name: core, source: core.tfstate}]\n")
		l.configure(noConfirms + oneIntent)
		l.expect("opened r1 stale >65009 initial open")
	})
	t.Run("in a glob", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.addBGP("65009")
		l.state("other.tfstate")
		l.ok(os.Truncate(l.path("core.tfstate"), 900))
		l.configure(noConfirms + "intents: [{name: core, source: '*.tfstate', target: r1}]\n")
		l.boot()
		testenv.Eventually(t, "r1 is read", func() bool { return l.daemon.Targets()[0].LastRead != nil })
		if r1 := l.daemon.Targets()[0]; r1.Error == "" {
			t.Errorf("r1 is %s, though its state cannot be read", r1.State)
		}
		l.state("core.tfstate", github("Entry 10", "65001"))
		l.expect("opened r1 stale >65009 initial open")
	})
}

func TestAPlanCannotSayThatNoApplyRuns(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.plan(nil, new(github("Entry 10", "65001")))
	l.start(planIntent + noConfirms)
	l.describe("r1", "new")
	id := l.expect("opened r1 changed Entry 10>new device open").Finding.Id
	if verdict := must(l.verify("r1", id)); verdict.Lock != pb.LockUnknown {
		t.Errorf("its state's lock is elsewhere, yet the lock is %s", verdict.Lock)
	}
}

// resource writes a state that has one.
func (l *lab) resource(resourceType, attributes string) {
	l.blocks("core.tfstate", block(resourceType, "one", attributes))
}

func TestAWithdrawalKeepsItsRootRead(t *testing.T) {
	const subscription = "/mdt-config-data/mdt-subscription[subscription-id=1]"
	l := newLab(t, sim.Quirks{})
	l.ok(l.r1.Merge(subscription, `{"base": {"stream": "yang-push"}}`))
	l.resource("iosxe_restconf", `{"path":"Cisco-IOS-XE-mdt-cfg:mdt-config-data/mdt-subscription=1","delete":true,"attributes":{"subscription-id":"1"}}`)
	l.start(oneIntent + noConfirms)
	l.resource("iosxe_restconf", `{"path":"Cisco-IOS-XE-native:native/route-map=GITHUB","delete":true,"attributes":{"name":"GITHUB"}}`)
	l.expect("opened r1 stale > apply open")
	l.expectNothing()
	l.stop()
	l.boot()
	l.expectNothing()
	l.ok(l.r1.Delete(subscription))
	l.catchUp()
	l.expect("resolved r1 stale > apply open device_fixed")
}

// The second state has never named the router, and its next poll is an hour away.
func TestStaleAsksEveryIntentFirst(t *testing.T) {
	const intents = noConfirms + `intents:
- {name: core, source: core.tfstate, rename: {router8001: r1}}
- {name: other, command: [cat, other.tfstate], target: r1, interval: 1h}
`
	testenv.Program(t, "cat")
	t.Run("one that has come to declare the entry", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.state("other.tfstate")
		l.start(intents)
		l.state("other.tfstate", github("Entry 10", "65009"))
		l.addBGP("65009")
		l.metric(`netdrift_resources{coverage="checked",target="r1"} 2`)
		l.expectNothing()
	})
	t.Run("one that cannot be read", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.state("other.tfstate")
		l.start(intents)
		l.addBGP("65008")
		id := l.expect("opened r1 stale >65008 device open").Finding.Id
		l.write("other.tfstate", "{")
		if verdict, err := l.verify("r1", id); err == nil {
			t.Errorf("it was verified: %v", verdict)
		}
		l.addBGP("65009")
		l.metric(`netdrift_target_up{target="r1"} 0`)
		l.expectNothing()
	})
}
