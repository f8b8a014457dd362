package daemon_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/netdrift/netdrift/internal/daemon"
	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	openedStale   = "opened r1 stale >65009 device open"
	resolvedStale = "resolved r1 stale >65009 device open device_fixed"
)

func (l *lab) startWithAFinding(settings string) {
	l.t.Helper()
	l.start(oneIntent + noConfirms + settings)
	l.addBGP("65009")
	l.expect(openedStale)
}

func TestAnUnknownDeviceChangesNoFinding(t *testing.T) {
	for cause, quirks := range map[string]*sim.Quirks{
		"refused": nil, "access denied": {RefuseLogin: true}, "native/version": {AnswerNothing: true}, "locked": {Busy: true},
	} {
		t.Run(cause, func(t *testing.T) {
			l := newLab(t, sim.Quirks{OnChange: sim.OnChangeSilent})
			l.startWithAFinding("interval: 200ms\n")
			if quirks == nil {
				l.r1.Stop()
			} else {
				quirks.OnChange = sim.OnChangeSilent
				l.r1.SetQuirks(*quirks)
			}
			l.await(pb.TypeTargetUnknown, "read_failed")
			testenv.Eventually(t, "the cause shows", func() bool { return strings.Contains(l.daemon.Targets()[0].Error, cause) })
			l.metric(`netdrift_target_up{target="r1"} 0`)
			l.removeBGP("65009")
			l.expectNothing()
			l.metric(`netdrift_findings{cause="device",kind="stale",platform="iosxe",severity="warning",status="open",target="r1"} 1`)

			l.r1.SetQuirks(sim.Quirks{})
			l.ok(l.r1.Restart())
			l.ok(l.daemon.Reload(t.Context())) // A reload ends the pause after a refused login.
			l.expect(resolvedStale)
			l.await(pb.TypeTargetUp, "")
		})
	}
}

func TestAnUnreadableStateChangesNoFinding(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.startWithAFinding("")
	good := testdata("before.tfstate")
	for _, fault := range []struct {
		reason string
		make   func()
	}{
		{"truncated", func() { l.write("core.tfstate", good[:900]) }},
		{"empty", func() { l.write("core.tfstate", "") }},
		{"absent", func() { l.ok(os.Remove(l.path("core.tfstate"))) }},
	} {
		fault.make()
		l.await(pb.TypeIntentUnknown, fault.reason+" ")
		l.metric(`netdrift_intent_up{intent="core"} 0`)
		l.expectNothing()
	}

	// The last good intent is in force, after a restart too.
	l.stop()
	l.boot()
	l.expectNothing()
	l.describe("r1", "new")
	l.expect("opened r1 changed Entry 10>new device open")
	l.write("core.tfstate", good)
	l.metric(`netdrift_intent_up{intent="core"} 1`)
	l.expectNothing()
}

func TestAStateThatDropsOutOfAGlob(t *testing.T) {
	const glob = noConfirms + "intents: [{name: core, source: '*.tfstate', target: r1, rename: {router8001: r1}"
	start := func(t *testing.T) *lab {
		l := newLab(t, sim.Quirks{})
		l.state("other.tfstate")
		l.start(glob + "}]\n")
		l.addBGP("65009")
		l.expect(openedStale)
		return l
	}
	t.Run("stays in force until it is excluded", func(t *testing.T) {
		l := start(t)
		l.ok(os.Remove(l.path("core.tfstate")))
		l.await(pb.TypeIntentUnknown, "core.tfstate: not found: it was there before")
		l.stop()
		l.boot()
		l.describe("r1", "new")
		l.expect("opened r1 changed Entry 10>new device open")
		l.metric(`netdrift_intent_up{intent="core"} 0`)
		if ups := l.heard(pb.TypeIntentUp); len(ups) > 0 {
			t.Errorf("the restart has mended nothing: %v", ups)
		}
		l.configure(glob + ", exclude: [core.tfstate]}]\n")
		l.expect("resolved r1 stale >65009 device open released", "resolved r1 changed Entry 10>new device open released")
		l.metric(`netdrift_intent_up{intent="core"} 1`)
	})
	t.Run("is not missed if it was renamed, as the temporary file of a write is", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.start(glob + "}]\n")
		l.write("temporary.tfstate", testdata("before.tfstate"))
		l.metric(`netdrift_resources{coverage="checked",target="r1"} 2`)
		l.ok(os.Rename(l.path("temporary.tfstate"), l.path("core.tfstate")))
		l.metric(`netdrift_resources{coverage="checked",target="r1"} 1`)
		l.addBGP("65009")
		l.expect(openedStale)
		l.metric(`netdrift_intent_up{intent="core"} 1`)
	})
	t.Run("is missed after it went while the daemon was down", func(t *testing.T) {
		l := start(t)
		l.stop()
		l.ok(os.Rename(l.path("core.tfstate"), l.path("away")))
		l.boot()
		l.await(pb.TypeIntentUnknown, "it was there before")
		l.ok(os.Rename(l.path("away"), l.path("core.tfstate")))
		l.await(pb.TypeIntentUp, "")
		l.expectNothing()
	})
	t.Run("may go once it is empty, also while its target is down", func(t *testing.T) {
		l := start(t)
		l.r1.Stop()
		l.metric(`netdrift_target_up{target="r1"} 0`)
		l.state("core.tfstate")
		l.metric(fmt.Sprint(`netdrift_intent_serial{intent="core"} `, l.serial))
		l.catchUp()
		l.ok(os.Remove(l.path("core.tfstate")))
		l.metric(fmt.Sprint(`netdrift_intent_serial{intent="core"} `, l.serial-1))
		l.ok(l.r1.Restart())
		l.expect("resolved r1 stale >65009 device open released")
		l.metric(`netdrift_intent_up{intent="core"} 1`)
	})
}

func TestARestartAnnouncesOnlyWhatChanged(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.startWithAFinding("")
	l.describe("r1", "new")
	l.expect("opened r1 changed Entry 10>new device open")
	l.stop()
	l.removeBGP("65009")
	l.addBGP("65010")
	l.boot()
	l.expect(resolvedStale, "opened r1 stale >65010 device open")
	l.expectNothing()
}

func TestEventsWaitForAnExternalBroker(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	options := &server.Options{Host: "127.0.0.1", Port: -1, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, NoLog: true}
	run := func() *server.Server {
		s := must(server.NewServer(options.Clone()))
		s.Start()
		testenv.Eventually(t, "the broker is up", func() bool { return s.ReadyForConnections(time.Second) })
		options.Port = s.Addr().(*net.TCPAddr).Port
		t.Cleanup(func() { l.stop(); s.Shutdown(); s.WaitForShutdown() })
		return s
	}
	broker := run()
	l.nats = "{url: '" + broker.ClientURL() + "'}"
	l.start(oneIntent + noConfirms)
	l.metric("netdrift_nats_up 1")
	broker.Shutdown()
	broker.WaitForShutdown()

	l.addBGP("65009")
	l.metric(`netdrift_findings{cause="device",kind="stale",platform="iosxe",severity="warning",status="open",target="r1"} 1`)
	l.metric("netdrift_nats_up 0")
	l.stop()
	l.removeBGP("65009")
	l.boot()
	l.catchUp()

	l.subscribe(run().ClientURL())
	l.expect(openedStale)
	l.expect(resolvedStale)
	l.expectNothing()
}

func TestADamagedStoreIsRebuiltFromTheDevices(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.startWithAFinding("")
	l.stop()
	l.ok(filepath.WalkDir(l.path("data/store"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.WriteFile(path, bytes.Repeat([]byte{0xA5}, len(must(os.ReadFile(path)))), 0o600)
	}))
	l.boot()
	l.expect("opened r1 stale >65009 initial open")
	l.metric("netdrift_store_up 1")
	if added := l.heard(pb.TypeTargetAdded); len(added) != 2 {
		t.Errorf("subscribers were told %d times to start afresh, want 2", len(added))
	}
}

func TestStateDirIsPrivateAndHoldsNoSecret(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.ok(l.r1.Merge("/native", `{"username": [{"name": "ops", "privilege": 1, "secret": {"encryption": "0", "secret": "CANARY-device"}}]}`))
	l.write("core.tfstate", `{"version":4,"serial":1,"lineage":"x","resources":[{"mode":"managed","type":"iosxe_username","name":"ops",
		"provider":"provider[\"example.com/ciscodevnet/iosxe\"]",
		"instances":[{"attributes":{"id":"Cisco-IOS-XE-native:native/username=ops","name":"ops","privilege":15,"secret":"CANARY-state"}}]}]}`)
	l.start(oneIntent + noConfirms)
	l.expect("opened r1 changed 15>1 initial open")
	if _, err := daemon.Start(daemon.Options{ConfigPath: l.path("netdrift.yaml")}); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a second daemon on one state_dir: %v", err)
	}
	l.stop()
	l.ok(filepath.WalkDir(l.path("data"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if mode := must(entry.Info()).Mode(); mode.Perm()&0o077 != 0 {
			t.Errorf("%s has mode %s", path, mode)
		}
		if !entry.IsDir() && bytes.Contains(must(os.ReadFile(path)), []byte("CANARY")) {
			t.Errorf("%s holds a secret", path)
		}
		return nil
	}))
}

func TestSubscribersCannotForgeDrift(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.start(oneIntent)
	refusals := make(chan error, 8)
	conn := must(nats.Connect(l.daemon.NATSURL(), nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { refusals <- err })))
	defer conn.Close()
	for _, subject := range []string{
		"netdrift.drift.opened.iosxe.r1", "netdrift.remediation.fixed.iosxe.r1", "$KV.NETDRIFT_REMEDIATION.remediator.hour",
		"$JS.API.STREAM.PURGE.NETDRIFT", "$JS.API.STREAM.CREATE.COPY",
	} {
		l.ok(conn.Publish(subject, []byte("{}")))
		if err := <-refusals; !strings.Contains(err.Error(), subject) {
			t.Errorf("%s: %v", subject, err)
		}
	}
	if _, err := must(jetstream.New(conn)).KeyValue(t.Context(), "NETDRIFT_STATE"); err == nil {
		t.Error("the daemon's store is within a subscriber's reach")
	}
}
