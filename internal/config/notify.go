package config

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/text/selector"
)

// The values of Receiver.Type.
const (
	ReceiverAlertmanager = "alertmanager"
	ReceiverSlack        = "slack"
	ReceiverTeams        = "teams"
	ReceiverWebhook      = "webhook"
)

// The values of Receiver.Events.
const (
	EventsFindings = "findings"
	EventsChanges  = "changes"
	EventsHealth   = "health"
)

// Receiver is one place to which notifications go.
type Receiver struct {
	Name   string              `yaml:"name"`                                         // Names the receiver in the log and the metrics.
	Type   string              `yaml:"type" enum:"alertmanager,slack,teams,webhook"` // What answers at the URL.
	URL    Secret              `yaml:"url"`                                          // The webhook's URL, or Alertmanager's.
	Token  Secret              `yaml:"token"`                                        // A bearer token for each request.
	TLS    TLS                 `yaml:"tls"`                                          // How to verify the receiver.
	Match  []selector.Selector `yaml:"match"`                                        // Send only what one of these selects.
	Except []selector.Selector `yaml:"except"`                                       // Send nothing that one of these selects.
	Events []string            `yaml:"events" enum:"findings,changes,health"`        // What a message reports: findings and health by default.
	Wait   time.Duration       `yaml:"wait"`                                         // How long events must pause before their message is sent.
}

// Address returns the receiver's URL as it is now. Its error never quotes the URL.
func (r Receiver) Address() (*url.URL, error) {
	text, err := r.URL.Read()
	if err != nil {
		return nil, err
	}
	address, ok := parseHTTPURL(strings.TrimSpace(text))
	if !ok {
		return nil, errors.New("it must start with https:// or http://, and name a host")
	}
	return address, nil
}

func parseHTTPURL(text string) (*url.URL, bool) {
	address, err := url.Parse(text)
	return address, err == nil && address.Host != "" && (address.Scheme == "https" || address.Scheme == "http")
}

func (c *Config) resolveNotify(d *Document) {
	named := map[string]place{}
	for i := range c.Notify {
		r := &c.Notify[i]
		d.checkName(&r.Name, "receiver", named)
		r.resolve(d)
	}
}

func (r *Receiver) resolve(d *Document) {
	if r.Type == "" {
		d.Refuse(r, "receiver %q needs a type: alertmanager, slack, teams or webhook", r.Name)
	}
	if r.URL.IsSet() {
		d.need(&r.URL, "url", func() error { _, err := r.Address(); return err })
	} else {
		d.Refuse(r, "receiver %q needs url or url_file", r.Name)
	}
	r.TLS.Resolve(d)
	for _, selectors := range [][]selector.Selector{r.Match, r.Except} {
		for i := range selectors {
			s := &selectors[i]
			if s.IsZero() {
				d.Refuse(s, "this selector is empty; add target, labels, severity, resource or path")
			} else if err := s.Validate(); err != nil {
				d.Refuse(s, "%v", err)
			}
		}
	}
	d.checkPositive(&r.Wait, "wait")

	if r.Type == ReceiverAlertmanager {
		if d.Given(&r.Events) || d.Given(&r.Wait) {
			d.Refuse(r, "Alertmanager gets each finding at once, and groups them itself; remove events and wait")
		}
		return
	}
	r.Wait = cmp.Or(r.Wait, 10*time.Second)
	if !d.Given(&r.Events) {
		r.Events = []string{EventsFindings, EventsHealth}
	} else if len(r.Events) == 0 {
		d.Refuse(&r.Events, "events is empty, so nothing would be sent; choose from findings, changes, health")
	}
}
