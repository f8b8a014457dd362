//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/sim/apic"
)

const (
	fabricTenants = 50
	// A bridge domain comes with a relation and a subnet, so this makes 400 objects in each tenant.
	domainsPerTenant = 133
)

func bridgeDomainDN(tenant, number int) string {
	return fmt.Sprintf("uni/tn-t%d/BD-b%d", tenant, number)
}

// fabricFiles returns the objects of a fabric, and a state that declares each of its bridge domains.
func fabricFiles() (live, state []byte) {
	var objects, instances []string
	for tenant := range fabricTenants {
		for number := range domainsPerTenant {
			dn := bridgeDomainDN(tenant, number)
			objects = append(objects, fmt.Sprintf(`{"fvBD":{"attributes":{"dn":%q,"descr":"0","arpFlood":"yes","unicastRoute":"yes"},"children":[
				{"fvRsCtx":{"attributes":{"tnFvCtxName":"main"}}},{"fvSubnet":{"attributes":{"ip":"10.%d.%d.1/24","scope":"public"}}}]}}`, dn, tenant, number))
			instances = append(instances, fmt.Sprintf(`{"index_key":%[1]q,"attributes":{"id":%[1]q,"description":"0","arp_flooding":"yes",
				"relation_to_vrf":{"vrf_name":"main"}}}`, dn))
		}
	}
	live = fmt.Appendf(nil, `{"imdata":[%s]}`, strings.Join(objects, ","))
	state = fmt.Appendf(nil, `{"version":4,"serial":1,"lineage":"bench","resources":[{"mode":"managed","type":"aci_bridge_domain","name":"this",
		"provider":"provider[\"example.com/ciscodevnet/aci\"]","instances":[%s]}]}`, strings.Join(instances, ","))
	return live, state
}

// fabric measures the load on an APIC, and the delay, while one of its tenants changes every second.
// It lasts one interval, so the requests include one full read.
func (b *benchmark) fabric() {
	live, state := fabricFiles()
	fabric := must(apic.Start(live, apic.Options{Username: "bench", Password: password}))
	defer fabric.Close()
	d := &runningDaemon{dir: must(os.MkdirTemp(b.dir, "")), web: freeAddress(), nats: freeAddress()}
	config := fmt.Appendf(nil, "listen: %s\nnats: {listen: %q}\nstate_dir: data\nintents: [{name: fabric, source: state.json, target: dc}]\n"+
		"targets: [{name: dc, apic: {urls: [%q]}, interval: %s, username: bench, password: %s, tls: {fingerprint: %q}}]\n",
		d.web, d.nats, fabric.URLs()[0], b.interval, password, fabric.Fingerprint())
	check(os.WriteFile(filepath.Join(d.dir, "state.json"), state, 0o600))
	check(os.WriteFile(filepath.Join(d.dir, "netdrift.yaml"), config, 0o600))
	d.process = startChild()
	defer d.stop()
	call[bool](d.process, "Subject.Daemon", filepath.Join(d.dir, "netdrift.yaml"))
	await("the daemon to subscribe, and to read after that", 100*time.Millisecond, func() bool {
		requests := fabric.Requests()
		subscribed := slices.ContainsFunc(requests, func(r string) bool { return strings.Contains(r, "aaaUser") && strings.Contains(r, "subscription=yes") })
		return subscribed && strings.HasPrefix(requests[len(requests)-1], "GET /api/mo/uni.json") && d.count(judged) == 1
	})

	changes := min(int(b.interval/time.Second), domainsPerTenant)
	heard, stop := d.subscribe(changes)
	defer stop()
	fabric.ResetRequests()
	started, cpu := time.Now(), d.cpu()
	for number := range changes {
		check(fabric.Set("alice", bridgeDomainDN(0, number), "descr", strconv.FormatInt(time.Now().UnixNano(), 10)))
		time.Sleep(time.Until(started.Add(time.Duration(number+1) * time.Second)))
	}
	requests, seconds := len(fabric.Requests()), time.Since(started).Seconds()
	load := fmt.Sprintf("%d requests in %.0f s, at %.0f%% of a core", requests, seconds, 100*(d.cpu()-cpu).Seconds()/seconds)
	await("every change to be reported", 100*time.Millisecond, func() bool { return len(heard) == changes })
	delays := make([]time.Duration, changes)
	for i := range delays {
		delays[i] = <-heard
	}
	slices.Sort(delays)
	b.report(figure{"a busy tenant among 50: requests to the APIC", float64(requests) / seconds, "/s", 3, load})
	b.report(figure{"a busy tenant among 50: the slowest change", delays[changes-1].Seconds(), " s", 5, fmt.Sprintf("p50 %.1f s", delays[changes/2].Seconds())})
}
