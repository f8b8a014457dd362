package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/netdrift/netdrift/internal/web/webtest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const markup = `<script>window.ran = true</script><img src=x onerror="window.ran = true">'"`

// fill sets every string of a message to text, at any depth.
func fill[M proto.Message](message M, text string) M {
	m := message.ProtoReflect()
	for i := range m.Descriptor().Fields().Len() {
		switch field, value := m.Descriptor().Fields().Get(i), protoreflect.ValueOfString(text); {
		case field.IsMap():
			m.Mutable(field).Map().Set(value.MapKey(), value)
		case field.IsList() && field.Message() != nil:
			fill(m.Mutable(field).List().AppendMutable().Message().Interface(), text)
		case field.IsList():
			m.Mutable(field).List().Append(value)
		case field.Message() != nil:
			fill(m.Mutable(field).Message().Interface(), text)
		case field.Kind() == protoreflect.StringKind:
			m.Set(field, value)
		case field.Kind() == protoreflect.Uint32Kind:
			m.Set(field, protoreflect.ValueOfUint32(2))
		}
	}
	return message
}

func TestPagesKeepEveryFieldAsText(t *testing.T) {
	for _, text := range []string{markup, "../a/b?c&d#e%zz [\\", ""} {
		server := webtest.New(webtest.State{
			Targets: []*pb.Target{fill(new(pb.Target), text), {Name: "bare"}}, Findings: []*pb.Finding{fill(new(pb.Finding), text), {Target: "bare"}},
			History: []*pb.Event{fill(new(pb.Event), text), {Target: "bare"}}, Intents: []*pb.Intent{fill(new(pb.Intent), text), {}},
			Silences:    []*pb.Silence{fill(new(pb.Silence), text), {}},
			Acceptances: []*pb.Acceptance{fill(new(pb.Acceptance), text), {}}, IgnoreRules: []*pb.IgnoreRule{fill(new(pb.IgnoreRule), text), {}},
		}).Serve(t, noon)
		escaped := url.QueryEscape(text)
		for _, page := range []string{"", "?target=" + escaped, "findings?q=" + escaped, "target?name=" + escaped, "target?name=bare", "history?since=1970-01-01T00:00:00Z&author=" + escaped, "history?since=1960-01-01T00:00:00Z", "intents", "silences", "login?next=" + escaped} {
			status, body := ask(t, http.MethodGet, server.URL+"/"+page, "", bearer)
			_, body, _ = strings.Cut(body, "<main>")
			if status != http.StatusOK || strings.Contains(body, "<script") || strings.Contains(body, "<img") || strings.Contains(body, "ZgotmplZ") {
				t.Errorf("/%s with %q: status %d:\n%s", page, text, status, body)
			}
		}
	}
}

func TestPages(t *testing.T) {
	state := fleet(t, 0)
	state.Intents[1].Up, state.Intents[1].Error = false, "access denied by the bucket"
	server := webtest.New(state).Serve(t, noon)
	for _, c := range []struct {
		page   string
		status int
		want   string
	}{
		{"", 200, "tenants: access denied by the bucket"},
		{"?page=99", 200, "ams-edge-2"},
		{"?label=site%3Dfra", 200, `name="label" value="site=fra" checked`},
		{"?state=bad", 400, "is no state"},
		{"findings", 200, "1 target unknown"},
		{"target?name=ams-edge-1", 200, "Peering: exchange port <mark>7</mark>, 10G"},
		{"target?name=ams-edge-1", 200, "silence add --id a81d03be77c95f20 --for 2h --reason <"},
		{"target?name=ams-edge-1", 200, ">37 min ago<"},
		{"target?name=fra-core-1", 200, "cannot tell"},
		{"target?name=nobody", 404, "no target is named"},
		{"history?last=soon", 400, "not a duration"},
		{"history?until=2020-01-01T00:00:00Z", 200, "Nothing that matches has happened"},
		{"findings?id=0", 200, "history?id=0"},
		{"static/page.css", 200, "prefers-color-scheme"},
		{"static/absent.css", 404, ""},
	} {
		if status, body := ask(t, http.MethodGet, server.URL+"/"+c.page, ""); status != c.status || !strings.Contains(body, c.want) {
			t.Errorf("/%s: status %d, want %d and %q in:\n%s", c.page, status, c.status, c.want, body)
		}
	}
}

func TestTheLatestEventsTellTheLinesOfASnippetApart(t *testing.T) {
	f := &pb.Finding{Target: "sw1", Resource: "golden.cfg", Path: "/cli/line[command=ip http server]"}
	server := webtest.New(webtest.State{
		Targets: []*pb.Target{{Name: "sw1"}}, History: []*pb.Event{{Type: pb.TypeOpened, Target: "sw1", Finding: f}},
	}).Serve(t, noon)
	if _, body := ask(t, http.MethodGet, server.URL+"/target?name=sw1", ""); !strings.Contains(body, "[command=ip http server]") {
		t.Errorf("the page does not name the line:\n%s", body)
	}
}

func BenchmarkPagesOf2000Targets(b *testing.B) {
	server := webtest.New(fleet(b, 1996)).Serve(b, noon)
	for _, page := range []string{"?", "findings", "api/v1/targets"} {
		b.Run(page, func(b *testing.B) {
			for b.Loop() {
				_, body := ask(b, http.MethodGet, server.URL+"/"+page, "")
				b.ReportMetric(float64(len(body)), "B/page")
			}
		})
	}
}
