package scrape

import (
	"runtime/metrics"
	"sync/atomic"
)

// The garbage collector needs part of the heap to work in. Live data should fill no more than tightPercent of
// what Go's memory limit leaves for the heap, and has room to grow below roomyPercent.
const tightPercent, roomyPercent = 80, 72

// memoryBudget says which targets keep their claims between steps. The same targets always go without,
// so a fleet that does not fit settles, and does not drop and declare its claims in waves.
type memoryBudget struct {
	without atomic.Int64 // The percentage of targets that drop their claims.
	cycle   uint64       // The cycle of the garbage collector at the latest adjustment.
}

func (b *memoryBudget) keepsClaims(target string) bool {
	return 100*phase(target) >= float64(b.without.Load())
}

// adjust takes in how full the heap was after a collection, and reports whether more targets must go without.
func (b *memoryBudget) adjust(percent int64, cycle uint64) (cut bool) {
	was := b.without.Load()
	switch {
	case cycle == b.cycle:
	case percent > tightPercent:
		b.without.Store(min(was+2*(percent-roomyPercent), 100))
	case percent < roomyPercent:
		b.without.Store(max(was-(roomyPercent-percent)/2, 0))
	}
	b.cycle = cycle
	return b.without.Load() > was
}

func heapFullness() (percent int64, cycle uint64) {
	read := func(name string) int64 {
		sample := []metrics.Sample{{Name: name}}
		metrics.Read(sample)
		return int64(sample[0].Value.Uint64()) // The largest is the limit, which is an int64.
	}
	overhead := read("/memory/classes/total:bytes") - read("/memory/classes/heap/objects:bytes") -
		read("/memory/classes/heap/free:bytes") - read("/memory/classes/heap/released:bytes") - read("/memory/classes/heap/unused:bytes")
	return 100 * read("/gc/heap/live:bytes") / max(read("/gc/gomemlimit:bytes")-overhead, 1), uint64(read("/gc/cycles/total:gc-cycles"))
}
