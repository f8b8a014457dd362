package main

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// leafType is what catalog.Type stores.
type leafType struct {
	members      []string
	numbers      []string // name=number
	defaultValue string
	leafref      string
}

var (
	predicates = regexp.MustCompile(`\[[^\]]*\]`)
	integer    = regexp.MustCompile(`^u?int(8|16|32|64)\b`)
	// An enum's value is often a mere ordinal. For ports it is the number that the name spells.
	namedNumbers = regexp.MustCompile(`(^|[-_])port([-_]|$)`)

	// syslogLevels are the names of RFC 5424's severities 0 to 7.
	syslogLevels = []string{"emergencies", "alerts", "critical", "errors", "warnings", "notifications", "informational", "debugging"}

	builtIn = []string{"string", "boolean", "empty", "enumeration", "decimal64", "identityref", "leafref", "bits", "binary", "instance-identifier"}

	// respelt names the typedefs whose values have several spellings, and what the catalog calls them.
	respelt = map[string]string{
		"ipv6-address": "ipv6", "ipv6-prefix": "ipv6", "ipv6-link-local-interface-address": "ipv6",
		"ipv4-address": "ipv4", "mac-address": "mac", "cisco-mac-address-type": "mac",
		"hhmm-type": "time", "hhmmss-type": "time", "range-string": "ranges",
		"community-number-type": "community", "bgp-as-number-type": "asn",
	}
)

func (e *expander) leafType(s *scope) *leafType {
	if e.types[s.Statement] == nil {
		t := &leafType{}
		e.addMembers(t, s, "", namedNumbers.MatchString(s.parent.Argument))
		if !slices.ContainsFunc(t.members, integer.MatchString) {
			t.numbers = nil
		}
		e.types[s.Statement] = t
	}
	return e.types[s.Statement]
}

// addMembers adds what a type statement allows. The bounds are those of the typedef that refers to it.
func (e *expander) addMembers(t *leafType, s *scope, bounds string, named bool) {
	bounds = cmp.Or(bounds, s.value("range"))
	switch {
	case s.Argument == "union":
		for _, member := range s.all("type") {
			e.addMembers(t, member, "", named)
		}
	case integer.MatchString(s.Argument):
		t.add(s.Argument + outerBounds(bounds))
	case slices.Contains(builtIn, s.Argument):
		t.add(s.Argument)
		t.leafref = cmp.Or(t.leafref, s.value("path"))
		t.addNumbers(s.all("enum"), named)
	default:
		typedef, err := s.definition("typedef")
		if err != nil {
			e.err = cmp.Or(e.err, err)
			return
		}
		if s.parent.Keyword != "type" { // a union does not inherit its members' defaults
			t.defaultValue = cmp.Or(t.defaultValue, typedef.value("default"))
		}
		if name, ok := respelt[typedef.Argument]; ok {
			t.add(name)
			if typedef.value("type") != "union" {
				return
			}
		}
		e.addMembers(t, typedef.first("type"), bounds, named || namedNumbers.MatchString(typedef.Argument))
	}
}

// addNumbers notes the numbers that an enumeration's names spell.
func (t *leafType) addNumbers(enums []*scope, named bool) {
	isLevel := slices.ContainsFunc(enums, func(enum *scope) bool { return enum.Argument == syslogLevels[0] })
	for _, enum := range enums {
		if level := slices.Index(syslogLevels, enum.Argument); isLevel && level >= 0 {
			t.numbers = append(t.numbers, enum.Argument+"="+strconv.Itoa(level))
		} else if value := enum.value("value"); named && value != "" {
			t.numbers = append(t.numbers, enum.Argument+"="+value)
		}
	}
}

func (t *leafType) add(member string) {
	if !slices.Contains(t.members, member) {
		t.members = append(t.members, member)
	}
}

// outerBounds turns the range "1..7|9..12" into " 1 12".
func outerBounds(ranges string) string {
	limits := strings.FieldsFunc(ranges, func(r rune) bool { return strings.ContainsRune(".| \t\n", r) })
	if len(limits) == 0 {
		return ""
	}
	return " " + limits[0] + " " + limits[len(limits)-1]
}
