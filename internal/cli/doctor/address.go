package doctor

import (
	"net"
	"net/netip"
	"regexp"
	"strings"
)

// addressLike matches what may be an IPv4, IPv6 or MAC address.
var addressLike = regexp.MustCompile(`(?i)\d{1,3}(\.\d{1,3}){3}|[0-9a-f]{0,4}(:[0-9a-f]{0,4}){2,7}|[0-9a-f]{4}(\.[0-9a-f]{4}){2}`)

// addressMap renumbers addresses byte by byte, so that those which shared whole bytes of a prefix still do.
// It holds, for the bytes before, the stand-in of each byte that has followed them.
type addressMap map[string]map[byte]byte

// isAddress reports whether a text is one address, with or without a prefix length.
func isAddress(text string) bool {
	text, _, _ = strings.Cut(text, "/")
	_, macErr := net.ParseMAC(text)
	return net.ParseIP(text) != nil || macErr == nil
}

// replace renumbers each address in a text. Masks, wildcards, loopback and multicast addresses stay.
func (m addressMap) replace(text string) string {
	return addressLike.ReplaceAllStringFunc(text, func(match string) string {
		if mac, err := net.ParseMAC(match); err == nil && len(mac) == 6 {
			return net.HardwareAddr(m.renumber(mac, 0)).String()
		}
		ip, err := netip.ParseAddr(match)
		if err != nil {
			return match
		}
		raw := ip.AsSlice()
		if ip.Is4() && (raw[0] == 0 || raw[0] == 127 || raw[0] >= 224) || ip.IsMulticast() {
			return match
		}
		kept := 0
		if ip.Is6() {
			kept = 1 // It tells global from link-local.
		}
		renumbered, _ := netip.AddrFromSlice(m.renumber(raw, kept))
		return renumbered.String()
	})
}

// renumber replaces all bytes but the first kept ones, zeros and the last, so that networks and hosts keep their form.
func (m addressMap) renumber(address []byte, kept int) []byte {
	out := append([]byte(nil), address...)
	for i := kept; i < len(address)-1; i++ {
		if address[i] == 0 {
			continue
		}
		before := string(rune(len(address))) + string(address[:i])
		if m[before] == nil {
			m[before] = map[byte]byte{}
		}
		if m[before][address[i]] == 0 {
			m[before][address[i]] = byte(len(m[before]) + 1)
		}
		out[i] = m[before][address[i]]
	}
	return out
}
