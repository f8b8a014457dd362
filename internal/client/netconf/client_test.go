package netconf

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var native = []xml.Name{{Space: "http://cisco.com/ns/yang/Cisco-IOS-XE-native", Local: "native"}}

func hello(capabilities ...string) string {
	return `<hello xmlns="` + BaseNamespace + `"><capabilities><capability>` + strings.Join(capabilities, "</capability><capability>") +
		`</capability></capabilities><session-id>1</session-id></hello>]]>]]>`
}

const (
	base10     = "urn:ietf:params:netconf:base:1.0"
	base11     = "urn:ietf:params:netconf:base:1.1"
	interleave = "urn:ietf:params:netconf:capability:interleave:1.0"
	config     = `<data><native xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-native"><version>17.9</version></native></data>`
)

func reply(id, body string) string {
	return `<rpc-reply xmlns="` + BaseNamespace + `" message-id="` + id + `">` + body + `</rpc-reply>`
}

func refusal(severity, tag, message string) string {
	return "<rpc-error><error-tag>" + tag + "</error-tag><error-severity>" + severity + "</error-severity><error-message>" + message + "</error-message></rpc-error>"
}

// answer gives the bytes that a scripted server sends for the request with an id.
type answer func(id string) string

func says(body string) answer { return func(id string) string { return inChunks(reply(id, body), 50) } }

// scripted connects to a server that answers each request in turn, and then hangs up.
func scripted(t *testing.T, greeting string, answers ...answer) (*Client, error) {
	near, far := net.Pipe()
	go func() {
		defer far.Close()
		requests := NewFramer(far, nil, 1<<20)
		_, _ = io.WriteString(far, greeting)
		if !strings.HasSuffix(greeting, endOfMessage) {
			return
		}
		_, _ = requests.ReadMessage()
		requests.Chunked = strings.Contains(greeting, base11)
		for _, answer := range answers {
			request, err := requests.ReadMessage()
			if err != nil {
				return
			}
			sent, _ := openEnvelope(request)
			_, _ = io.WriteString(far, answer(sent.id))
		}
	}()
	c, err := exchangeHellos(t.Context(), newTransport(near, near, near, 1<<20))
	if err == nil {
		t.Cleanup(func() { _ = c.Close() })
	}
	return c, err
}

func mustScript(t *testing.T, greeting string, answers ...answer) *Client {
	t.Helper()
	c, err := scripted(t, greeting, answers...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestReplyCutAtAnyByte(t *testing.T) {
	for version, frame := range map[string]answer{
		base10: func(id string) string { return reply(id, config) + endOfMessage },
		base11: says(config),
	} {
		for cut, whole := 0, false; !whole; cut++ {
			length := make(chan int, 1)
			c := mustScript(t, hello(version), func(id string) string {
				length <- len(frame(id))
				return frame(id)[:cut]
			})
			got, err := c.GetConfig(t.Context(), native)
			whole = cut == <-length
			if whole != (err == nil) || whole && string(got.Body) != config+"</rpc-reply>" {
				t.Fatalf("%s, cut at byte %d: got %q and error %v", version, cut, got.XML, err)
			}
		}
	}
}

func TestBadHello(t *testing.T) {
	for greeting, want := range map[string]string{
		"":                   "closed the connection",
		hello(base11)[:40]:   "middle of a message",
		"Router&gt;]]>]]>":   "hello",
		"<rpc-reply/>]]>]]>": "hello",
		"<hello><capabilities><capability>urn:cisco:params:netconf:capability:pi-data-model:1.0</capability></capabilities></hello>]]>]]>": "port 830",
	} {
		if _, err := scripted(t, greeting, says("")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", greeting, err, want)
		}
	}
}

func TestReplies(t *testing.T) {
	syncing := says(refusal("error", "operation-failed", "resource denied: Sync is in progress"))
	locked := says(refusal("error", "lock-denied", "locked by yang_mgmt_infra"))
	for name, c := range map[string]struct {
		answers []answer
		want    string
	}{
		"busy for a while":       {[]answer{syncing, locked, says(config)}, ""},
		"busy for good":          {[]answer{locked, locked, locked, locked, syncing}, "device busy: resource denied: Sync is in progress"},
		"a warning":              {[]answer{says(refusal("warning", "x", "y") + config)}, ""},
		"a padded severity":      {[]answer{says(refusal("\n error\n", "access-denied", "no"))}, "access denied"},
		"an error after data":    {[]answer{says(config + refusal("error", "too-big", "cut short"))}, "cut short"},
		"another id":             {[]answer{func(string) string { return says(config)("7") }}, "another request"},
		"an error without id":    {[]answer{func(string) string { return says(refusal("error", "malformed-message", "what"))("") }}, "malformed-message"},
		"no XML":                 {[]answer{func(string) string { return inChunks("% Invalid input", 50) }}, "not well-formed"},
		"bad XML quotes nothing": {[]answer{says("<rpc-error>&CANARY;</rpc-error>")}, "not well-formed XML, on line 1"},
		"no answer":              {[]answer{func(string) string { return "" }, says(config)}, "no answer in time"},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Bubble(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				_, err := mustScript(t, hello(base11), c.answers...).GetConfig(ctx, native)
				if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
					t.Errorf("got %v, want %q", err, c.want)
				}
			})
		})
	}
}

func capture(t *testing.T, name string) string {
	data, err := os.ReadFile(testenv.Shared(t, "captures/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// replay sends a captured reply under the request's id.
func replay(captured string) answer {
	return func(id string) string {
		return inChunks(regexp.MustCompile(`message-id="[^"]*"`).ReplaceAllString(captured, `message-id="`+id+`"`), 4096)
	}
}

func TestCapturedSession(t *testing.T) {
	greeting, rest, _ := strings.Cut(capture(t, "netconf-session-c8000v-17.9.raw"), endOfMessage)
	messages, err := readAll(strings.NewReader(rest), true, 1<<20)
	if len(messages) != 3 || !errors.Is(err, io.EOF) {
		t.Fatalf("the capture gave %d messages and %v", len(messages), err)
	}
	c := mustScript(t, greeting+endOfMessage, says(refusal("error", "access-denied", "no")), func(id string) string {
		return replay(messages[0])(id) + replay(messages[1])(id) + replay(messages[2])(id) + replay(capture(t, "netconf-push-change-update.xml"))(id)
	}, says(config))
	if !c.Supports("writable-running") || !c.Supports("interleave") || c.Supports("candidate") {
		t.Errorf("misread the capabilities: %q", c.session.ServerCapabilities)
	}
	if err := c.Subscribe(t.Context(), "/ios:native"); err != nil {
		t.Fatalf("a notification came before the reply: %v", err)
	}
	for range 3 {
		if _, err := c.NextChange(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCapturedRefusals(t *testing.T) {
	c := mustScript(t, hello(base11, interleave),
		says(refusal("error", "operation-not-supported", "no")), replay(capture(t, "netconf-subscription-refused.xml")),
		replay(capture(t, "netconf-error-device-refused.xml")), says(config))
	if err := c.Subscribe(t.Context(), "/ios:native"); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), "error-no-such-option") {
		t.Errorf("a refused subscription gave %v", err)
	}
	const want = "refused: inconsistent value: Device refused one or more commands (invalid-value)"
	if err := c.callEach(t.Context(), c.edits("running", "<config/>")...); err == nil || err.Error() != want {
		t.Errorf("a refused edit gave %v, want %s", err, want)
	}
}

func TestCapturedConfigs(t *testing.T) {
	for _, name := range []string{"csr1000v-16.12-a.xml", "csr1000v-17.3-oneline.xml", "csr1000v-17.3-twins.xml", "ospf-edit-after.xml"} {
		captured := capture(t, name)
		got, err := mustScript(t, hello(base11), replay(captured)).GetConfig(t.Context(), native)
		if err != nil || !strings.HasSuffix(captured, string(got.Body)) || !strings.Contains(string(got.Body), "</native>") {
			t.Errorf("%s: %d bytes and error %v", name, len(got.Body), err)
		}
	}
}

func TestConfigElement(t *testing.T) {
	for body, want := range map[string]string{
		"<a/><b/>":                       "<config><a/><b/></config>",
		"<config><a/></config>":          "<config><a/></config>",
		"":                               "",
		"<a>":                            "",
		"<a/></config><commit/><config>": "",
		"<config/><commit/>":             "",
		`<a b="]]>]]>"/>`:                "",
	} {
		if got, err := configElement(body); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q and %v, want %q", body, got, err, want)
		}
	}
}
