package daemon

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
)

func (d *Daemon) metrics() prometheus.Gatherer {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		d.alerts, d.notifier, d.scrape.Usage(), daemonCollector{d},
	)
	if d.syslog != nil {
		registry.MustRegister(d.syslog.Metrics())
	}
	return registry
}

// daemonCollector describes nothing, since its intents come and go with the config.
type daemonCollector struct{ *Daemon }

func (daemonCollector) Describe(chan<- *prometheus.Desc) {}

func (d daemonCollector) Collect(out chan<- prometheus.Metric) {
	emit := func(kind prometheus.ValueType, name, help string, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("netdrift_"+name, help, nil, labels), kind, value)
	}
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		emit(prometheus.GaugeValue, name, help, value, labels)
	}
	gauge("build_info", "The running release.", 1, prometheus.Labels{"version": d.options.Version})
	gauge("config_last_reload_successful", "Whether the latest reload of the config succeeded.", zeroOrOne(!d.reloadFailed.Load()), nil)
	gauge("config_last_reload_success_timestamp_seconds", "When the config in force was loaded.", float64(d.reloadedAt.Load()), nil)
	gauge("nats_up", "Whether the broker takes events.", zeroOrOne(d.broker.Up()), nil)
	gauge("history_up", "Whether the history can be written.", zeroOrOne(d.copier.Up()), nil)
	gauge("store_up", "Whether findings can be stored.", zeroOrOne(d.bucket.Up()), nil)
	emit(prometheus.CounterValue, "store_damaged_total", "Times that something stored was found damaged or lost.", float64(d.bucket.Damaged()+d.alerts.Damaged()), nil)
	d.inventoryMetrics(gauge)
	if member := d.member; member != nil {
		gauge("cluster_instances", "Instances that hold a lease, or 0 while this one holds none.", zeroOrOne(member.HasLease())*float64(member.View().Size()), nil)
	}
	for _, status := range d.scrape.Intents().Statuses() {
		out <- prometheus.MustNewConstMetric(intentUpDesc, prometheus.GaugeValue, zeroOrOne(status.Up), status.Name)
		out <- prometheus.MustNewConstMetric(intentSerialDesc, prometheus.GaugeValue, float64(status.Serial), status.Name)
		out <- prometheus.MustNewConstMetric(unassignedDesc, prometheus.GaugeValue, float64(len(status.Unassigned)), status.Name)
	}
}

var (
	intentUpDesc     = intentDesc("up", "Whether every document of the intent can be read.")
	intentSerialDesc = intentDesc("serial", "The greatest serial among the intent's states.")
	unassignedDesc   = intentDesc("unassigned_resources", "Resources and rules that belong to no target.")
)

func intentDesc(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("netdrift_intent_"+name, help, []string{"intent"}, nil)
}

func zeroOrOne(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
