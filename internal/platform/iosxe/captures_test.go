package iosxe

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

var wholeCaptures = []string{
	"csr1000v-17.3-base.json", "csr1000v-17.3-vpn.json", "csr1000v-17.3-loopbacks.json", "csr1000v-17.3-twins.xml",
	"csr1000v-17.3-oneline.xml", "c9300-17.3.xml", "csr1000v-16.12-a.xml", "csr1000v-16.12-b.xml",
}

func readShared(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(testenv.Shared(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func capture(t testing.TB, name string) model.Node {
	t.Helper()
	return decode(t, readShared(t, "captures/"+name))
}

func TestCapturesEqualThemselvesAndKeepNoSecret(t *testing.T) {
	for _, name := range append(slices.Clone(wholeCaptures), "ospf-edit-after.xml") {
		t.Run(name, func(t *testing.T) {
			tree := capture(t, name)
			if err := xe.CheckComplete(tree); (err == nil) != slices.Contains(wholeCaptures, name) {
				t.Errorf("CheckComplete gave %v", err)
			}
			snapshot, err := xe.Encode(tree)
			if err != nil {
				t.Fatal(err)
			}
			for _, encoded := range [][]byte{snapshot, xmlDocument(tree)} {
				if leak := regexp.MustCompile(`.{0,40}CANARY-secret.{0,9}`).Find(encoded); leak != nil {
					t.Errorf("a secret is kept: %s", leak)
				}
				wantLines(t, brief(compare.All(claimsOf(tree), decode(t, encoded), strict)))
			}
		})
	}
}

// Each pair differs as the README of the captures says, secret values aside. A difference is given at its topmost node.
func TestCapturePairs(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []string
	}{
		{"csr1000v-17.3-base.json", "csr1000v-17.3-loopbacks.json", []string{
			"changed banner/motd/banner", "unmanaged banner/login", "unmanaged ntp",
			"unmanaged interface/Loopback[name=12]", "unmanaged interface/Loopback[name=55]", "unmanaged interface/Loopback[name=110]",
			"unmanaged interface/Loopback[name=330]", "unmanaged interface/Loopback[name=331]",
		}},
		{"csr1000v-17.3-base.json", "csr1000v-17.3-vpn.json", []string{
			"missing enable", "unmanaged vrf", "unmanaged login/on-failure", "unmanaged crypto/ikev2", "unmanaged crypto/ipsec", "unmanaged router",
			"unmanaged interface/Tunnel[name=777700]", "unmanaged interface/Tunnel[name=777701]",
			"unmanaged route-map[name=CLA_IN_PRI]", "unmanaged route-map[name=CLA_IN_SEC]",
			"unmanaged route-map[name=CLA_OUT_PRI]", "unmanaged route-map[name=CLA_OUT_SEC]",
		}},
		{"csr1000v-16.12-a.xml", "csr1000v-16.12-b.xml", []string{
			"missing username[name=vrnetlab]", "unmanaged username[name=boxen]",
			"missing ip/ssh/pubkey-chain/username[name=vrnetlab]", "unmanaged ip/ssh/pubkey-chain/username[name=boxen]",
		}},
		{"ospf-edit-before.xml", "ospf-edit-after.xml", []string{
			"unmanaged key", "unmanaged interface/Tunnel[name=100]/ip/ospf/authentication", "unmanaged router/ospf[id=1]/auto-cost/reference-bandwidth",
			"unmanaged router/ospf[id=1]/passive-interface/interface", "unmanaged router/ospf[id=1]/ttl-security/all-interfaces",
		}},
	} {
		t.Run(c.after, func(t *testing.T) {
			var got []string
			for _, f := range compare.All(claimsOf(capture(t, c.before)), capture(t, c.after), strict) {
				got = append(got, string(f.Kind)+" "+strings.TrimPrefix(f.Path.String(), "/native/"))
			}
			wantLines(t, got, c.want...)
		})
	}
}

func TestWhatDevicesMadeThemselvesIsNotStale(t *testing.T) {
	claims, _ := declare(
		`iosxe_crypto_pki {"trustpoints":[{"id":"OURS"}]}`,
		`iosxe_prefix_list {"prefixes":[{"name":"OURS","seq":10}]}`,
	)
	for _, name := range wholeCaptures {
		wantLines(t, brief(compare.All(claims, capture(t, name), strict)), "missing trustpoint[id=OURS]", "missing prefix-lists")
	}
}
