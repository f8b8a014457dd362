package running

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// interfaceTypes are in the order in which an abbreviation is tried, so that Tw is TwoGigabitEthernet, as on a device.
var interfaceTypes = []string{
	"GigabitEthernet", "FastEthernet", "TenGigabitEthernet", "TwoGigabitEthernet", "TwentyFiveGigE", "FiveGigabitEthernet",
	"FortyGigabitEthernet", "FiftyGigE", "HundredGigE", "FourHundredGigE", "AppGigabitEthernet", "Ethernet", "Loopback", "Port-channel",
	"Vlan", "Tunnel", "Serial", "Dialer", "BDI", "Null", "Virtual-Template", "Cellular", "Multilink", "nve",
}

// beforeInterface lists the words that an interface's name follows.
var beforeInterface = []string{"interface", "range", "source", "source-interface", "update-source", "trap-source", "passive-interface", "unnumbered"}

// ports gives the numbers of the names that a device shows in an access list.
var ports = map[string]string{
	"echo": "7", "discard": "9", "daytime": "13", "chargen": "19", "ftp-data": "20", "ftp": "21", "telnet": "23", "smtp": "25", "time": "37",
	"nameserver": "42", "whois": "43", "tacacs": "49", "domain": "53", "bootps": "67", "bootpc": "68", "tftp": "69", "gopher": "70",
	"finger": "79", "www": "80", "hostname": "101", "pop2": "109", "pop3": "110", "sunrpc": "111", "ident": "113", "nntp": "119", "ntp": "123",
	"msrpc": "135", "netbios-ns": "137", "netbios-dgm": "138", "netbios-ss": "139", "snmp": "161", "snmptrap": "162", "xdmcp": "177",
	"bgp": "179", "irc": "194", "pim-auto-rp": "496", "isakmp": "500", "exec": "512", "biff": "512", "login": "513", "who": "513",
	"cmd": "514", "syslog": "514", "lpd": "515", "talk": "517", "rip": "520", "uucp": "540", "klogin": "543", "kshell": "544",
	"non500-isakmp": "4500",
}

// expand returns a line that a person typed as a device would show it, as far as commands.txt and the interface types tell.
func (m *mode) expand(line string) string {
	if strings.Contains(line, "\n") {
		return line
	}
	text, negated := strings.CutPrefix(line, "no ")
	words := strings.Split(text, " ")
	if full := m.root.complete(words); full != nil {
		copy(words, full)
	}
	text = strings.Join(words, " ")
	if !isProse(text) {
		text = strings.Join(expandInterfaces(words), " ")
	}
	text = m.respell(text)
	if negated {
		return "no " + text
	}
	return text
}

// complete returns the first words spelt out, if they abbreviate just one command, and nil otherwise.
// A word that is a whole keyword is never taken for the start of another.
func (w *commandWord) complete(words []string) (full []string) {
	if w.words != nil {
		full = []string{}
	}
	if len(words) == 0 {
		return full
	}
	word := words[0]
	var found [][]string
	for name, next := range w.next {
		if name != word && (w.next[word] != nil || word == "" || !strings.HasPrefix(name, word) || commands().keywords[word]) {
			continue
		}
		if rest := next.complete(words[1:]); rest != nil {
			found = append(found, append([]string{name}, rest...))
		}
	}
	if next := cmp.Or(w.next["*"], w.next["_"]); next != nil && w.next[word] == nil && (len(found) == 0 || len(word) < 2) {
		if rest := next.complete(words[1:]); rest != nil {
			return append([]string{word}, rest...)
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	return full
}

func expandInterfaces(words []string) []string {
	isRoute := len(words) > 2 && words[1] == "route"
	for i := 1; i < len(words); i++ {
		if !slices.Contains(beforeInterface, words[i-1]) && (!isRoute || words[i-1] == "name" || words[i-1] == "vrf") {
			continue
		}
		if name := expandInterface(words[i]); name != "" {
			words[i] = name
		} else if i+1 < len(words) && !isRoute && isLetters(strings.ToLower(words[i])) {
			if name := expandInterface(words[i] + words[i+1]); name != "" {
				words = slices.Replace(words, i, i+2, name)
			}
		}
	}
	return words
}

// expandInterface returns the full form of a name such as gi1/0/1, or "" if it names no interface.
func expandInterface(name string) string {
	at := strings.IndexAny(name, "0123456789")
	if at <= 0 || strings.Trim(name[at:], "0123456789/.:-,") != "" {
		return ""
	}
	for _, full := range interfaceTypes {
		if at <= len(full) && strings.EqualFold(full[:at], name[:at]) {
			return full + name[at:]
		}
	}
	return ""
}

func isLetters(word string) bool { return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == "" }

func (m *mode) respell(text string) string {
	for _, spelling := range m.spellings {
		if startsWith(text, spelling[0]) {
			return spelling[1] + text[len(spelling[0]):]
		}
	}
	if host, ok := strings.CutPrefix(text, "logging "); ok && isAddress(host) {
		return "logging host " + host
	}
	if minutes, ok := strings.CutPrefix(text, "exec-timeout "); ok && isNumber(minutes) {
		return text + " 0"
	}
	return text
}

func isAddress(word string) bool {
	_, err := netip.ParseAddr(word)
	return err == nil
}

// canonical returns one text for all the ways in which a device or a person may write a line. Secrets are left out of it.
func (m *mode) canonical(line string) string {
	if strings.Contains(line, "\n") {
		return Shown(line)
	}
	if isProse(line) {
		return strings.Join(strings.Fields(line), " ")
	}
	text, negated := strings.CutPrefix(line, "no ")
	words := strings.Split(m.respell(text), " ")
	isEntry := slices.Contains(words, "permit") || slices.Contains(words, "deny")
	for i, word := range words {
		address, _, _ := strings.Cut(word, "/")
		switch {
		case strings.Count(address, ":") > 1 && isAddress(address):
			words[i] = netip.MustParseAddr(address).String() + word[len(address):]
		case isEntry && ports[word] != "":
			words[i] = ports[word]
		case i > 0 && words[i-1] == "vlan" && strings.ContainsAny(word, ",-"):
			words[i] = cmp.Or(joinNumbers(splitNumbers(word)), word)
		case words[0] == "snmp-server" && (word == "ro" || word == "rw"):
			words[i] = strings.ToUpper(word)
		case words[0] == "encapsulation" && word == "dot1q":
			words[i] = "dot1Q"
		}
	}
	if words[0] == "transport" && len(words) > 2 {
		slices.Sort(words[2:])
	}
	text = strings.Join(words, " ")
	if isEntry {
		text = canonicalAddresses(text)
	}
	if negated {
		return "no " + text
	}
	return text
}

var (
	anyAddress  = lazyRegexp(` 0\.0\.0\.0 255\.255\.255\.255\b`)
	hostAddress = lazyRegexp(` host (\d+\.\d+\.\d+\.\d+)| (\d+\.\d+\.\d+\.\d+) 0\.0\.0\.0\b`)
)

// canonicalAddresses writes one host as its bare address, as a standard access list shows it.
func canonicalAddresses(entry string) string {
	return hostAddress().ReplaceAllString(anyAddress().ReplaceAllString(entry, " any"), " $1$2")
}

// maxListed is above the highest VLAN, port and terminal line.
const maxListed = 4096

// splitNumbers reads a list such as "10-12,20" as a sorted set. It returns nil for anything else.
func splitNumbers(list string) (numbers []int) {
	var listed [maxListed + 1]bool
	for part := range strings.SplitSeq(list, ",") {
		from, to, isSpan := strings.Cut(part, "-")
		if !isSpan {
			to = from
		}
		low, errLow := strconv.Atoi(from)
		high, errHigh := strconv.Atoi(to)
		if errLow != nil || errHigh != nil || low > high || high > maxListed {
			return nil
		}
		for n := low; n <= high; n++ {
			listed[n] = true
		}
	}
	for n, isListed := range listed {
		if isListed {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func joinNumbers(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		run := 1
		for run < len(numbers) && numbers[run] == numbers[0]+run {
			run++
		}
		part := strconv.Itoa(numbers[0])
		if run > 1 {
			part += "-" + strconv.Itoa(numbers[run-1])
		}
		parts, numbers = append(parts, part), numbers[run:]
	}
	return strings.Join(parts, ",")
}

// span returns the kind and the numbers of a header that stands for several lines or VLANs, which a device groups as it likes.
func span(header string) (kind string, numbers []int) {
	for _, kind := range []string{"line vty ", "vlan "} {
		if list, ok := strings.CutPrefix(header, kind); ok {
			return kind, splitNumbers(strings.ReplaceAll(list, " ", "-"))
		}
	}
	return "", nil
}

// spanHeaders is the inverse of span.
func spanHeaders(kind string, numbers []int) (headers []string) {
	if kind == "vlan " {
		for _, n := range numbers {
			headers = append(headers, kind+strconv.Itoa(n))
		}
		return headers
	}
	for part := range strings.FieldsFuncSeq(joinNumbers(numbers), func(r rune) bool { return r == ',' }) {
		headers = append(headers, kind+strings.ReplaceAll(part, "-", " "))
	}
	return headers
}

// interfaceRange returns the headers that "interface range Gi1/0/1 - 4, Gi1/0/9" stands for, or nil.
func interfaceRange(header string) (headers []string) {
	list, ok := strings.CutPrefix(header, "interface range ")
	if !ok {
		return nil
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(list, " ", ""), ",") {
		name := expandInterface(part)
		start := strings.TrimRight(name, "0123456789-")
		numbers := splitNumbers(name[len(start):])
		if numbers == nil || len(headers) > maxListed {
			return nil
		}
		for _, n := range numbers {
			headers = append(headers, "interface "+start+strconv.Itoa(n))
		}
	}
	return headers
}

// cutNumber takes the sequence number out of an entry of an access list or a prefix list. It is 0 if there is none.
func cutNumber(text string) (number int, rest string) {
	words := strings.SplitN(text, " ", 6)
	start, at := 0, 0
	switch {
	case words[0] == "sequence":
		at = 1
	case len(words) > 4 && words[1] == "prefix-list" && words[3] == "seq":
		start, at = 3, 4
	}
	if at+1 >= len(words) || !isNumber(words[at]) {
		return 0, text
	}
	number, _ = strconv.Atoi(words[at]) // one that is too large stays the largest
	return number, strings.Join(slices.Delete(words, start, at+1), " ")
}

func isNumbered(text string) bool {
	number, _ := cutNumber(text)
	return number > 0
}

// withNumber numbers an entry in the way of a sibling that has a number.
func withNumber(text string, number int, sibling string) string {
	digits := strconv.Itoa(number)
	switch list := firstWords(text, 3); {
	case startsWith(sibling, "sequence"):
		return "sequence " + digits + " " + text
	case isNumber(firstWord(sibling)):
		return digits + " " + text
	default:
		return list + " seq " + digits + text[len(list):]
	}
}

// abbreviates reports whether typed is shown with some of its keywords cut short.
func abbreviates(typed, shown string) bool {
	return !isProse(shown) && slices.EqualFunc(strings.Split(typed, " "), strings.Split(shown, " "), func(short, word string) bool {
		return short == word || commands().keywords[word] && !commands().keywords[short] && strings.HasPrefix(word, short)
	})
}

// Expand spells out a line that may stand at the top, or below an interface.
func Expand(line string) string {
	line = strings.Join(strings.Fields(line), " ")
	if full := modeBelow("").expand(line); modeBelow("").lookUp(full).words != nil {
		return full
	}
	return modeBelow("interface").expand(line)
}
