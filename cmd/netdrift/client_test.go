package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/internal/web/webtest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// standIn serves a daemon's stand-in, and moves to a folder that holds its config and its token.
func standIn(t *testing.T) (backend *webtest.Backend, url string) {
	t.Helper()
	backend = webtest.New(webtest.State{
		Targets: []*pb.Target{
			{Name: "ams-edge-1", State: pb.StateDrifted, Labels: map[string]string{"site": "ams"}},
			{Name: "fra-core-1", State: pb.StateUnknown, Error: "access denied", Capped: 7},
		},
		Findings: []*pb.Finding{{
			Id: "5f0c2a9d41b7e386", Target: "ams-edge-1", Kind: "stale", Path: "/native/bgp", Resource: "iosxe_route_map.github",
			Actual: "65001", Status: pb.StatusOpen, Fix: &pb.Fix{Terraform: "terraform apply"},
		}},
		Intents: []*pb.Intent{{Name: "core", Error: "the bucket is denied"}},
	})
	url = backend.Serve(t, nil).URL
	t.Chdir(t.TempDir())
	t.Setenv("NETDRIFT_URL", "")
	t.Setenv("NETDRIFT_TOKEN", "")
	for name, text := range map[string]string{
		"netdrift.yaml": fmt.Sprintf("listen: %q\nstate_dir: .\nintents: [{name: a, source: a}]\n", strings.TrimPrefix(url, "http://")) +
			"targets: [{name: a, gnmi: {address: localhost}, username: u, password: '${NOT_SET_FOR_CLIENTS}'}]\n",
		"token": webtest.Token + "\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return backend, url
}

func askDaemon(t *testing.T, stdin string, args ...string) (status int, output string) {
	t.Helper()
	var out strings.Builder
	return execute(t.Context(), args, strings.NewReader(stdin), &out, &out), out.String()
}

func TestClientCommands(t *testing.T) {
	backend, url := standIn(t)
	for _, c := range []struct {
		line   string
		status int
		want   string // a regular expression
	}{
		{"findings", 0, `(?s)65001.*warning: intent core cannot be read.*fra-core-1 is unknown: access denied.*7 more findings`},
		{"findings --label site=ams --fix", 0, `terraform apply`},
		{"findings --kind missing", 0, `No findings`},
		{"findings --since 1h", 0, `No findings`},
		{"findings --output json", 0, `(?s)"actual": "65001".*"warnings": \[\s*"intent core`},
		{"findings --target ams-egde-1", 1, `no target of the daemon matches`},
		{"findings --path native", 1, `a path starts with /`},
		{"findings --config absent.yaml", 1, `cannot read absent.yaml`},
		{"findings --url localhost", 1, `URL must look like`},

		{"silence add --target ams-* --for 1d --reason swap --author netops", 0, `^s1\nSilenced target=ams-\*.*\n$`},
		{"silence add --label site=ams --start 2099-01-31T22:00:00Z --for 4h --reason window --author netops", 0, `^s2\n`},
		{"silence list", 0, `s1 +target=ams-\*.*netops +swap\ns2 +labels.site=ams +2099`},
		{"silence remove s1 s9", 1, `s9: not found`},
		{"silence list --output json", 0, `(?s)"silences": \[\s*\{\s*"id": "s2".*"ends_at": "2099-02-01T02:00:00Z"`},
		{"silence add --for 1h --reason all --author netops", 1, `selector is empty`},
		{"silence add --target r1 --reason open", 1, `\[for end\] is required`},
		{"silence add --target r1 --reason r --end tomorrow", 1, `--end: "tomorrow" is not a time`},
		{"silence add --label site --for 1h --reason r", 1, `name=value`},
		{"silence nonsense", 1, `unknown command`},
		{"silence add --target ams-egde-1 --for 1h --reason typo --author netops", 0, `warning: no target of the daemon matches`},

		{"history --since 1h --until 2h", 1, `--since 1h is later than --until 2h`},
		{"report --since 2099-01-01", 1, `--since 2099-01-01 is in the future`},
		{"diff --target ams-edge-1 --since 1h --until 2h", 1, `--since 1h is later than --until 2h`},
		{"diff --target ams-edge-1 --until 2h", 1, `--until needs --since`},

		{"accept 5f0c2a9d41b7e386", 0, `(?s)Accepted 1 finding.*65001`},
		{"accept --plan - --target ams-edge-1 --author netops", 0, `Accepted 0 findings`},
		{"accept", 1, `accept needs the ids of findings, or --plan`},
		{"accept 5f0c2a9d41b7e386 --baseline", 1, `exactly one of`},
		{"accept --undo", 1, `--undo needs the ids`},
		{"accept --list 5f0c2a9d41b7e386", 1, `--list takes no ids`},
		{"accept --plan absent.json", 1, `--plan absent.json: no such file`},
		{"accept --baseline --token-file netdrift.yaml", 1, `token`},
		{"accept --baseline --url " + url, 1, `set NETDRIFT_TOKEN`}, // the local token is not sent to a daemon named by hand
	} {
		if status, output := askDaemon(t, `{"a": "plan"}`, strings.Fields(c.line)...); status != c.status || !regexp.MustCompile(c.want).MatchString(output) {
			t.Errorf("%s: exit status %d, want %d and %s in:\n%s", c.line, status, c.status, c.want, output)
		}
	}
	if got := backend.State().Accepted; len(got) != 2 || string(got[1].GetPlan()) != `{"a": "plan"}` || got[1].GetAuthor() != "netops" {
		t.Errorf("the daemon was asked to accept %v", got)
	}
}

func TestWatchGoesOnAfterLosingTheDaemon(t *testing.T) {
	backend := webtest.New(webtest.State{})
	server := backend.Serve(t, nil)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	reader, writer := io.Pipe()
	go func() {
		fmt.Fprintln(writer, "exit", execute(ctx, []string{"watch", "--url", server.URL, "--output", "json"}, nil, writer, writer))
		writer.Close()
	}()
	lines := bufio.NewScanner(reader)
	expect := func(want string) {
		t.Helper()
		lines.Scan()
		if !strings.Contains(lines.Text(), want) {
			t.Fatalf("got %q, want %q", lines.Text(), want)
		}
	}
	expect("Watching")
	server.CloseClientConnections()
	expect("Lost the daemon")
	expect("Watching")
	backend.Emit(&pb.Event{Type: pb.TypeOpened})
	expect(pb.TypeOpened)
	stop()
	expect("exit 0")
}

func TestTheAPIManualsExamplesRun(t *testing.T) {
	testenv.Program(t, "curl")
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "api.md"))
	if err != nil {
		t.Fatal(err)
	}
	backend, url := standIn(t)
	t.Setenv("SUDO_USER", "netops")
	for _, example := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(manual), -1) {
		// The shell runs curl, and splits each netdrift line into words for this process to run.
		shell := exec.CommandContext(t.Context(), "sh", "-ec", `netdrift() { printf '%s\t' netdrift "$@"; echo; }`+"\n"+example[1])
		shell.Env = []string{"PATH=" + os.Getenv("PATH"), "NETDRIFT_URL=" + url, "NETDRIFT_TOKEN=" + webtest.Token}
		output, err := shell.CombinedOutput()
		if err != nil {
			t.Errorf("%s\n%v: %s", example[1], err, output)
		}
		for line := range strings.Lines(string(output)) {
			if words := strings.Split(strings.TrimSpace(line), "\t"); words[0] == "netdrift" {
				if status, output := askDaemon(t, "", words[1:]...); status != 0 {
					t.Errorf("%s%s", line, output)
				}
			}
		}
	}
	if s := backend.State(); len(s.Silences) != 2 || len(s.Accepted) != 2 {
		t.Errorf("the examples left %d silences and %d acceptances, want 2 of each", len(s.Silences), len(s.Accepted))
	}
}
