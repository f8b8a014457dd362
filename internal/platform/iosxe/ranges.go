package iosxe

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// ranges is a set of numbers, written "10-12,20". Its spans are sorted and apart.
type ranges []span

type span struct{ first, last int }

func parseRanges(text string) (ranges, bool) {
	var spans ranges
	for part := range strings.SplitSeq(text, ",") {
		from, to, isSpan := strings.Cut(part, "-")
		if !isSpan {
			to = from
		}
		first, errFirst := strconv.Atoi(strings.TrimSpace(from))
		last, errLast := strconv.Atoi(strings.TrimSpace(to))
		if errFirst != nil || errLast != nil || first > last || last >= math.MaxInt32 {
			return nil, false
		}
		spans = append(spans, span{first, last})
	}
	return spans.union(nil), true
}

func (r ranges) union(other ranges) ranges {
	var merged ranges
	for _, s := range slices.SortedFunc(slices.Values(slices.Concat(r, other)), func(a, b span) int { return a.first - b.first }) {
		if n := len(merged) - 1; n >= 0 && s.first <= merged[n].last+1 {
			merged[n].last = max(merged[n].last, s.last)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func (r ranges) without(other ranges) ranges {
	var left ranges
	for _, s := range r {
		for _, hole := range other {
			if hole.last < s.first || hole.first > s.last {
				continue
			}
			if hole.first > s.first {
				left = append(left, span{s.first, hole.first - 1})
			}
			s.first = hole.last + 1
		}
		if s.first <= s.last {
			left = append(left, s)
		}
	}
	return left
}

func (r ranges) String() string {
	parts := make([]string, len(r))
	for i, s := range r {
		parts[i] = strconv.Itoa(s.first)
		if s.last > s.first {
			parts[i] += "-" + strconv.Itoa(s.last)
		}
	}
	return strings.Join(parts, ",")
}
