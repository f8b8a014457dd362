package scrape

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/netdrift/netdrift/collector"
)

// runningCollectors holds the collector of each worker, by its target's name, for those who must not wait for a worker.
type runningCollectors struct{ byName sync.Map }

// add lists a collector until remove is called.
func (r *runningCollectors) add(name string, c *collector.Collector) (remove func()) {
	r.byName.Store(name, c)
	return func() { r.byName.CompareAndDelete(name, c) }
}

// Collector returns the collector of a target, or nil if this instance does not read it.
func (m *Manager) Collector(name string) *collector.Collector {
	running, _ := m.collectors.byName.Load(name)
	c, _ := running.(*collector.Collector)
	return c
}

// Usage returns the metrics on what each target has been asked.
func (m *Manager) Usage() prometheus.Collector { return &m.collectors }

var (
	requestsDesc = usageDesc("requests_total", "Requests sent to the target, on all protocols.")
	bytesDesc    = usageDesc("received_bytes_total", "Bytes of the target's answers and notifications.")
	readsDesc    = usageDesc("reads_total", "Reads of the target, good or failed.")
	readTimeDesc = usageDesc("read_seconds_total", "Time that the reads of the target have taken.")
)

func usageDesc(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("netdrift_target_"+name, help, []string{"target"}, nil)
}

// Describe implements prometheus.Collector.
func (*runningCollectors) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{requestsDesc, bytesDesc, readsDesc, readTimeDesc} {
		out <- desc
	}
}

// Collect implements prometheus.Collector.
func (r *runningCollectors) Collect(out chan<- prometheus.Metric) {
	for name, running := range r.byName.Range {
		counter := func(desc *prometheus.Desc, value float64) {
			out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, value, name.(string))
		}
		usage := running.(*collector.Collector).Usage()
		counter(requestsDesc, float64(usage.Requests))
		counter(bytesDesc, float64(usage.ReceivedBytes))
		counter(readsDesc, float64(usage.Reads))
		counter(readTimeDesc, usage.ReadTime.Seconds())
	}
}
