//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/internal/platform/ndo"
	"github.com/netdrift/netdrift/internal/web"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// tenfold reports how much more CPU ten times one input takes.
func (b *benchmark) tenfold() {
	for _, row := range []struct {
		title string
		size  int
		cpu   func(size int) time.Duration
	}{
		{"findings in one leaf-list", b.entries, leafListFindings},
		{"findings in NDO's static ports", b.entries, staticPortFindings},
		{"silences beside findings", max(b.entries/10, 1), b.silences},
	} {
		small, large := row.cpu(row.size), row.cpu(10*row.size)
		detail := fmt.Sprintf("%v for %d, %v for %d", brief(large), 10*row.size, brief(small), row.size)
		b.report(figure{"ten times the " + row.title, float64(large) / float64(small), "×", 12, detail})
	}
}

// listOf fills a template with each number below count, less those that leave a remainder when divided by three.
func listOf(template string, count, skipped int) string {
	var items []string
	for i := range count {
		if i%3 != skipped {
			items = append(items, fmt.Sprintf(template, i+1))
		}
	}
	return strings.Join(items, ",")
}

func leafListFindings(entries int) time.Duration {
	return assessing(assess.Target{Name: "r1", Platform: platform}, "iosxe_route_map",
		`{"id":"Cisco-IOS-XE-native:native/route-map=M","name":"M","entries":[{"seq":10,"operation":"permit",
		"match_ip_address_prefix_lists":[`+listOf(`"P%d"`, entries, 0)+`]}]}`,
		`{"`+iosxe.NativeRoot+`":{"route-map":[{"name":"M","Cisco-IOS-XE-route-map:route-map-without-order-seq":[{"seq_no":10,"operation":"permit",
		"match":{"ip":{"address":{"prefix-list":[`+listOf(`"P%d"`, entries, 1)+`]}}}}]}]}}`, entries/2)
}

func staticPortFindings(ports int) time.Duration {
	return assessing(assess.Target{Name: "ndo", Platform: ndo.New(model.MaskKey{})}, "mso_schema_site_anp_epg_bulk_staticport",
		`{"id":"x","schema_id":"s1","site_id":"site1","template_name":"T","anp_name":"a","epg_name":"e",
		"static_ports":[`+listOf(`{"pod":"pod-1","leaf":"101","path":"eth1/%d","vlan":1}`, ports, 0)+`]}`,
		`{"schemas":[{"id":"s1","displayName":"S","templates":[{"name":"T"}],"sites":[{"siteId":"site1","templateName":"T",
		"anps":[{"anpRef":"/schemas/s1/templates/T/anps/a","epgs":[{"epgRef":"/schemas/s1/templates/T/anps/a/epgs/e",
		"staticPorts":[`+listOf(`{"path":"topology/pod-1/paths-101/pathep-[eth1/%d]","portEncapVlan":2}`, ports, 1)+`]}]}]}]}]}`, ports/2)
}

// assessing returns the CPU that it takes to read a state of one resource and a configuration, and to describe the findings.
// It is the least of three runs.
func assessing(target assess.Target, resourceType, attributes, live string, leastFindings int) time.Duration {
	state := fmt.Appendf(nil, `{"version":4,"serial":1,"lineage":"bench","resources":[{"mode":"managed","type":%q,"name":"this",
		"provider":"provider[\"example.com/ciscodevnet/%s\"]","instances":[{"attributes":%s}]}]}`, resourceType, target.Platform.Provider(), attributes)
	least := waitTimeout
	for range 3 {
		runtime.GC()
		before := cpuOf(os.Getpid())
		parts, _, err := assess.SplitByTarget(must(intent.Parse(bytes.NewReader(state), intent.Options{})), assess.Route{Default: target.Name}, []assess.Target{target})
		check(err)
		findings, _ := assess.Assess(target, []*assess.TargetIntent{parts[target.Name]}, must(target.Platform.Decode([]byte(live))))
		if len(findings) < leastFindings {
			check(fmt.Errorf("%s has only %d findings", resourceType, len(findings)))
		}
		least = min(least, cpuOf(os.Getpid())-before)
	}
	return least
}

// silences returns the daemon's CPU for a finding on each of some targets, a silence for each, and another finding on each.
func (b *benchmark) silences(targets int) time.Duration {
	f := startFleet(Size{targets, 2 * tinyLeaves})
	defer f.stop()
	d := b.startDaemon("silences", f, layout{settings: "confirm: 0s"})
	defer d.stop()
	client := d.client()
	defer client.Close()
	delays, stop := d.subscribe(targets)
	defer stop()
	d.awaitRest()
	before := d.cpu()
	d.profile(b.profiles, "silences", func() {
		f.drift(Change{Devices: targets}, delays)
		for number := range targets {
			must(client.AddSilence(context.Background(), &pb.Silence{
				Selector: &pb.Selector{Target: newDevice(number, 0).name(), Path: "*Loopback[name=0]*"},
				Author:   "bench", Reason: "maintenance", EndsAt: timestamppb.New(time.Now().Add(time.Hour)),
			}))
		}
		f.drift(Change{Devices: targets, Customer: declaredEvery}, delays)
		d.awaitRest()
	})
	return d.cpu() - before
}

func (d *runningDaemon) client() *web.Client {
	token := func() (string, error) {
		text, err := os.ReadFile(filepath.Join(d.dir, "data", "token"))
		return strings.TrimSpace(string(text)), err
	}
	return must(web.NewClient(web.ClientOptions{URL: "http://" + d.web, Token: token}))
}
