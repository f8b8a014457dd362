//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
)

// A device is a row of customers, each with one entry in each of these lists. Terraform declares every fifth customer.
// In the templates, a string that starts with # stands for a number.
var lists = []struct{ before, entry, resourceType, attributes string }{{
	`"interface":{"GigabitEthernet":[`,
	`{"name":"${port}","description":"to ${name}, circuit ${id}","mtu":9000,"load-interval":30,"vrf":{"forwarding":"${name}"},` +
		`"ip":{"redirects":false,"address":{"primary":{"address":"10.${net}.1","mask":"255.255.255.252"}}},"Cisco-IOS-XE-ethernet:negotiation":{"auto":true}}`,
	"iosxe_interface_ethernet",
	`{"id":"Cisco-IOS-XE-native:native/interface/GigabitEthernet=${port}","type":"GigabitEthernet","name":"${port}","description":"to ${name}, circuit ${id}",
	"mtu":9000,"load_interval":30,"vrf_forwarding":"${name}","ip_redirects":false,"ipv4_address":"10.${net}.1","ipv4_address_mask":"255.255.255.252","negotiation_auto":true}`,
}, {
	`],"Loopback":[`,
	`{"name":"#${n}","description":"${note}","ip":{"address":{"primary":{"address":"10.${net}.255","mask":"255.255.255.255"}}}}`,
	"iosxe_interface_loopback",
	`{"id":"Cisco-IOS-XE-native:native/interface/Loopback=${n}","name":"#${n}","description":"${note}","ipv4_address":"10.${net}.255","ipv4_address_mask":"255.255.255.255"}`,
}, {
	`]},"vlan":{"Cisco-IOS-XE-vlan:vlan-list":[`,
	`{"id":"#${vlan}","name":"${name}"}`,
	"iosxe_vlan",
	`{"id":"Cisco-IOS-XE-native:native/vlan/Cisco-IOS-XE-vlan:vlan-list=${vlan}","vlan_id":"#${vlan}","name":"${name}","shutdown":false}`,
}, {
	`]},"ip":{"access-list":{"Cisco-IOS-XE-acl:standard":[`,
	`{"name":"${name}_IN","access-list-seq-rule":[{"sequence":"10","permit":{"std-ace":{"host-address":"10.${net}.2"}}},` +
		`{"sequence":"20","permit":{"std-ace":{"ipv4-address-prefix":"10.${net}.128","mask":"0.0.0.63"}}},{"sequence":"30","deny":{"std-ace":{"any":[null],"log":[null]}}}]}`,
	"iosxe_access_list_standard",
	`{"id":"Cisco-IOS-XE-native:native/ip/access-list/Cisco-IOS-XE-acl:standard=${name}_IN","name":"${name}_IN","entries":[{"sequence":10,"permit_host":"10.${net}.2"},
	{"sequence":20,"permit_prefix":"10.${net}.128","permit_prefix_mask":"0.0.0.63"},{"sequence":30,"deny_any":true,"deny_log":true}]}`,
}, {
	`]},"route":{"ip-route-interface-forwarding-list":[`,
	`{"prefix":"10.${net}.128","mask":"255.255.255.192","fwd-list":[{"fwd":"10.${net}.2","tag":"#${id}"},{"fwd":"10.${net}.6","metric":20}]}`,
	"iosxe_static_route",
	`{"id":"Cisco-IOS-XE-native:native/ip/route/ip-route-interface-forwarding-list=10.${net}.128,255.255.255.192","prefix":"10.${net}.128","mask":"255.255.255.192",
	"next_hops":[{"next_hop":"10.${net}.2","tag":"#${id}"},{"next_hop":"10.${net}.6","distance":20}]}`,
}, {
	`]}},"route-map":[`,
	`{"name":"${name}_OUT","Cisco-IOS-XE-route-map:route-map-without-order-seq":[{"seq_no":10,"operation":"permit",` +
		`"match":{"source-protocol":{"bgp":["#${asn}"]},"ip":{"address":{"prefix-list":["${name}"]}}}},{"seq_no":65535,"operation":"deny"}]}`,
	"iosxe_route_map",
	`{"id":"Cisco-IOS-XE-native:native/route-map=${name}_OUT","name":"${name}_OUT","entries":[
	{"seq":10,"operation":"permit","match_source_protocol_bgp":["${asn}"],"match_ip_address_prefix_lists":["${name}"]},{"seq":65535,"operation":"deny"}]}`,
}, {
	`],"router":{"Cisco-IOS-XE-bgp:bgp":[{"id":65000,"neighbor":[`,
	`{"id":"10.${net}.2","remote-as":"#${asn}","description":"peer of ${name}"}`,
	"iosxe_bgp_neighbor",
	`{"id":"Cisco-IOS-XE-native:native/router/Cisco-IOS-XE-bgp:bgp=65000/neighbor=10.${net}.2","asn":"65000","ip":"10.${net}.2","remote_as":"${asn}","description":"peer of ${name}"}`,
}}

const (
	afterLists        = `]}]}}`
	firstNote         = "router id for CUST_"
	leavesPerCustomer = 40 // values in the JSON, keys included
	declaredEvery     = 5
)

type device struct {
	number, customers int
	notes             map[int]string // the descriptions of loopbacks that were edited, by customer
}

func newDevice(number, leaves int) device {
	return device{number, leaves / leavesPerCustomer, map[int]string{}}
}

func (d device) name() string { return fmt.Sprint("r", d.number) }

// fill gives a template one customer's values, which no other customer in a fleet has.
func (d device) fill(template string, customer int) string {
	id := d.number*d.customers + customer
	return os.Expand(template, func(name string) string {
		switch name {
		case "device":
			return d.name()
		case "n":
			return strconv.Itoa(customer)
		case "id":
			return strconv.Itoa(100000 + id)
		case "name":
			return "CUST_" + strconv.Itoa(id)
		case "port":
			return fmt.Sprintf("%d/0/%d", 1+customer/48, 1+customer%48)
		case "net":
			return fmt.Sprintf("%d.%d", id>>8&255, id&255)
		case "vlan":
			return strconv.Itoa(2 + id%4000)
		case "asn":
			return strconv.Itoa(4200000000 + id)
		}
		if note, edited := d.notes[customer]; edited {
			return note
		}
		return firstNote + strconv.Itoa(id)
	})
}

// notePath leads to the leaf that the benchmark edits.
func notePath(customer int) string {
	return fmt.Sprintf("/Cisco-IOS-XE-native:native/interface/Loopback[name=%d]/description", customer)
}

// config returns the content of native, as gNMI carries it.
func (d device) config() []byte {
	text := fmt.Appendf(nil, `{"version":"17.15","hostname":%q,`, d.name())
	for i, list := range lists {
		text = append(text, list.before...)
		for customer := range d.customers {
			text = append(append(text, d.fill(templates()[i].entry, customer)...), ',')
		}
		text = text[:len(text)-1]
	}
	return bytes.Clone(append(text, afterLists...))
}

// state returns the Terraform state of some devices.
func state(devices ...device) []byte {
	text := []byte(`{"version":4,"terraform_version":"1.15.5","serial":1,"lineage":"bench","outputs":{},"resources":[`)
	for i, list := range lists {
		text = fmt.Appendf(text, `{"mode":"managed","type":%q,"name":"customer","provider":"provider[\"example.com/ciscodevnet/iosxe\"]","instances":[`, list.resourceType)
		for _, d := range devices {
			for customer := 0; customer < d.customers; customer += declaredEvery {
				text = append(append(text, d.fill(templates()[i].instance, customer)...), ',')
			}
		}
		text = append(text[:len(text)-1], "]},"...)
	}
	return append(text[:len(text)-1], "]}"...)
}

type template struct{ entry, instance string }

var templates = sync.OnceValue(func() (all []template) {
	number := regexp.MustCompile(`"#([^"]*)"`)
	for _, list := range lists {
		attributes := map[string]any{"device": "${device}"}
		check(json.Unmarshal([]byte(list.attributes), &attributes))
		mappings := catalog.Mappings(list.resourceType)
		addNulls(attributes, mappings[len(mappings)-1].Attributes)
		instance := strings.Replace(`{"index_key":"${device}/${name}","schema_version":0,"attributes":?,"sensitive_attributes":[]}`,
			"?", string(must(json.Marshal(attributes))), 1)
		all = append(all, template{number.ReplaceAllString(list.entry, "$1"), number.ReplaceAllString(instance, "$1")})
	}
	return all
})

// addNulls adds each attribute that is not set, as the provider does. Those are most of a state.
func addNulls(object map[string]any, attributes []catalog.Attribute) {
	for _, a := range attributes {
		entries, _ := object[a.Name].([]any)
		for _, entry := range entries {
			if entry, ok := entry.(map[string]any); ok {
				addNulls(entry, a.Attributes)
			}
		}
		if _, set := object[a.Name]; !set {
			object[a.Name] = nil
		}
	}
}
