package iosxe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/model"
)

// ports returns a configuration of 5,000 leaves, and resources that declare a fifth of them.
func ports(firstDescription string) (config []byte, resources []string) {
	entries := make([]string, 500)
	for i := range entries {
		description := fmt.Sprint("port ", i)
		if i%5 == 0 {
			resources = append(resources, fmt.Sprintf(`iosxe_interface_ethernet {"type":"GigabitEthernet","name":"1/0/%d","description":%q,"mtu":9000,`+
				`"shutdown":true,"load_interval":30,"bandwidth":1000,"vrf_forwarding":"BLUE","ip_redirects":false,"ipv4_address":"10.0.%d.%d","ipv4_address_mask":"255.255.255.0"}`,
				i, description, i/256, i%256))
		}
		if i == 0 {
			description = firstDescription
		}
		entries[i] = fmt.Sprintf(`{"name":"1/0/%d","description":%q,"mtu":9000,"shutdown":[null],"load-interval":30,"bandwidth":{"kilobits":1000},`+
			`"vrf":{"forwarding":"BLUE"},"ip":{"redirects":false,"address":{"primary":{"address":"10.0.%d.%d","mask":"255.255.255.0"}}}}`, i, description, i/256, i%256)
	}
	return []byte(`{"Cisco-IOS-XE-native:native":{"interface":{"GigabitEthernet":[` + strings.Join(entries, ",") + `]}}}`), resources
}

// BenchmarkChangedRead decodes and compares 5,000 leaves of which one has changed, in turns with encoding/json into any.
func BenchmarkChangedRead(b *testing.B) {
	original, resources := ports("port 0")
	changed, _ := ports("by hand")
	claims, _ := declare(resources...)
	before := decode(b, original)
	var ours, baseline time.Duration
	for b.Loop() {
		start := time.Now()
		if delta := compare.Since(claims, before, decode(b, changed)); len(delta.Found) != 1 {
			b.Fatalf("found %q", brief(delta.Found))
		}
		middle := time.Now()
		var document any
		if err := json.Unmarshal(changed, &document); err != nil {
			b.Fatal(err)
		}
		ours, baseline = ours+middle.Sub(start), baseline+time.Since(middle)
	}
	b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
	b.ReportMetric(float64(ours)/float64(baseline), "x-encoding/json")
}

func BenchmarkDecode(b *testing.B) {
	config, _ := ports("port 0")
	for form, data := range map[string][]byte{"JSON": config, "XML": xmlDocument(decode(b, config))} {
		b.Run(form, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				decode(b, data)
			}
		})
	}
}

// BenchmarkFirstComparison is what a command pays for a small case, with a schema that has yet to grow.
func BenchmarkFirstComparison(b *testing.B) {
	b.ReportAllocs()
	live := []byte(`{"native":{` + routeMap(`"description":"Entry 10"`) + `}}`)
	for b.Loop() {
		resourceTypes.Clear()
		p := New(model.MaskKey{})
		tree, err := p.Decode(live)
		claims := model.NewClaims(p.Schema(), p)
		p.Declare(claims, &model.Owner{}, p.Redact(resourceOf(github)), tree)
		if err != nil || len(compare.All(claims, tree, compare.Options{})) != 1 {
			b.Fatal("expected one finding", err)
		}
	}
}

// BenchmarkDeclareLarge redacts and declares the 1,000 resources of the corpus's largest state.
func BenchmarkDeclareLarge(b *testing.B) {
	document, err := intent.Parse(bytes.NewReader(readShared(b, "corpus/iosxe/scenarios/large/terraform.tfstate")), intent.Options{Providers: []string{"iosxe"}})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		claims := model.NewClaims(xe.Schema(), xe)
		for _, resource := range document.Resources {
			xe.Declare(claims, &model.Owner{}, xe.Redact(resource), model.Node{})
		}
	}
}
