package web_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

// browser drives one tab of headless Chromium over the DevTools pipe, on which each message is JSON and a zero byte.
type browser struct {
	t        *testing.T
	requests *os.File
	answers  *bufio.Reader
	session  string
	sent     int
	// complaints are the tab's exceptions and logged errors, which include what the content security policy blocked.
	complaints []string
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	program := testenv.Program(t, "chromium")
	profile, err := os.MkdirTemp("", "chromium") //nolint:usetesting // its helpers write here for a moment after it ends, which would fail t.TempDir
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	command := exec.Command(program, "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile, //nolint:noctx // it ends when its pipe closes
		"--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--hide-scrollbars", "--no-first-run", "--no-proxy-server",
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	theirRequests, requests, _ := os.Pipe()
	answers, theirAnswers, _ := os.Pipe()
	command.ExtraFiles = []*os.File{theirRequests, theirAnswers}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	theirRequests.Close()
	theirAnswers.Close()
	_ = answers.SetReadDeadline(time.Now().Add(5 * time.Minute))
	t.Cleanup(func() {
		requests.Close()
		answers.Close()
		defer time.AfterFunc(10*time.Second, func() { _ = command.Process.Kill() }).Stop()
		_ = command.Wait()
	})

	b := &browser{t: t, requests: requests, answers: bufio.NewReader(answers)}
	tab := b.call("Target.createTarget", `{"url": "about:blank"}`).TargetID
	b.session = b.call("Target.attachToTarget", `{"targetId": %q, "flatten": true}`, tab).SessionID
	b.call("Runtime.enable", `{}`)
	b.call("Log.enable", `{}`)
	return b
}

type result struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value json.RawMessage }
}

// call returns the zero result for a script that ran while the page was being replaced.
func (b *browser) call(method, format string, args ...any) result {
	b.t.Helper()
	b.sent++
	session := ""
	if b.session != "" {
		session = fmt.Sprintf(`"sessionId": %q,`, b.session)
	}
	fmt.Fprintf(b.requests, `{"id": %d, %s "method": %q, "params": %s}`+"\x00", b.sent, session, method, fmt.Sprintf(format, args...))
	for {
		var message struct {
			ID     int
			Method string
			Params struct{ Entry struct{ Level string } }
			Result result
			Error  json.RawMessage
		}
		text, err := b.answers.ReadBytes(0)
		if err == nil {
			err = json.Unmarshal(text[:len(text)-1], &message)
		}
		switch {
		case err != nil, message.Error != nil && method != "Runtime.evaluate":
			b.t.Fatalf("%s: %v %s", method, err, message.Error)
		case message.ID == b.sent:
			return message.Result
		case message.Method == "Runtime.exceptionThrown", message.Params.Entry.Level == "error":
			b.complaints = append(b.complaints, string(text))
		}
	}
}

// eval returns a script's value as JSON. The script may use one(selector) and all(selector).
func (b *browser) eval(script string) string {
	b.t.Helper()
	const helpers = `const one = s => document.querySelector(s), all = s => [...document.querySelectorAll(s)];`
	return string(b.call("Runtime.evaluate", `{"expression": %q, "returnByValue": true, "userGesture": true}`, "{"+helpers+script+"}").Result.Value)
}

func (b *browser) await(condition string) {
	b.t.Helper()
	testenv.Eventually(b.t, condition, func() bool { return b.eval(`document.readyState == "complete" && !!(`+condition+`)`) == "true" })
}

func (b *browser) open(url string) {
	b.t.Helper()
	b.eval(`window.left = true`)
	b.call("Page.navigate", `{"url": %q}`, url)
	b.await(`!window.left`)
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`(one(%[1]q).focus({preventScroll: true}), one(%[1]q).click(), true)`, selector))
}

// expect compares a script's value, once, with want.
func (b *browser) expect(script, want string) {
	b.t.Helper()
	var got string
	if value := b.eval("String(" + script + ")"); json.Unmarshal([]byte(value), &got) != nil || got != want {
		b.t.Errorf("%s is %s, want %q", script, value, want)
	}
}

// refreshUntil has the page refresh itself, without waiting for its timer, until a condition holds.
func (b *browser) refreshUntil(condition string) {
	b.t.Helper()
	b.await(`(` + condition + `) || !document.dispatchEvent(new Event("visibilitychange"))`)
}

func (b *browser) fill(selector, text string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`(one(%[1]q).focus({preventScroll: true}), one(%[1]q).select(), document.activeElement == one(%[1]q))`, selector))
	b.call("Input.insertText", `{"text": %q}`, text)
}

func (b *browser) emulate(scheme string, width, height int) {
	b.t.Helper()
	b.call("Emulation.setEmulatedMedia", `{"features": [{"name": "prefers-color-scheme", "value": %q}]}`, scheme)
	b.call("Emulation.setDeviceMetricsOverride", `{"width": %d, "height": %d, "deviceScaleFactor": 1.5, "mobile": false}`, width, height)
}

func (b *browser) screenshot(path string) {
	b.t.Helper()
	if err := os.WriteFile(path, b.call("Page.captureScreenshot", `{}`).Data, 0o644); err != nil {
		b.t.Fatal(err)
	}
}
