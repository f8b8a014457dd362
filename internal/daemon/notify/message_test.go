package notify

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestSummaries(t *testing.T) {
	resolved := func(target, reason, text string) *pb.Event {
		event := eventOf(pb.TypeResolved, ntpDrift(target))
		event.Reason, event.Message = reason, text
		return event
	}
	user := eventOf(pb.TypeOpened, &pb.Finding{
		Id: "u", Target: "r2", Kind: "unmanaged", Path: "/native/username[name=eve]", Severity: "critical", Content: []string{"privilege=15"},
	})
	withCLI := opened("r1")
	withCLI.Finding.Cli = []string{"- ntp source Loopback0", "+ ntp source Vlan1"}
	unknown := &pb.Event{Type: pb.TypeTargetUnknown, Target: "r3", Message: "access denied"}
	up := &pb.Event{Type: pb.TypeTargetUp, Target: "r3"}
	const ntp = " | changed /native/ntp/source; - Loopback0; + Vlan1"

	for name, c := range map[string]struct {
		events []*pb.Event
		want   []string
	}{
		"the worst comes first": {[]*pb.Event{resolved("r9", "accepted", "accepted by bob"), opened("r1"), user}, []string{
			"critical | 3 targets: 2 findings opened, 1 finding resolved",
			"critical, opened | r2 | unmanaged /native/username[name=eve];   privilege=15",
			"warning, opened | r1 · iosxe_ntp.main source · changed by alice" + ntp,
			"resolved | r9 · iosxe_ntp.main source · changed by alice · accepted by bob" + ntp,
		}},
		"CLI stands in for the path": {[]*pb.Event{withCLI}, []string{
			"warning | r1: 1 finding opened",
			"warning, opened | r1 · iosxe_ntp.main source · changed by alice | - ntp source Loopback0; + ntp source Vlan1",
		}},
		"a secret has no values to show": {[]*pb.Event{eventOf(pb.TypeOpened, &pb.Finding{
			Id: "s", Target: "r2", Kind: "unmanaged", Path: "/native/enable/secret", Severity: "critical", Expected: "(secret)", Actual: "(secret)",
		})}, []string{
			"critical | r2: 1 finding opened",
			"critical, opened | r2 | unmanaged /native/enable/secret;   the secret has changed",
		}},
		"a change that is undone at once is still told": {[]*pb.Event{opened("r1"), resolved("r1", "device_fixed", "")}, []string{
			"warning | r1: 1 finding came and went",
			"warning, came and went | r1 · iosxe_ntp.main source · changed by alice · device fixed" + ntp,
		}},
		"an apply and a short outage are no news": {[]*pb.Event{opened("r1"), unknown, up, resolved("r1", "assumed_apply", "")}, nil},
		"a finding past the cap has not ended":    {[]*pb.Event{resolved("r1", "capped", "")}, nil},
		"health": {[]*pb.Event{unknown, {Type: pb.TypeIntentUp, Intent: "core"}}, []string{
			"warning | r3: 1 unknown, 1 known again",
			"warning, unknown | r3 | access denied",
			"known again | intent core | ",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := summarize(c.events, pageURL)
			var got []string
			if len(m.Items) > 0 {
				got = append(got, m.Severity+" | "+m.Title)
			}
			for _, i := range m.Items {
				got = append(got, i.heading()+" | "+i.details()+" | "+strings.Join(i.Lines, "; "))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

// texts calls visit with each string of decoded JSON, its key, and the type of the object that holds it.
func texts(value any, visit func(holder, key, text string)) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			texts(element, visit)
		}
	case map[string]any:
		holder, _ := value["type"].(string)
		for key, member := range value {
			if text, ok := member.(string); ok {
				visit(holder, key, text)
			}
			texts(member, visit)
		}
	}
}

func TestDeviceTextStaysText(t *testing.T) {
	const markup = "MARK<!channel> [x](http://127.0.0.1/) ```*b* {{DATE(2030-01-01T00:00:00Z)}}\x1b\u202e\n"
	f := ntpDrift("<!here>")
	f.Path, f.Resource, f.Actual, f.ChangedBy, f.Content = markup, markup+"r", markup, markup, []string{markup}
	m := summarize([]*pb.Event{eventOf(pb.TypeOpened, f)}, pageURL)

	slack, _ := json.Marshal(slackMessageFor(m))
	teams, _ := json.Marshal(teamsMessageThatFits(m))
	for literal, body := range map[string][]byte{"text": slack, "TextRun": teams} {
		shown := 0
		texts(decodeAll[any](t, []string{string(body)})[0], func(holder, key, text string) {
			switch {
			case holder == "" && strings.Contains(text, "<"):
				t.Errorf("the field %s is parsed, and holds %q", key, text)
			case !strings.Contains(text, "MARK"):
			case holder != literal || key != "text":
				t.Errorf("a device's text is in the %s of a %q", key, holder)
			case strings.ContainsAny(text, "\x1b\u202e"), literal == "TextRun" && strings.Contains(text, "{{"):
				t.Errorf("%q is not escaped", text)
			default:
				shown++
			}
		})
		if shown < 2 {
			t.Errorf("the text is missing from %s", body)
		}
	}
}

func TestAFloodFitsInChat(t *testing.T) {
	var events []*pb.Event
	for i := range 1000 {
		f := ntpDrift(fmt.Sprint("r", i))
		long := fmt.Sprint(i, strings.Repeat("<é", 1000))
		f.Path, f.Resource, f.Expected, f.Actual, f.Content = long, long+"r", long, long, []string{long, long, long, long, long, long, long}
		events = append(events, eventOf(pb.TypeOpened, f))
	}
	m := summarize(events, pageURL)
	teams, _ := json.Marshal(teamsMessageThatFits(m))
	if len(teams) > 28_000 || !strings.Contains(string(teams), " more") {
		t.Errorf("the card has %d bytes", len(teams))
	}
	slack, _ := json.Marshal(slackMessageFor(m.cut(maxChatItems)))
	texts(decodeAll[any](t, []string{string(slack)})[0], func(_, key, text string) {
		if len(text) > 3000 {
			t.Errorf("a %s has %d bytes", key, len(text))
		}
	})
	if !strings.Contains(string(slack), "and 992 more") {
		t.Errorf("the rest is not counted in %s", slack)
	}
}
