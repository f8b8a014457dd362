package ndo

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
)

// memberType says how a member is written in JSON, and which of its spellings are one value.
type memberType string

const (
	flagType    memberType = "flag"
	numberType  memberType = "number"
	decimalType memberType = "decimal"
	addressType memberType = "address"
	portType    memberType = "port"
	urlType     memberType = "url"
	boxedType   memberType = "boxed"
)

// zero is what NDO means by leaving the member out, unless the table gives a default.
func (t memberType) zero() string {
	return map[memberType]string{flagType: "false", numberType: "0"}[t]
}

func (t memberType) canonical() func(string) string {
	return map[memberType]func(string) string{
		numberType: canonicalNumber, decimalType: canonicalNumber,
		addressType: canonicalAddress, portType: canonicalPort, urlType: withoutPort,
	}[t]
}

func canonicalNumber(text string) string {
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return text
}

// canonicalAddress keeps a prefix's host bits: a subnet's are its gateway.
func canonicalAddress(text string) string {
	if !strings.Contains(text, ":") {
		return text
	}
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return prefix.String()
	}
	if address, err := netip.ParseAddr(text); err == nil {
		return address.String()
	}
	if mac, err := net.ParseMAC(text); err == nil {
		return mac.String()
	}
	return text
}

var portNumbers = map[string]string{
	"unspecified": "0", "ftpData": "20", "ssh": "22", "smtp": "25", "dns": "53", "http": "80", "pop3": "110", "https": "443", "rtsp": "554",
}

func canonicalPort(text string) string { return cmp.Or(portNumbers[text], text) }

func withoutPort(text string) string {
	if u, err := url.Parse(text); err == nil && u.Port() != "" {
		u.Host = strings.TrimSuffix(u.Host, ":"+u.Port())
		return u.String()
	}
	return text
}

// refParts are the members of a reference as an object, in the order of their segments in a reference as a string.
var refParts = []struct{ member, segment string }{
	{"schemaId", "schemas"}, {"templateName", "templates"}, {"vrfName", "vrfs"}, {"bdName", "bds"}, {"anpName", "anps"},
	{"contractName", "contracts"}, {"filterName", "filters"}, {"l3outName", "l3outs"}, {"externalEpgName", "externalEpgs"},
	{"serviceGraphName", "serviceGraphs"}, {"epgName", "epgs"}, {"serviceNodeName", "serviceNodes"},
}

// textOf returns a member's value as it is compared.
func textOf(v *jsondoc.Value) string {
	if v.Is(jsondoc.Null) || v.IsScalar() {
		return v.String()
	}
	var ref strings.Builder
	for _, part := range refParts {
		if name := v.Get(part.member).String(); name != "" {
			ref.WriteString("/" + part.segment + "/" + name)
		}
	}
	if ref.Len() == 0 && !isEmpty(v) {
		return string(v.JSON())
	}
	return ref.String()
}

// isEmpty reports whether v holds nothing but null, "", false and 0.
func isEmpty(v *jsondoc.Value) bool {
	for item := range v.All() {
		if !isEmpty(item) {
			return false
		}
	}
	return !v.Is(jsondoc.Unknown) && isZero(v.String())
}

func isZero(text string) bool { return text == "" || text == "false" || text == "0" }

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

// written returns a value in the form that NDO takes for the member. A reference is read as a string, and written as an object.
func (t memberType) written(member, text string) jsondoc.Value {
	switch {
	case t == flagType && (text == "true" || text == "false"):
		return jsondoc.Value{Kind: jsondoc.Bool, Text: text}
	case t == numberType && jsonNumber.MatchString(text):
		return jsondoc.Value{Kind: jsondoc.Number, Text: text}
	case t == boxedType && text == "":
		return array()
	case t == boxedType:
		return array(quoted(text))
	case strings.HasSuffix(member, "Ref") && strings.HasPrefix(text, "/schemas/"):
		ref, rest := jsondoc.Value{Kind: jsondoc.Object}, text
		for _, part := range refParts {
			if after, ok := strings.CutPrefix(rest, "/"+part.segment+"/"); ok {
				name, _, _ := strings.Cut(after, "/")
				ref.Set(part.member, quoted(name))
				rest = after[len(name):]
			}
		}
		if rest == "" {
			return ref
		}
	}
	return quoted(text)
}

func quoted(text string) jsondoc.Value { return jsondoc.Value{Kind: jsondoc.String, Text: text} }

func array(items ...jsondoc.Value) jsondoc.Value {
	return jsondoc.Value{Kind: jsondoc.Array, Items: items}
}

// setAt puts a member into an object, at a route such as range/from.
func setAt(object *jsondoc.Value, route string, v jsondoc.Value) {
	name, rest, nested := strings.Cut(route, "/")
	if !nested {
		object.Set(name, v)
		return
	}
	if !object.Get(name).Is(jsondoc.Object) {
		object.Set(name, jsondoc.Value{Kind: jsondoc.Object})
	}
	setAt(object.Get(name), rest, v)
}
