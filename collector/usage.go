package collector

import (
	"sync/atomic"
	"time"

	"github.com/netdrift/netdrift/internal/client/trace"
)

// Usage is what a Collector has asked of its device so far.
type Usage struct {
	// Requests counts the requests of all protocols, with logins, subscriptions and retries.
	Requests uint64
	// ReceivedBytes is the size of the answers and notifications, without the transport's overhead.
	ReceivedBytes uint64
	// Reads counts the reads, good or failed, and ReadTime is what they took together.
	Reads    uint64
	ReadTime time.Duration
}

type usageCounters struct {
	trace    trace.Trace
	reads    atomic.Uint64
	readTime atomic.Int64
}

func (u *usageCounters) countRead(took time.Duration) {
	u.reads.Add(1)
	u.readTime.Add(int64(took))
}

// Usage returns the totals. It takes no lock.
func (c *Collector) Usage() Usage {
	return Usage{
		Requests: c.usage.trace.Requests.Load(), ReceivedBytes: c.usage.trace.ReceivedBytes.Load(),
		Reads: c.usage.reads.Load(), ReadTime: time.Duration(c.usage.readTime.Load()),
	}
}
