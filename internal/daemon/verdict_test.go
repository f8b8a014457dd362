package daemon_test

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/config"
	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestCheckAndTheDaemonReachOneVerdict(t *testing.T) {
	const twoIntents = "intents: [{name: core, source: core.tfstate, target: r1, rename: {router8001: r1}}, {name: other, source: other.tfstate, target: r1}]\n"
	loseOther := func(l *lab) { l.ok(os.Remove(l.path("other.tfstate"))) }
	for name, c := range map[string]struct {
		arrange              func(*lab)
		state, reason, error string
		kinds                []string
	}{
		"all as declared": {arrange: func(*lab) {}, state: pb.StateInSync},
		"drift":           {arrange: func(l *lab) { l.addBGP("9") }, state: pb.StateDrifted, kinds: []string{"stale"}},
		"the device cannot be read": {
			arrange: func(l *lab) { l.r1.SetQuirks(sim.Quirks{AnswerNothing: true}) },
			state:   pb.StateUnknown, reason: pb.ReasonReadFailed, error: "native/version",
		},
		"no intent declares anything": {
			arrange: func(l *lab) { l.state("core.tfstate") },
			state:   pb.StateUnknown, reason: pb.ReasonNothingCompared, error: "no intent declares anything",
		},
		"no resource is supported": {
			arrange: func(l *lab) { l.resource("iosxe_future_thing", `{"id":"x"}`) },
			state:   pb.StateUnknown, reason: pb.ReasonNothingCompared, error: "none of its resources is supported",
		},
		"every resource is an action": {
			arrange: func(l *lab) { l.resource("iosxe_save_config", `{}`) },
			state:   pb.StateUnknown, reason: pb.ReasonNothingCompared, error: "actions",
		},
		"its only intent has never been read": {
			arrange: func(l *lab) { l.write("core.tfstate", "") },
			state:   pb.StateUnknown, reason: pb.ReasonIntentUnreadable, error: "the intent core cannot be read",
		},
		"an intent that has never been read holds back stale": {
			arrange: func(l *lab) { loseOther(l); l.addBGP("9") },
			state:   pb.StateUnknown, reason: pb.ReasonIntentUnreadable, error: "the intent other cannot be read",
		},
		"it holds back nothing else": {
			arrange: func(l *lab) { loseOther(l); l.addBGP("9"); l.describe("r1", "new") },
			state:   pb.StateDrifted, reason: pb.ReasonIntentUnreadable, error: "the intent other cannot be read", kinds: []string{"changed"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, sim.Quirks{})
			l.state("other.tfstate")
			c.arrange(l)
			l.configure(twoIntents + noConfirms + "defaults: {baseline: false}\n") // Check would need a snapshot for one.
			agrees := func(target *pb.Target, findings []*pb.Finding) bool {
				return target.State == c.state && target.Reason == c.reason && regexp.MustCompile(c.error).MatchString(target.Error) &&
					slices.EqualFunc(findings, c.kinds, func(f *pb.Finding, kind string) bool { return f.Kind == kind })
			}

			fleet := must(check.Load(t.Context(), must(config.Load(l.path("netdrift.yaml")))))
			if report := must(fleet.Check(t.Context(), check.Options{Targets: []string{"r1"}})); !agrees(report.Targets[0], report.Findings) {
				t.Errorf("check says %v", report)
			}
			l.boot()
			daemonAgrees := func() bool { return agrees(l.daemon.Targets()[0], l.daemon.Findings()) }
			testenv.Eventually(t, "the daemon agrees", daemonAgrees)
			l.catchUp()
			if !daemonAgrees() {
				t.Errorf("the daemon has gone on to say %v", l.daemon.Targets())
			}
		})
	}
}

func TestATargetSaysSinceWhenItsIntentCannotBeRead(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.start(oneIntent)
	l.write("core.tfstate", "{")
	l.metric(`netdrift_target_up{target="r1"} 0`)
	if r1 := l.daemon.Targets()[0]; !regexp.MustCompile(`^the intent core cannot be read since 2\d{3}-`).MatchString(r1.Error) {
		t.Errorf("r1 is %s: %s", r1.State, r1.Error)
	}
	if core := l.daemon.Intents()[0]; core.UnreadableSince == nil {
		t.Errorf("the intent is %v", core)
	}
	l.write("core.tfstate", testdata("before.tfstate"))
	l.metric(`netdrift_target_up{target="r1"} 1`)
}
