package aci

import (
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// zeroNames are the APIC's usual names for the number 0. The tables have the properties in which one means another number.
var zeroNames = setOf("unspecified", "infinite", "unlimited", "disabled", "none", "no-limit", "not-applicable")

// startsAction reports whether writing a value makes the APIC do something, after which it holds another value.
func (c *class) startsAction(property, value string) bool {
	switch {
	case triggers[property] || slices.Contains(c.Actions, property):
		return true
	case freeText[property] || namesTarget(property):
		return false
	case value == "now": // the APIC stores the time of the write
		return strings.HasSuffix(property, "Time") || strings.HasSuffix(property, "Ts") || property == "date"
	}
	return value == "triggered" || value == "trigger" || value == "trigger-immediate"
}

// rewriteRule returns how to compare a declared value that the APIC, or NDO, gives back in another form.
// It returns nil for nearly all values, which the schema compares. These rules cannot be part of the schema,
// since they hold only between a declared value and a live one: 1.10 is 1.1 only if the APIC shows that it is a decimal.
func rewriteRule(leaf *model.Schema, rns []string, want string) func(want, got string) bool {
	var rewritten func(want, got string) bool
	switch class := classOf(leaf.Parent()); {
	case leaf.Name == "annotation" && len(rns) > 2 && strings.HasPrefix(rns[2], "out-"):
		// NDO marks an L3Out that a template refers to, and does so again at each deploy.
		rewritten = func(_, got string) bool { return annotatedByNDO(got) }
	case freeText[leaf.Name] || namesTarget(leaf.Name) || class.constantsOf(leaf.Name) != "":
		return nil
	case want == "0" || zeroNames[want]:
		rewritten = func(want, got string) bool { return want == "0" && zeroNames[got] || got == "0" }
	case decimalNumber.MatchString(want) && strings.Contains(want, "."):
		rewritten = func(want, got string) bool {
			return fixedPoint.MatchString(got) && canonicalDecimal(want) == canonicalDecimal(got)
		}
	default:
		return nil
	}
	return func(want, got string) bool { return leaf.Equal(want, got) || rewritten(want, got) }
}

// canonicalDecimal gives a number with the six decimals that the APIC keeps.
func canonicalDecimal(text string) string {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return text
	}
	return strconv.FormatFloat(number, 'f', 6, 64)
}
