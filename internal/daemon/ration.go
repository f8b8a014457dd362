package daemon

import (
	"runtime/metrics"
	"sync/atomic"
)

// The garbage collector needs part of the heap to work in. Live data should fill no more than tightPercent of
// what Go's memory limit leaves for the heap, and has room to grow below roomyPercent.
const tightPercent, roomyPercent = 80, 72

// ration says which targets keep their claims between steps. It is always the same ones who go without,
// so a fleet that does not fit settles, and does not drop and declare its claims in waves.
type ration struct {
	without atomic.Int64 // the percentage of targets
	cycle   uint64       // of the collector, at the latest adjustment
}

func (r *ration) covers(target string) bool { return 100*phase(target) >= float64(r.without.Load()) }

// adjust takes in how full the heap was after a collection, and reports whether more targets must go without.
func (r *ration) adjust(percent int64, cycle uint64) (cut bool) {
	was := r.without.Load()
	switch {
	case cycle == r.cycle:
	case percent > tightPercent:
		r.without.Store(min(was+2*(percent-roomyPercent), 100))
	case percent < roomyPercent:
		r.without.Store(max(was-(roomyPercent-percent)/2, 0))
	}
	r.cycle = cycle
	return r.without.Load() > was
}

func heapFullness() (percent int64, cycle uint64) {
	read := func(name string) int64 {
		sample := []metrics.Sample{{Name: name}}
		metrics.Read(sample)
		return int64(sample[0].Value.Uint64()) // the largest is the limit, which is an int64
	}
	overhead := read("/memory/classes/total:bytes") - read("/memory/classes/heap/objects:bytes") -
		read("/memory/classes/heap/free:bytes") - read("/memory/classes/heap/released:bytes") - read("/memory/classes/heap/unused:bytes")
	return 100 * read("/gc/heap/live:bytes") / max(read("/gc/gomemlimit:bytes")-overhead, 1), uint64(read("/gc/cycles/total:gc-cycles"))
}
