package remediate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"text/template"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/internal/config"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Action hands a finding to something else, in place of a write. It has either Webhook or Command.
type Action struct {
	Webhook *Webhook      `yaml:"webhook"`
	Command []string      `yaml:"command"`
	Env     []string      `yaml:"env"` // variables that Command inherits, besides PATH and HOME
	Timeout time.Duration `yaml:"timeout"`

	dir string // where Command starts: the config's folder
}

// Webhook posts JSON, signed as Standard Webhooks describes.
type Webhook struct {
	URL     config.Secret            `yaml:"url"` // a chat service's URL is its password
	Secret  config.Secret            `yaml:"secret"`
	Headers map[string]config.Secret `yaml:"headers"`
	Body    string                   `yaml:"body"` // a template over bodyFields
	TLS     config.TLS               `yaml:"tls"`

	body *template.Template
}

// bodyFields are each JSON already, so no template can let a device's text out of its string.
type bodyFields struct{ Event, Summary, Target, Intent, Resource, Path string }

func (a *Action) resolve(d *config.Document, name, dir string) {
	a.Timeout, a.dir = cmp.Or(a.Timeout, time.Minute), dir
	switch {
	case name == fixAction:
		d.Refuse(a, "%s is the built-in action that writes to the target; choose another name", fixAction)
	case (a.Webhook == nil) == (len(a.Command) == 0):
		d.Refuse(a, "the action %q needs either webhook or command", name)
	case a.Timeout > time.Hour:
		d.Refuse(&a.Timeout, "timeout must be at most 1h")
	case a.Webhook != nil:
		a.Webhook.resolve(d)
	}
}

// run returns once the receiver has answered or the command has ended.
func (a *Action) run(ctx context.Context, event *pb.Event) error {
	text, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(event)
	if err != nil {
		return err
	}
	if a.Webhook != nil {
		return a.Webhook.post(ctx, event, text)
	}
	command := exec.CommandContext(ctx, a.Command[0], a.Command[1:]...)
	// The remediator's own environment holds the passwords that write to devices.
	command.Env = []string{}
	for _, name := range append([]string{"PATH", "HOME"}, a.Env...) {
		if value, ok := os.LookupEnv(name); ok {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	command.Dir, command.Stdin, command.Stderr = a.dir, bytes.NewReader(append(text, '\n')), os.Stderr
	// Terraform releases its lock when it is interrupted, and not when it is killed.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 10 * time.Second
	if err := command.Run(); err != nil {
		return fmt.Errorf("the command failed: %w", cmp.Or(ctx.Err(), err))
	}
	return nil
}

func (w *Webhook) resolve(d *config.Document) {
	w.TLS.Resolve(d)
	if address, err := w.URL.Read(); err == nil {
		if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
			d.Refuse(&w.URL, `a webhook needs a url such as "https://awx.example.net/hook"`)
		}
	}
	if !w.Secret.IsSet() {
		d.Refuse(w, "a webhook needs secret or secret_file, to sign with")
	}
	var err error
	w.body, err = template.New("body").Parse(cmp.Or(w.Body, "{{.Event}}"))
	if err == nil {
		_, err = w.render(&pb.Event{Target: "r1", Finding: &pb.Finding{Intent: "core", Resource: "a.b", Path: "/a"}}, []byte(`{"id":"a"}`))
	}
	if err != nil {
		d.Refuse(&w.Body, "body: %v", err)
	}
}

func (w *Webhook) render(event *pb.Event, text []byte) ([]byte, error) {
	quote := func(value string) string {
		quoted, _ := json.Marshal(value) // a string always encodes
		return string(quoted)
	}
	f := event.GetFinding()
	var body bytes.Buffer
	err := w.body.Execute(&body, bodyFields{
		Event:    string(text),
		Summary:  quote(fmt.Sprintf("%s: %s %s in %s (intent %q, device %q)", event.GetTarget(), f.GetKind(), f.GetPath(), f.GetResource(), f.GetExpected(), f.GetActual())),
		Target:   quote(event.GetTarget()),
		Intent:   quote(f.GetIntent()),
		Resource: quote(f.GetResource()),
		Path:     quote(f.GetPath()),
	})
	if err == nil && !json.Valid(body.Bytes()) {
		err = errors.New(`it does not give JSON; fields bring their own quotes, as in {"text": {{.Summary}}}`)
	}
	return body.Bytes(), err
}

func (w *Webhook) post(ctx context.Context, event *pb.Event, text []byte) error {
	request, err := w.request(ctx, event, text)
	if err != nil {
		return webhookError(err)
	}
	tls, err := w.TLS.Config()
	if err != nil {
		return webhookError(err)
	}
	client := http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: tls, DisableKeepAlives: true},
		// A redirect would take the headers to a host that the config does not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return webhookError(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}

// webhookError leaves out the URL.
func webhookError(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("the webhook failed: %w", err)
}

func (w *Webhook) request(ctx context.Context, event *pb.Event, text []byte) (*http.Request, error) {
	body, bodyErr := w.render(event, text)
	address, addressErr := w.URL.Read()
	secret, secretErr := w.Secret.Read()
	if err := cmp.Or(bodyErr, addressErr, secretErr); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	for name, header := range w.Headers {
		value, err := header.Read()
		if err != nil {
			return nil, err
		}
		request.Header.Set(name, value)
	}
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	signature, err := sign(secret, event.GetId(), timestamp, body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Webhook-Id", event.GetId())
	request.Header.Set("Webhook-Timestamp", timestamp)
	request.Header.Set("Webhook-Signature", signature)
	return request, err
}

// sign takes a secret of the form whsec_BASE64 as the standard's libraries do, and any other as its bytes.
func sign(secret, id, timestamp string, body []byte) (signature string, err error) {
	key := []byte(secret)
	if encoded, ok := strings.CutPrefix(secret, "whsec_"); ok {
		key, err = base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return "", errors.New("its secret starts with whsec_, and the rest is not base64")
		}
	}
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s.%s.%s", id, timestamp, body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)), nil
}
