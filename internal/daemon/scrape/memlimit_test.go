package scrape

import (
	"fmt"
	"testing"
)

func TestAMemoryBudgetSettlesOnWhatFits(t *testing.T) {
	const targets = 1000
	// In percent of the heap: all but the claims, and the claims of the whole fleet.
	for _, c := range []struct{ rest, claims, least, most int64 }{{30, 40, 1000, 1000}, {55, 80, 150, 330}, {90, 40, 0, 0}} {
		var b memoryBudget
		var kept int64
		for cycle := range uint64(40) {
			before := kept
			kept = 0
			for i := range targets {
				if b.keepsClaims(fmt.Sprint("r", i)) {
					kept++
				}
			}
			if cycle > 30 && kept != before {
				t.Errorf("%v: it still moves from %d to %d", c, before, kept)
			}
			b.adjust(c.rest+c.claims*kept/targets, cycle+1)
		}
		if kept < c.least || kept > c.most {
			t.Errorf("%v: %d targets keep their claims", c, kept)
		}
	}
}
