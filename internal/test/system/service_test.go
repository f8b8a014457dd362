//go:build linux

package system

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestAfterAKillOnlyNewsIsAnnounced(t *testing.T) {
	l := newLab(t, 3)
	d := l.startAlone()
	l.driftEverywhere()

	d.kill()
	l.routers[0].describe(0, "first")
	l.routers[1].describe(1, "more")
	d.start()
	l.expect("resolved r0 changed first>drift device open device_fixed", "opened r1 changed first>more device open")
	l.expectNothing()
	l.awaitAgreement()
	d.stop()
}

func TestEventsWaitForABrokerWithALoginAndTLS(t *testing.T) {
	l := newLab(t, 1)
	issuer := httptest.NewTLSServer(nil) // for its certificate, which names example.com
	issuer.Close()
	key := must(x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey))
	certFile := write(t, l.path("cert.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw})))
	keyFile := write(t, l.path("key.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	l.startBrokers(1, fmt.Sprintf("tls {cert_file: %q, key_file: %q, timeout: 10}\nauthorization {user: %s, password: %q, timeout: 10}", certFile, keyFile, username, password))
	l.natsLogin = "username: " + username + ", password_file: nats.password, tls: {ca_file: cert.pem, server_name: example.com}"

	write(t, l.path("nats.password"), "CANARY-wrong")
	d := l.startAlone(nats.UserInfo(username, password), nats.Secure(&tls.Config{ServerName: "example.com"}), nats.RootCAs(certFile))
	d.awaitLog("uthorization")
	d.awaitMetric("netdrift_nats_up", 0)
	write(t, l.path("nats.password"), password)
	l.driftEverywhere()

	r, b := l.routers[0], l.brokers[0]
	d.awaitMetric("netdrift_events_pending", 0)
	b.kill()
	d.awaitMetric("netdrift_nats_up", 0)
	r.describe(0, "first")
	d.awaitMetric("netdrift_events_pending", 1)
	r.describe(1, "more")
	d.awaitMetric("netdrift_events_pending", 2)
	d.stop()
	r.describe(1, "first")
	d.start()
	d.awaitMetric("netdrift_events_pending", 3)

	b.start()
	l.expect("resolved r0 changed first>drift device open device_fixed",
		"opened r0 changed first>more device open", "resolved r0 changed first>more device open device_fixed")
	d.awaitMetric("netdrift_nats_up", 1)
}

func TestADeviceThatHangsIsUnknown(t *testing.T) {
	l := newLab(t, 3)
	l.settings += "defaults: {timeout: 3s}\n"
	d := l.startAlone()
	l.driftEverywhere()

	for _, r := range l.routers {
		r.SetQuirks(sim.Quirks{Hang: true, OnChange: sim.OnChangeSilent})
	}
	for _, r := range l.routers {
		d.awaitMetric(targetUp(r.name), 0)
		r.describe(0, "first")
	}
	if event := l.awaitEvent(pb.TypeTargetUnknown, "read_failed"); !strings.Contains(event.Message, "no whole answer in 3s") {
		t.Errorf("the cause is %q", event.Message)
	}
	l.expectNothing()
	d.stop() // in the middle of reads

	d.start()
	for _, r := range l.routers {
		r.SetQuirks(r.quirks)
	}
	l.expect(forEach(l.routers, "resolved %s changed first>drift device open device_fixed")...)
}

func TestABadConfigEndsTheProcessAtOnce(t *testing.T) {
	l := newLab(t, 1)
	l.settings = "intervall: 2s\n"
	d := l.newDaemon(false)
	d.start()
	<-d.ended
	status := d.cmd.ProcessState.ExitCode()
	d.cmd = nil
	if status != 1 || !strings.Contains(d.log(), `daemon0.yaml:5: unknown key "intervall"; did you mean "interval"?`) {
		t.Errorf("exit status %d", status)
	}
}

func TestSystemdIsNotified(t *testing.T) {
	l := newLab(t, 1)
	name := fmt.Sprint("@netdrift-test-", os.Getpid())
	socket := must(net.ListenPacket("unixgram", name))
	defer socket.Close()
	const ping = "WATCHDOG=1"
	hear := func(pattern string) {
		t.Helper()
		check(t, socket.SetReadDeadline(time.Now().Add(time.Minute)))
		for buffer := make([]byte, 1000); ; {
			n, _, err := socket.ReadFrom(buffer)
			check(t, err)
			if got := string(buffer[:n]); regexp.MustCompile("^" + pattern + "$").MatchString(got) {
				return
			} else if got != ping {
				t.Fatalf("got %q, want %q", got, pattern)
			}
		}
	}

	// Neither a device nor a broker that is away may hold up the start, or get the service killed.
	l.routers[0].Stop()
	l.startBrokers(1, "")
	l.brokers[0].kill()
	d := l.newDaemon(false)
	d.env = []string{"NOTIFY_SOCKET=" + name, "WATCHDOG_USEC=600000"}
	d.start()
	hear("READY=1")
	if _, listed := d.metrics()[targetUp("r0")]; !listed {
		t.Error("it was ready before its metrics were")
	}
	hear(ping)
	hear(ping)

	for _, settings := range []string{"no: such key\n", "interval: 5s\n"} {
		l.settings = settings
		d.configure(l.routers)
		d.signal(syscall.SIGHUP)
		hear("RELOADING=1\nMONOTONIC_USEC=[1-9][0-9]+\n?")
		hear("READY=1")
	}
	d.awaitLog("the config was not reloaded")
	d.awaitMetric("netdrift_config_last_reload_successful", 1)
	d.stop()
	hear("STOPPING=1")
}
