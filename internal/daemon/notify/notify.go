// Package notify sends the stream of events on to Alertmanager, Slack, Teams and webhooks.
//
// Each receiver has a cursor in the store that says how far it has been served. An instance claims a burst
// of events by a compare-and-swap of that cursor, sends it, and moves the cursor on. So a restart loses
// nothing, and of a cluster's instances only one sends.
package notify

import (
	"context"
	"log/slog"
	"reflect"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/store"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Stream is the stream of events.
type Stream interface {
	Read(ctx context.Context, after store.Position, limit int) ([]store.Message, error)
}

// Store keeps the cursors. Get gives revision 0 for an absent key, and Put fails unless the key is at that revision.
type Store interface {
	Get(ctx context.Context, key string) (value []byte, revision uint64, err error)
	Put(ctx context.Context, key string, value []byte, revision uint64) (uint64, error)
}

// Fleet is the present state of the targets, from which Alertmanager's alerts are renewed.
type Fleet interface {
	Targets() []*pb.Target
	Findings() []*pb.Finding
}

// Options are what a Notifier works with. All but Instance are required.
type Options struct {
	Stream Stream
	Store  Store
	Fleet  Fleet
	// Instance is this instance's name in a cluster. It renews only the alerts of its own targets.
	Instance string
	Log      *slog.Logger
}

// Notifier serves the receivers of the config. It is safe across goroutines, and is a prometheus.Collector.
type Notifier struct {
	options Options
	changed chan struct{}

	mu        sync.Mutex
	settings  settings
	endpoints []*endpoint // those that are served, for the metrics
}

type settings struct {
	receivers []config.Receiver
	page      links
	// appliedAt is where a receiver without a cursor starts, so that a new one is not sent last week's events.
	appliedAt time.Time
}

// New returns a Notifier without receivers.
func New(options Options) *Notifier {
	return &Notifier{options: options, changed: make(chan struct{}, 1)}
}

// Apply replaces the receivers, and the address of the status page to which messages link. It does not block.
func (n *Notifier) Apply(receivers []config.Receiver, pageURL string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if links(pageURL) == n.settings.page && reflect.DeepEqual(receivers, n.settings.receivers) {
		return
	}
	n.settings = settings{receivers: receivers, page: links(pageURL), appliedAt: time.Now()}
	wait.Signal(n.changed)
}

// Run serves the receivers until ctx ends.
func (n *Notifier) Run(ctx context.Context) {
	stop := func() {}
	for {
		select {
		case <-ctx.Done():
			stop()
			return
		case <-n.changed:
			stop()
			stop = n.start(ctx)
		}
	}
}

// start serves the present receivers, and returns what stops them and waits for their end.
func (n *Notifier) start(ctx context.Context) (stop func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	n.endpoints = nil
	for _, receiver := range n.settings.receivers {
		e := &endpoint{receiver: receiver, log: n.options.Log.With("receiver", receiver.Name)}
		n.endpoints = append(n.endpoints, e)
		q := &queue{stream: n.options.Stream, store: n.options.Store, endpoint: e, start: n.settings.appliedAt}
		if receiver.Type == config.ReceiverAlertmanager {
			manager := &alertmanager{endpoint: e, fleet: n.options.Fleet, instance: n.options.Instance, page: n.settings.page}
			running.Go(func() { manager.renewAlerts(ctx) })
			q.sender = manager
		} else {
			q.sender = &messenger{endpoint: e, page: n.settings.page}
		}
		running.Go(func() { q.run(ctx) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

var (
	upDesc       = prometheus.NewDesc("netdrift_receiver_up", "Whether the receiver took the latest request.", []string{"receiver"}, nil)
	requestsDesc = prometheus.NewDesc("netdrift_notifications_total", "Requests to a receiver, by their outcome.", []string{"receiver", "outcome"}, nil)
)

// Describe implements prometheus.Collector.
func (n *Notifier) Describe(out chan<- *prometheus.Desc) {
	out <- upDesc
	out <- requestsDesc
}

// Collect implements prometheus.Collector.
func (n *Notifier) Collect(out chan<- prometheus.Metric) {
	n.mu.Lock()
	endpoints := n.endpoints
	n.mu.Unlock()
	for _, e := range endpoints {
		up := 1.0
		if e.failing.Load() {
			up = 0
		}
		out <- prometheus.MustNewConstMetric(upDesc, prometheus.GaugeValue, up, e.receiver.Name)
		for outcome, count := range map[string]uint64{"sent": e.sent.Load(), "failed": e.failed.Load(), "rejected": e.rejected.Load()} {
			out <- prometheus.MustNewConstMetric(requestsDesc, prometheus.CounterValue, float64(count), e.receiver.Name, outcome)
		}
	}
}
