package syslog

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

func TestParseChange(t *testing.T) {
	const nobody, noChange = "", "no change"
	for text, want := range map[string]string{
		"%SYS-5-CONFIG_I: Configured from console by alice on vty0 (192.0.2.7)":                                                    "alice",
		`%SYS-SW1-5-CONFIG_I: Configured from console by CORP\j.doe on console`:                                                    `CORP\j.doe`,
		"%SYS-5-CONFIG_I: Configured from console by console":                                                                      nobody,
		"%SYS-5-CONFIG_I: Configured from console by vty0 (192.0.2.7)":                                                             nobody,
		"%SYS-5-CONFIG_I: Configured from console by ali":                                                                          nobody,
		"%SYS-5-CONFIG_I: Configured from console by <b>x</b> on vty0":                                                             nobody,
		"%SYS-5-CONFIG_I: Configured from ftp://robot:CANARY@files.example/r1.cfg by vty0":                                         nobody,
		"%DMI-5-CONFIG_I: Switch 1 R0/0: dmiauthd: Configured from NETCONF/RESTCONF by tf, transaction-id 63":                      "tf",
		"%SYS-5-CONFIG_P: Configured programmatically by process iosp_dmiauthd_conn_100023_vty_100001 from console as tf on vty63": "tf",
		"%SYS-5-CONFIG_P: Configured programmatically by process PnP Agent Discovery from console as vty0":                         nobody,
		"%PARSER-5-CFGLOG_LOGGEDCMD: User:alice  logged command:username x secret CANARY":                                          "alice",
		"%PARSER-5-CFGLOG_LOGGEDCMD: User:console  logged command:description by CANARY on vty0":                                   nobody,
		"%PARSER-5-CFGLOG_LOGGEDCMD: User:alice  logged command:!exec: enable":                                                     noChange,
		"%LINK-3-UPDOWN: Interface Loopback0, changed state to up":                                                                 noChange,
		"%SEC_LOGIN-4-LOGIN_FAILED: Login failed [user: %SYS-5-CONFIG_I: Configured from console by bob on vty0]":                  noChange,
		"": noChange,
	} {
		got, changed := parseChange("<189>237: *Jan  8 19:46:03.295: " + text)
		if !changed {
			got = noChange
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func configOf(relays ...string) *config.Config {
	at := func(name, address string, sources ...string) config.Target {
		return config.Target{Name: name, GNMI: &config.GNMI{Address: address}, SyslogSources: sources}
	}
	c := &config.Config{Syslog: config.Syslog{Relays: relays}}
	c.Targets = []config.Target{
		at("r1", "192.0.2.1:9339", "198.51.100.1"), at("R2", "[2001:db8::2]:9339"), at("r3", "r3.example.net:9339"),
		at("lab1", "192.0.2.9:1"), at("lab2", "192.0.2.9:2"),
	}
	return c
}

func change(user string) string {
	return "%SYS-5-CONFIG_I: Configured from console by " + user + " on vty0 (192.0.2.7)"
}

func TestSendersAreMappedToTargets(t *testing.T) {
	const relay, plain = "192.0.2.50", "<189>237: *Jan  8 19:46:03.295: "
	s := newSenders(configOf(relay), map[string][]netip.Addr{"r3.example.net": {netip.MustParseAddr("192.0.2.3")}})
	for _, c := range []struct{ sender, header, want string }{
		{"192.0.2.1", plain, "r1"},
		{"198.51.100.1", plain, "r1"},
		{"2001:db8::2", plain, "R2"},
		{"192.0.2.3", plain, "r3"},
		{"192.0.2.1", "<189>Jan  8 19:46:03 r3 ", "r1"},
		{"192.0.2.99", "<189>Jan  8 19:46:03 r3 ", ""},
		{relay, plain, ""},
		{relay, "<189>Jan  8 19:46:03 r2.example.net 237: *Jan  8 19:46:03.295: ", "R2"},
		{relay, "<189>2026-01-08T19:46:03+00:00 198.51.100.1 237: ", "r1"},
		{relay, "<189>1 2026-01-08T19:46:03Z r3.example.net 237 - - - ", "r3"},
		{"192.0.2.9", plain, ""},
		{"192.0.2.9", "<189>237: lab2: *Jan  8 19:46:03.295: ", "lab2"},
		{"192.0.2.9", "<189>237: 000485: lab1: *Jan  8 19:46:03.295: ", "lab1"},
		{"192.0.2.9", "<189>237: r1: *Jan  8 19:46:03.295: ", ""},
	} {
		if got := s.targetOf(netip.MustParseAddr(c.sender), c.header+change("alice")); got != c.want {
			t.Errorf("%s from %s: got %q, want %q", c.header, c.sender, got, c.want)
		}
	}
}

// collector notes what it is told.
type collector struct {
	mu      sync.Mutex
	authors []string
	reads   []time.Time
}

func (c *collector) NoteAuthor(author string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.authors = append(c.authors, author)
}

func (c *collector) Refresh() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reads = append(c.reads, time.Now())
}

func (c *collector) receiver(settings *config.Config) *Receiver {
	return NewReceiver(settings, func(string) Target { return c }, slog.New(slog.DiscardHandler))
}

func TestAFloodGivesOneReadInFiveSecondsAndTheLastIsNotLost(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		c, start := &collector{}, time.Now()
		r := c.receiver(configOf())
		for range 700 {
			r.receive(netip.MustParseAddr("192.0.2.1"), change("alice"))
			time.Sleep(10 * time.Millisecond)
		}
		time.Sleep(53 * time.Second)
		r.receive(netip.MustParseAddr("192.0.2.1"), change("bob"))
		time.Sleep(time.Minute)

		c.mu.Lock()
		defer c.mu.Unlock()
		var seconds []float64
		for _, at := range c.reads {
			seconds = append(seconds, at.Sub(start).Seconds())
		}
		if want := []float64{0, 5, 10, 15, 60, 65}; !slices.Equal(seconds, want) || len(c.authors) != 701 {
			t.Errorf("reads at %v with %d authors, want %v", seconds, len(c.authors), want)
		}
	})
}

func TestEachFramingIsRead(t *testing.T) {
	listener, err := Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	c, settings := &collector{}, &config.Config{}
	r := c.receiver(settings)
	settings = &config.Config{}
	settings.Targets = []config.Target{{Name: "r1", NETCONF: &config.NETCONF{Address: "127.0.0.1:830"}}}
	r.Apply(settings)
	ctx, stop := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { listener.Serve(ctx, r) })
	defer serving.Wait()
	defer stop()

	message := func(user string) string { return "<189>1: " + change(user) }
	counted := func(user string) string { return fmt.Sprint(len(message(user)), " ", message(user)) }
	for _, sent := range []struct{ network, text, want string }{
		{"udp", message("a"), "a"},
		{"tcp", message("b") + "\r\n" + message("c") + "\n", "b c"},
		{"tcp", counted("d") + counted("e") + "\n", "d e"},
		{"tcp", "<189>" + strings.Repeat("x", 20*maxMessage) + message("f") + "\x00", "f"},
		{"tcp", message("g") + message("h"), "g h"}, // The connection stays open.
	} {
		conn, err := new(net.Dialer).DialContext(ctx, sent.network, listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		_, _ = io.WriteString(conn, sent.text)
		testenv.Eventually(t, "it hears of "+sent.want, func() bool {
			c.mu.Lock()
			defer c.mu.Unlock()
			return strings.HasSuffix(strings.Join(c.authors, " "), sent.want)
		})
	}
}
