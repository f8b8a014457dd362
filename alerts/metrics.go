package alerts

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("netdrift_"+name, help, labels, nil)
}

var (
	findingsDesc   = describe("findings", "Differences between a target and its intent.", "target", "platform", "kind", "cause", "status", "severity")
	upDesc         = describe("target_up", "Whether the target's state is known.", "target")
	readableDesc   = describe("target_readable", "Whether the latest read of the target gave its whole configuration.", "target")
	comparedDesc   = describe("target_compared", "0 for a target that was read, and of which nothing is compared.", "target")
	lastReadDesc   = describe("target_last_read_timestamp_seconds", "When the latest whole read of the target began.", "target")
	unsavedDesc    = describe("target_unsaved", "Whether the running configuration has changes that a restart would lose.", "target")
	changesDesc    = describe("changes_total", "Differences from the baseline that were no findings.", "target", "platform")
	cappedDesc     = describe("findings_capped", "Findings past max_findings, which are only counted.", "target")
	resourcesDesc  = describe("resources", "Resources and rules of the target, by whether they are compared.", "target", "coverage")
	attributesDesc = describe("unsupported_attributes", "Attributes that are set and that netdrift cannot map.", "target")
	conflictsDesc  = describe("conflicts", "Nodes on which two resources or rules disagree.", "target")
	pendingDesc    = describe("events_pending", "Events that wait to be published.")
	publishedDesc  = describe("events_published_total", "Events that the stream has taken.")
	droppedDesc    = describe("events_dropped_total", "Events that were merged into later ones during an outage, or that the broker can never take.")
	shortenedDesc  = describe("events_shortened_total", "Events that the broker refused for their size, and took in a shorter form.")
	silencesDesc   = describe("silences", "Silences in force.")
)

// Describe describes nothing, since the labels of netdrift_target_info come from the config.
func (m *Manager) Describe(chan<- *prometheus.Desc) {}

// Collect builds the series of this instance's targets from their present state, so none outlives its subject.
func (m *Manager) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	var targets []*pb.Target
	labelNames := map[string]bool{}
	pending := 0
	for _, record := range m.records(false) {
		tally := record.tally()
		t := tally.status
		pending += tally.unsent
		if t == nil {
			continue
		}
		targets = append(targets, t)
		for name := range t.Labels {
			labelNames[name] = true
		}
		for class, count := range tally.counts {
			gauge(findingsDesc, float64(count), t.Name, t.Platform, class.kind, class.cause, class.status, class.severity)
		}
		gauge(upDesc, zeroOrOne(t.State != pb.StateUnknown), t.Name)
		gauge(readableDesc, zeroOrOne(t.WasRead()), t.Name)
		gauge(comparedDesc, zeroOrOne(t.Reason != pb.ReasonNothingCompared), t.Name)
		if t.Unsaved != nil {
			gauge(unsavedDesc, zeroOrOne(t.GetUnsaved()), t.Name)
		}
		if t.LastRead != nil {
			gauge(lastReadDesc, float64(t.LastRead.AsTime().UnixMilli())/1000, t.Name)
		}
		out <- prometheus.MustNewConstMetric(changesDesc, prometheus.CounterValue, float64(tally.changes), t.Name, t.Platform)
		gauge(cappedDesc, float64(t.Capped), t.Name)
		gauge(conflictsDesc, float64(len(t.Conflicts)), t.Name)
		gauge(resourcesDesc, float64(t.Coverage.GetChecked()), t.Name, "checked")
		gauge(resourcesDesc, float64(t.Coverage.GetUnsupported()), t.Name, "unsupported")
		gauge(resourcesDesc, float64(t.Coverage.GetSkipped()), t.Name, "skipped")
		gauge(attributesDesc, float64(t.Coverage.GetUnsupportedAttributes()), t.Name)
	}

	names := slices.Sorted(maps.Keys(labelNames))
	info := describe("target_info", "The target's platform and labels, for routing.", append([]string{"target", "platform"}, names...)...)
	for _, t := range targets {
		values := []string{t.Name, t.Platform}
		for _, name := range names {
			values = append(values, t.Labels[name])
		}
		gauge(info, 1, values...)
	}
	gauge(pendingDesc, float64(pending))
	gauge(silencesDesc, float64(m.silences.Active()))
	out <- prometheus.MustNewConstMetric(publishedDesc, prometheus.CounterValue, float64(m.published.Load()))
	out <- prometheus.MustNewConstMetric(shortenedDesc, prometheus.CounterValue, float64(m.shortened.Load()))
	out <- prometheus.MustNewConstMetric(droppedDesc, prometheus.CounterValue, float64(m.dropped.Load()))
}

func zeroOrOne(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// findingClass holds the labels by which findings are counted.
type findingClass struct{ kind, cause, status, severity string }

func classOf(f *pb.Finding) findingClass {
	return findingClass{f.Kind, f.Cause, f.Status, cmp.Or(f.Severity, pb.SeverityWarning)}
}

// tally is what the metrics show of a record.
type tally struct {
	status  *pb.Target
	counts  map[findingClass]int
	unsent  int
	changes uint64
}

// tallyTimeout is how long a scrape waits for a record that is being worked on, before it repeats the record's last tally.
const tallyTimeout = 20 * time.Millisecond

// tally counts findings by class. A class that has had any stays at 0, so that a fix is not a series that vanished.
func (r *Record) tally() *tally {
	for started := time.Now(); !r.mu.TryLock(); time.Sleep(time.Millisecond) {
		if last := r.lastTally.Load(); last != nil && time.Since(started) >= tallyTimeout {
			return last
		}
	}
	defer r.mu.Unlock()
	t := &tally{status: r.stored.Target, counts: make(map[findingClass]int, len(r.classes)), unsent: len(r.stored.Outbox), changes: r.changes}
	for class := range r.classes {
		t.counts[class] = 0
	}
	for _, entry := range r.entries {
		if f := entry.Finding; isShown(entry) {
			t.counts[classOf(f)]++
		}
	}
	r.lastTally.Store(t)
	return t
}
