package aci

import (
	"maps"
	"slices"
)

// Classes returns, sorted, the classes that the tables name. The APIC has many more.
func Classes() []string { return slices.Sorted(maps.Keys(namings().byClass)) }
