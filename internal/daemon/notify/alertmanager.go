package notify

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/netdrift/netdrift/internal/daemon/wait"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	alertsPath = "/api/v2/alerts"
	alertName  = "NetdriftFinding"
	renewEvery = time.Minute
	// alertLife is when Alertmanager resolves an alert that is not renewed. It outlasts a restart of the daemon.
	alertLife        = 15 * time.Minute
	alertsPerRequest = 1000
)

// alert is one entry of a request to Alertmanager's API.
type alert struct {
	Labels       map[string]string `json:"labels"`
	Annotations  map[string]string `json:"annotations,omitempty"`
	StartsAt     time.Time         `json:"startsAt"`
	EndsAt       time.Time         `json:"endsAt"`
	GeneratorURL string            `json:"generatorURL,omitempty"`
}

// alertmanager keeps one alert for each finding. Events fire and resolve alerts at once, and the fleet's state renews them.
type alertmanager struct {
	endpoint *endpoint
	fleet    Fleet
	instance string
	page     links

	// mu is held from reading the fleet to the end of the request, so that a renewal cannot overtake a resolution.
	mu sync.Mutex
	// firing holds the identity of each alert that was sent, by its finding's id. An alert whose labels
	// have changed is another alert to Alertmanager, and the earlier one has to be resolved.
	firing map[string]alert
}

// wants takes every finding's events, since a finding that the selectors no longer match may have an alert.
func (a *alertmanager) wants(event *pb.Event) bool { return isFindingEvent(event) }

func (a *alertmanager) send(ctx context.Context, events []*pb.Event) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	latest := map[string]*pb.Event{}
	for _, event := range events {
		latest[event.GetFinding().GetId()] = event
	}
	update := a.newUpdate()
	for id, event := range latest {
		f := event.GetFinding()
		switch {
		case !a.endpoint.selects(f, event.GetLabels()):
			update.resolveEarlier(id, nil)
		case event.GetType() != pb.TypeResolved && f.GetStatus() != pb.StatusSilenced:
			update.fire(id, a.alertFor(f, event.GetLabels()))
		case event.GetType() != pb.TypeOpened: // A finding that opens silenced has never had an alert.
			update.resolve(id, a.alertFor(f, event.GetLabels()), event)
		}
	}
	return a.commit(ctx, update)
}

// renewAlerts keeps the alerts of this instance's targets alive until ctx ends. It needs neither the stream
// nor the store, so that their outage does not look like a repair.
func (a *alertmanager) renewAlerts(ctx context.Context) {
	for ctx.Err() == nil {
		_ = a.renew(ctx) // The endpoint logs a failure, and an alert outlasts many of them.
		wait.Sleep(ctx, renewEvery)
	}
}

func (a *alertmanager) renew(ctx context.Context) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	own := map[string]*pb.Target{}
	for _, target := range a.fleet.Targets() {
		if a.instance == "" || target.GetInstance() == a.instance {
			own[target.GetName()] = target
		}
	}
	update := a.newUpdate()
	for _, f := range a.fleet.Findings() {
		target := own[f.GetTarget()]
		switch {
		case target == nil:
		case f.GetStatus() != pb.StatusSilenced && a.endpoint.selects(f, target.GetLabels()):
			update.fire(f.GetId(), a.alertFor(f, target.GetLabels()))
		default:
			update.resolveEarlier(f.GetId(), nil)
		}
	}
	return a.commit(ctx, update)
}

// newUpdate starts from the alerts that Alertmanager has not expired.
func (a *alertmanager) newUpdate() *alertUpdate {
	update := &alertUpdate{now: time.Now(), firing: map[string]alert{}}
	for id, earlier := range a.firing {
		if earlier.EndsAt.After(update.now) {
			update.firing[id] = earlier
		}
	}
	return update
}

func (a *alertmanager) commit(ctx context.Context, update *alertUpdate) error {
	for alerts := range slices.Chunk(update.alerts, alertsPerRequest) {
		if err := postJSON(ctx, a.endpoint, alerts); err != nil {
			return err
		}
	}
	a.firing = update.firing
	return nil
}

// alertFor puts into labels only what people route by. Text from the device is in annotations.
func (a *alertmanager) alertFor(f *pb.Finding, targetLabels map[string]string) alert {
	labels := map[string]string{}
	maps.Copy(labels, targetLabels)
	maps.Copy(labels, map[string]string{
		"alertname": alertName, "target": f.GetTarget(), "platform": f.GetPlatform(), "finding": f.GetId(), "severity": f.EffectiveSeverity(),
	})
	annotations := map[string]string{
		"summary":     f.GetTarget() + ": " + subjectOf(f),
		"description": strings.Join(findingLines(f), "\n"),
		"kind":        f.GetKind(),
		"cause":       f.GetCause(),
		"status":      f.GetStatus(),
		"path":        f.GetPath(),
		"resource":    f.GetResource(),
		"changed_by":  f.GetChangedBy(),
	}
	maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
	maps.DeleteFunc(annotations, func(_, value string) bool { return value == "" })
	return alert{Labels: labels, Annotations: annotations, StartsAt: f.GetFirstSeen().AsTime(), GeneratorURL: a.page.finding(f)}
}

// alertUpdate gathers the alerts of one request, and what is firing once Alertmanager has taken them.
type alertUpdate struct {
	now    time.Time
	firing map[string]alert
	alerts []alert
}

func (u *alertUpdate) fire(id string, next alert) {
	u.resolveEarlier(id, next.Labels)
	u.add(next, u.now.Add(alertLife))
	u.firing[id] = alert{Labels: next.Labels, StartsAt: next.StartsAt, EndsAt: u.now.Add(alertLife)}
}

func (u *alertUpdate) resolve(id string, last alert, event *pb.Event) {
	u.resolveEarlier(id, last.Labels)
	last.Annotations["resolution"] = resolutionOf(event)
	u.add(last, u.now)
}

// resolveEarlier forgets the alert that was sent for a finding, and resolves it unless it has these labels.
func (u *alertUpdate) resolveEarlier(id string, labels map[string]string) {
	earlier, ok := u.firing[id]
	if !ok {
		return
	}
	delete(u.firing, id)
	if !maps.Equal(earlier.Labels, labels) {
		u.add(earlier, u.now)
	}
}

// add keeps the end after the start even if another instance's clock is ahead, since Alertmanager rejects any other order.
func (u *alertUpdate) add(a alert, end time.Time) {
	a.EndsAt = end
	if a.StartsAt.After(end) {
		a.StartsAt = end
	}
	u.alerts = append(u.alerts, a)
}
