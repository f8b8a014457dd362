package iosxe

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/model"
)

// leafType is a leaf's YANG type.
type leafType struct{ catalog.Type }

// These map the catalog.Ref of a type, and of a leaf, to its leafType.
var leafTypes, typesByLeaf sync.Map

func typeOf(ref catalog.Ref) leafType {
	cached, ok := leafTypes.Load(ref)
	if !ok {
		cached, _ = leafTypes.LoadOrStore(ref, leafType{ref.Type()})
	}
	t, _ := cached.(leafType)
	return t
}

// typeOfLeaf returns a type without members for what is no leaf of the catalog.
func typeOfLeaf(s *model.Schema) leafType {
	if s.Adopted() {
		return leafType{}
	}
	if cached, ok := typesByLeaf.Load(refOf(s)); ok {
		return cached.(leafType)
	}
	var t leafType
	if ref := refOf(s).Node().Type; ref != 0 {
		t = typeOf(ref)
	}
	typesByLeaf.Store(refOf(s), t)
	return t
}

func (t leafType) has(member string) bool    { return slices.Contains(t.Members, member) }
func (t leafType) isOnly(member string) bool { return len(t.Members) == 1 && t.Members[0] == member }

func isIntegerType(member string) bool {
	return strings.HasPrefix(member, "int") || strings.HasPrefix(member, "uint")
}

// isBare reports whether RFC 7951 writes the value without quotes. In a union, the first member that fits decides.
func (t leafType) isBare(value string) bool {
	number, isNumber := plainInteger(value)
	for _, member := range t.Members {
		switch {
		case member == "string":
			return false
		case member == "boolean" && (value == "true" || value == "false"):
			return true
		case isNumber && isIntegerType(member) && withinBounds(member, number):
			name, _, _ := strings.Cut(member, " ")
			return !strings.Contains(name, "64")
		}
	}
	return false
}

// plainInteger reads a number that is written as JSON would write it.
func plainInteger(value string) (int64, bool) {
	if !isDigits(strings.TrimPrefix(value, "-")) {
		return 0, false // Most values are text, for which ParseInt would allocate an error.
	}
	number, err := strconv.ParseInt(value, 10, 64)
	return number, err == nil && strconv.FormatInt(number, 10) == value
}

func withinBounds(member string, number int64) bool {
	_, limits, _ := strings.Cut(member, " ")
	lower, upper, _ := strings.Cut(limits, " ")
	least, noLeast := strconv.ParseInt(lower, 10, 64) // "min" and "max" bound nothing
	most, noMost := strconv.ParseInt(upper, 10, 64)
	return (noLeast != nil || number >= least) && (noMost != nil || number <= most)
}

// Where a type says only "string", the place tells which spellings there are.
var (
	vlanRanges = []string{
		"vlans", "vlan-range", "vni-range", "vlan-v2/except", "vlan-v2/remove", "private-vlan/association", "inspection/vlan",
		"spanning-tree/vlan/id", "snooping/vlan-list/id", "snooping/vlan-v2/id", "configuration/vlan-id", "configuration-entry/vlan-id",
	}
	addressWords = []string{"ip", "ipv6", "address", "addr", "prefix", "host", "fwd"}
)

// canonicalFor returns the function that maps a leaf's spellings to one, or nil if it is plain text.
func canonicalFor(at place, t leafType) func(string) string {
	words := strings.FieldsFunc(at.name, func(r rune) bool { return r == '-' || r == '_' })
	hasWord := func(word string) bool { return t.has("string") && slices.Contains(words, word) }
	hasNumbers := slices.ContainsFunc(t.Members, isIntegerType)
	hasNames := hasNumbers && t.has("enumeration")
	rules := []struct {
		applies   bool
		canonical func(string) string
	}{
		{len(t.Numbers) > 0, numberIn(t.Numbers)},
		{hasNames && strings.Contains(at.name+at.parent.Name, "dscp"), canonicalDSCP},
		{hasNames && strings.Contains(at.name+at.parent.Name, "prec"), numberIn(precedences)},
		{hasNames && at.is("ace-rule/protocol"), numberIn(ipProtocols)},
		{hasNames && at.is("ace-rule/tos"), numberIn(typesOfService)},
		{hasNames && at.is("ace-rule/option"), numberIn(ipOptions)},
		{hasNames && at.is("alarms/alarm-type"), numberIn(alarmSeverities)},
		{hasNames && at.is("escape-character/char"), numberIn(escapeCharacters)},
		{hasNumbers && at.is("network/area") && !at.isKey(), canonicalArea},
		{hasNumbers, canonicalInteger},
		{t.has("decimal64"), canonicalDecimal},
		{t.has("identityref"), canonicalIdentity},
		{t.has("ipv6") || slices.ContainsFunc(addressWords, hasWord), canonicalIPv6},
		{t.has("mac") || hasWord("mac") && hasWord("address"), canonicalMAC},
		{t.has("time"), canonicalTime},
		{t.has("asn"), canonicalASN},
		{t.has("community"), canonicalCommunity},
		{t.has("ranges") || t.has("string") && at.isAny(vlanRanges), canonicalRanges},
		{t.has("string") && at.is("banner/*/banner"), canonicalBanner},
		{t.has("enumeration") && at.isBelow("accounting"), canonicalAccounting},
	}
	var all func(string) string
	for _, rule := range rules {
		switch earlier := all; {
		case !rule.applies:
		case earlier == nil:
			all = rule.canonical
		default:
			all = func(v string) string { return rule.canonical(earlier(v)) }
		}
	}
	return all
}

// The models give these names no numbers. Those of IP are from RFC 791, RFC 1349 and IANA's registries.
var (
	precedences = map[string]string{
		"routine": "0", "priority": "1", "immediate": "2", "flash": "3", "flash-override": "4", "critical": "5", "internet": "6", "network": "7",
	}
	ipProtocols = map[string]string{
		"icmp": "1", "igmp": "2", "ipinip": "4", "tcp": "6", "udp": "17", "gre": "47", "esp": "50", "ahp": "51",
		"eigrp": "88", "ospf": "89", "nos": "94", "pim": "103", "pcp": "108", "sctp": "132",
	}
	typesOfService = map[string]string{"normal": "0", "min-monetary-cost": "1", "max-reliability": "2", "max-throughput": "4", "min-delay": "8"}
	ipOptions      = map[string]string{
		"eool": "0", "no-op": "1", "record-route": "7", "zsu": "10", "mtup": "11", "mtur": "12", "encode": "15", "timestamp": "68",
		"traceroute": "82", "security": "130", "lsr": "131", "ext-security": "133", "com-security": "134", "stream-id": "136", "ssr": "137",
		"visa": "142", "imitd": "144", "ext-ip": "145", "add-ext": "147", "router-alert": "148", "sdb": "149", "nsapa": "150", "dps": "151",
		"ump": "152", "finn": "205",
	}
	alarmSeverities  = map[string]string{"critical": "1", "major": "2", "minor": "3", "informational": "4"}
	escapeCharacters = map[string]string{"DEFAULT": "30"}
)

func numberIn(numbers map[string]string) func(string) string {
	return func(v string) string { return cmp.Or(numbers[v], v) }
}

// canonicalDSCP reads the names of RFC 2474, 2597 and 3246.
func canonicalDSCP(v string) string {
	switch {
	case v == "default":
		return "0"
	case v == "ef":
		return "46"
	case len(v) == 3 && v[:2] == "cs" && isDigits(v[2:]):
		return strconv.Itoa(8 * int(v[2]-'0'))
	case len(v) == 4 && v[:2] == "af" && isDigits(v[2:]):
		return strconv.Itoa(8*int(v[2]-'0') + 2*int(v[3]-'0'))
	}
	return v
}

func isDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}

func canonicalInteger(v string) string {
	if len(v) < 2 || v[0] != '0' && v[0] != '+' {
		return v
	}
	if digits := strings.TrimPrefix(v, "+"); isDigits(digits) {
		return cmp.Or(strings.TrimLeft(digits, "0"), "0")
	}
	return v
}

func canonicalDecimal(v string) string {
	whole, fraction, _ := strings.Cut(v, ".")
	if !isDigits(strings.TrimLeft(whole, "+-") + fraction) {
		return v
	}
	return strings.TrimSuffix(cmp.Or(canonicalInteger(whole), "0")+"."+strings.TrimRight(fraction, "0"), ".")
}

// canonicalIdentity drops the module, which devices give as a name, as a prefix or not at all.
func canonicalIdentity(v string) string {
	_, name := splitName(v)
	return name
}

func canonicalIPv6(v string) string {
	if strings.Count(v, ":") < 2 {
		return v
	}
	text, _, _ := strings.Cut(v, "/")
	if address, err := netip.ParseAddr(text); err == nil {
		return address.String() + v[len(text):]
	}
	return v
}

func canonicalMAC(v string) string {
	digits := strings.ToLower(strings.Join(strings.FieldsFunc(v, func(r rune) bool { return r == '.' || r == ':' || r == '-' }), ""))
	if len(digits) != 12 || strings.Trim(digits, "0123456789abcdef") != "" {
		return v
	}
	return digits
}

// canonicalArea reads an OSPF area in dotted form as its number. A device shows each area in one form only.
func canonicalArea(v string) string {
	if bits, ok := ipv4Bits(v); ok {
		return strconv.FormatUint(uint64(bits), 10)
	}
	return v
}

// canonicalTime reads 02:30 as 2:30.
func canonicalTime(v string) string {
	parts := strings.Split(v, ":")
	for i, part := range parts {
		parts[i] = canonicalInteger(part)
	}
	return strings.Join(parts, ":")
}

// canonicalASN reads the dotted form of a four-byte number.
func canonicalASN(v string) string { return joinHalves(v, ".") }

// canonicalCommunity reads AA:NN as the one number that a device gives without "ip bgp-community new-format".
func canonicalCommunity(v string) string { return cmp.Or(wellKnownCommunities[v], joinHalves(v, ":")) }

var wellKnownCommunities = map[string]string{
	"gshut": "4294901760", "no-export": "4294967041", "no-advertise": "4294967042", "local-AS": "4294967043",
}

func joinHalves(v, separator string) string {
	first, second, ok := strings.Cut(v, separator)
	if !ok {
		return v
	}
	high, errHigh := strconv.ParseUint(first, 10, 16)
	low, errLow := strconv.ParseUint(second, 10, 16)
	if errHigh != nil || errLow != nil {
		return v
	}
	return strconv.FormatUint(high<<16|low, 10)
}

// canonicalBanner drops the white space around the text and at the end of each line.
func canonicalBanner(v string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(v)) {
		lines = append(lines, strings.TrimRight(line, " \t\r\n"))
	}
	return strings.Join(lines, "\n")
}

// canonicalAccounting reads wait-start as what a device stores for it.
func canonicalAccounting(v string) string {
	if v == "wait-start" {
		return "start-stop"
	}
	return v
}

func canonicalRanges(v string) string {
	if isDigits(v) {
		return canonicalInteger(v)
	}
	if set, ok := parseRanges(v); ok {
		return set.String()
	}
	return v
}
