package iosxe

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// An entry of an ACL or a prefix list can say one thing with different leaves, and a resync picks the CLI's:
// a host for a wildcard of 0.0.0.0, a name for an ICMP type and code, no "le 32" after a "ge".

// phrase is some leaves of an entry that say one thing together.
type phrase struct {
	leaves []string
	// meaning is the same for all ways to say one thing. It is "" if the leaves say nothing, or disagree.
	meaning func(entry model.Node) string
	// hasHostBits reports whether an address has bits that its mask covers, which a device clears. It may be nil.
	hasHostBits func(entry model.Node) bool
	// hosts are the leaves that can each hold the address of a single host.
	hosts []string
}

var (
	standardPhrases = []phrase{ipv4Phrase("any", []string{"host-address", "host"}, []string{"ipv4-address-prefix", "ipv4-prefix"}, "mask")}
	extendedPhrases = []phrase{
		ipv4Phrase("any", []string{"host-address", "host"}, []string{"ipv4-address"}, "mask"),
		ipv4Phrase("dst-any", []string{"dst-host-address", "dst-host"}, []string{"dest-ipv4-address"}, "dest-mask"),
		icmpPhrase("msg-type", icmpMessages),
	}
	ipv6Phrases = []phrase{
		ipv6Phrase("any", "source-host", "source-prefix"),
		ipv6Phrase("destination-any", "destination-host", "destination-prefix"),
		icmpPhrase("msg-type-case", icmpv6Messages),
	}
	prefixPhrases = []phrase{{leaves: []string{"ip", "ge", "le"}, meaning: prefixRange, hasHostBits: prefixHasHostBits}}
)

// respellerFor returns the Respell of a node, or nil.
func respellerFor(at place) func(live, declared model.Node) model.Node {
	var phrases []phrase
	switch {
	case at.is("trunk/allowed"):
		return respellTrunk
	case at.name == "std-ace":
		phrases = standardPhrases
	case at.name == "ace-rule" && at.isBelow("ipv6"):
		phrases = ipv6Phrases
	case at.name == "ace-rule" && at.isBelow("ip"):
		phrases = extendedPhrases
	case at.is("prefix-lists/prefixes"):
		phrases = prefixPhrases
	default:
		return nil
	}
	return func(live, declared model.Node) model.Node {
		for _, p := range phrases {
			live = p.respell(live, declared)
		}
		return live
	}
}

// respell gives live the declared leaves if both mean the same. One host in place of another is put into
// the declared leaves too, so that it is one changed value.
func (p phrase) respell(live, declared model.Node) model.Node {
	shown, wanted := p.meaning(live), p.meaning(declared)
	host, showsHost := strings.CutSuffix(shown, hostWildcard)
	isOtherHost := showsHost && strings.HasSuffix(wanted, hostWildcard)
	isAsWritten := p.hasHostBits != nil && p.hasHostBits(live)
	if shown == "" || isAsWritten || shown != wanted && !isOtherHost {
		return live
	}
	for _, name := range p.leaves {
		if s := live.Schema.Child(name); s != nil {
			live = live.Without(model.Path{s.Step()})
			if leaf := declared.Get(name); leaf.Exists() {
				live = live.With(nil, copyUnder(s, leaf))
			}
		}
	}
	for _, name := range p.hosts {
		if leaf := live.Get(name); leaf.Exists() && shown != wanted {
			live = live.With(nil, leaf.Schema.Leaf(host))
		}
	}
	return live
}

// agreed returns the one meaning that all which are given have, or else "".
func agreed(meanings []string) string {
	for _, meaning := range meanings {
		if meaning != meanings[0] {
			return ""
		}
	}
	return cmp.Or(meanings...)
}

const hostWildcard = " 0.0.0.0"

func ipv4Phrase(anyFlag string, hosts, addresses []string, wildcard string) phrase {
	meaning := func(entry model.Node) string {
		var meanings []string
		if entry.Get(anyFlag).Exists() {
			meanings = append(meanings, "0.0.0.0 255.255.255.255")
		}
		for _, name := range hosts {
			if host := entry.Get(name); host.Exists() {
				meanings = append(meanings, host.Value()+hostWildcard)
			}
		}
		bits := entry.Get(wildcard).Value()
		if entry.Schema.Name == "std-ace" { // it shows a host as its bare address
			bits = cmp.Or(bits, "0.0.0.0")
		}
		for _, name := range addresses {
			if address := entry.Get(name); address.Exists() {
				meanings = append(meanings, underWildcard(address.Value(), bits))
			}
		}
		return agreed(meanings)
	}
	hasHostBits := func(entry model.Node) bool {
		covered, _ := ipv4Bits(entry.Get(wildcard).Value())
		return slices.ContainsFunc(addresses, func(name string) bool {
			address, _ := ipv4Bits(entry.Get(name).Value())
			return address&covered != 0
		})
	}
	holders := slices.Concat(hosts, addresses)
	return phrase{leaves: append([]string{anyFlag, wildcard}, holders...), meaning: meaning, hasHostBits: hasHostBits, hosts: holders}
}

// underWildcard returns an address without the bits that its wildcard covers, which a device clears, and that wildcard.
func underWildcard(address, wildcard string) string {
	a, okAddress := ipv4Bits(address)
	w, okWildcard := ipv4Bits(wildcard)
	if !okAddress || !okWildcard {
		return ""
	}
	return ipv4Text(a&^w) + " " + ipv4Text(w)
}

func ipv4Bits(text string) (uint32, bool) {
	address, err := netip.ParseAddr(text)
	if err != nil || !address.Is4() {
		return 0, false
	}
	return binary.BigEndian.Uint32(address.AsSlice()), true
}

func ipv4Text(bits uint32) string {
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, bits))).String()
}

func ipv6Phrase(anyFlag, host, prefix string) phrase {
	masked := func(text string) string {
		parsed, err := netip.ParsePrefix(text)
		if err != nil {
			return ""
		}
		return parsed.Masked().String()
	}
	return phrase{leaves: []string{anyFlag, host, prefix}, meaning: func(entry model.Node) string {
		var meanings []string
		if entry.Get(anyFlag).Exists() {
			meanings = append(meanings, "::/0")
		}
		if leaf := entry.Get(host); leaf.Exists() {
			meanings = append(meanings, masked(leaf.Value()+"/128"))
		}
		if leaf := entry.Get(prefix); leaf.Exists() {
			meanings = append(meanings, masked(leaf.Value()))
		}
		return agreed(meanings)
	}}
}

// prefixRange returns the prefix of a prefix list's line, and the shortest and longest length that it matches.
func prefixRange(line model.Node) string {
	prefix, err := netip.ParsePrefix(line.Get("ip").Value())
	if err != nil {
		return ""
	}
	shortest, longest := line.Get("ge").Value(), line.Get("le").Value()
	if shortest != "" {
		longest = cmp.Or(longest, strconv.Itoa(prefix.Addr().BitLen()))
	}
	length := strconv.Itoa(prefix.Bits())
	return fmt.Sprint(prefix.Masked(), " ", cmp.Or(shortest, length), " ", cmp.Or(longest, length))
}

func prefixHasHostBits(line model.Node) bool {
	prefix, err := netip.ParsePrefix(line.Get("ip").Value())
	return err == nil && prefix != prefix.Masked()
}

func icmpPhrase(number string, messages map[string]string) phrase {
	const name, code = "named-msg-type", "msg-code"
	return phrase{leaves: []string{name, number, code}, meaning: func(entry model.Node) string {
		var meanings []string
		if leaf := entry.Get(name); leaf.Exists() {
			meanings = append(meanings, messages[leaf.Value()])
		}
		if leaf := entry.Get(number); leaf.Exists() {
			meanings = append(meanings, leaf.Value())
		}
		for i, meaning := range meanings {
			if given := entry.Get(code).Value(); meaning != "" && given != "" && !strings.HasSuffix(meaning, "/"+given) {
				meanings[i] += "/" + given
			}
		}
		return agreed(meanings)
	}}
}

// The models name these messages and give no numbers. Each is a type, or a type and a code, of IANA's ICMP and ICMPv6 registries.
var (
	icmpMessages = map[string]string{
		"echo-reply": "0", "unreachable": "3", "source-quench": "4", "redirect": "5", "alternate-address": "6", "echo": "8",
		"router-advertisement": "9", "router-solicitation": "10", "time-exceeded": "11", "parameter-problem": "12",
		"timestamp-request": "13", "timestamp-reply": "14", "information-request": "15", "information-reply": "16",
		"mask-request": "17", "mask-reply": "18", "traceroute": "30", "conversion-error": "31", "mobile-redirect": "32",
		"net-unreachable": "3/0", "host-unreachable": "3/1", "protocol-unreachable": "3/2", "port-unreachable": "3/3",
		"packet-too-big": "3/4", "source-route-failed": "3/5", "network-unknown": "3/6", "host-unknown": "3/7", "host-isolated": "3/8",
		"dod-net-prohibited": "3/9", "dod-host-prohibited": "3/10", "net-tos-unreachable": "3/11", "host-tos-unreachable": "3/12",
		"administratively-prohibited": "3/13", "host-precedence-unreachable": "3/14", "precedence-unreachable": "3/15",
		"net-redirect": "5/0", "host-redirect": "5/1", "net-tos-redirect": "5/2", "host-tos-redirect": "5/3",
		"ttl-exceeded": "11/0", "reassembly-timeout": "11/1",
		"general-parameter-problem": "12/0", "option-missing": "12/1", "no-room-for-option": "12/2",
	}
	icmpv6Messages = map[string]string{
		"unreachable": "1", "packet-too-big": "2", "time-exceeded": "3", "parameter-problem": "4", "echo-request": "128", "echo-reply": "129",
		"mld-query": "130", "mld-report": "131", "mld-reduction": "132", "router-solicitation": "133", "router-advertisement": "134",
		"nd-ns": "135", "nd-na": "136", "redirect": "137", "router-renumbering": "138",
		"dhaad-request": "144", "dhaad-reply": "145", "mpd-solicitation": "146", "mpd-advertisement": "147",
		"no-route": "1/0", "no-admin": "1/1", "beyond-scope": "1/2", "destination-unreachable": "1/3", "port-unreachable": "1/4",
		"source-policy": "1/5", "reject-route": "1/6", "hop-limit": "3/0", "reassembly-timeout": "3/1",
		"header": "4/0", "next-header": "4/1", "parameter-option": "4/2",
		"renum-command": "138/0", "renum-result": "138/1", "renum-seq-number": "138/255",
	}
)
