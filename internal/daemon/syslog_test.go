package daemon_test

import (
	"io"
	"net"
	"regexp"
	"testing"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
)

func TestSyslogTriggersAReadAndNamesTheAuthor(t *testing.T) {
	l := newLab(t, sim.Quirks{OnChange: sim.OnChangeSilent})
	l.start(oneIntent + noConfirms + "interval: 1h\nsyslog: {listen: '127.0.0.1:0'}\n")
	l.addBGP("65009")

	conn := must(new(net.Dialer).DialContext(t.Context(), "tcp", l.daemon.SyslogAddr()))
	defer conn.Close()
	must(io.WriteString(conn, "<189>7: *Jan  8 19:46:03.295: %PARSER-5-CFGLOG_LOGGEDCMD: User:alice  logged command:key CANARY-typed\n"))
	if got := l.expect(openedStale).GetFinding().GetChangedBy(); got != "alice" {
		t.Errorf("the author is %q", got)
	}
	l.metric(`netdrift_syslog_messages_total{result="change"} 1`)
	for _, counter := range []string{"requests", "received_bytes", "reads", "read_seconds"} {
		if !regexp.MustCompile(`netdrift_target_` + counter + `_total{target="r1"} [\d.]*[1-9]`).MatchString(l.metrics()) {
			t.Errorf("%s has not risen", counter)
		}
	}
}

func TestUnsavedConfigurationIsAStateOfTheTarget(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.start(oneIntent + noConfirms + "interval: 50ms\n")
	l.metric(`netdrift_target_unsaved{target="r1"} 0`)
	l.addBGP("65009")
	l.metric(`netdrift_target_unsaved{target="r1"} 1`)
	if !l.daemon.Targets()[0].GetUnsaved() {
		t.Error("the API does not tell")
	}
	l.r1.Save()
	l.metric(`netdrift_target_unsaved{target="r1"} 0`)
}
