package gnmi

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	gnmiclient "github.com/netdrift/netdrift/internal/client/gnmi"
)

const (
	firstPause, longestPause = 5 * time.Millisecond, 200 * time.Millisecond
	// maxHeld bounds the number of held values, and maxHeldBytes the size of each.
	maxHeld, maxHeldBytes = 4096, 1024
)

// coalescer passes on a lone message at once. While more keep coming it holds them for ever longer pauses,
// and of a leaf's values only the last, so a flood costs little more than receiving it.
type coalescer struct {
	push func([]gnmiclient.Change)

	mu    sync.Mutex
	pause time.Duration // zero when the stream is quiet
	timer *time.Timer
	held  map[string]*heldValue // by path
	count int
	path  []byte // scratch
}

type heldValue struct {
	gnmiclient.Change
	last int // the count when it came
}

// add passes changes on, or holds them. It does not keep their bytes.
func (c *coalescer) add(changes []gnmiclient.Change) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pause == 0 {
		c.pause, c.timer = firstPause, time.AfterFunc(firstPause, c.endPause)
	} else if !slices.ContainsFunc(changes, cannotWait) {
		for _, change := range changes {
			c.hold(change)
		}
		if len(c.held) >= maxHeld {
			c.flush()
		}
		return
	}
	c.flush()
	c.push(changes)
}

// cannotWait reports whether a change is more than a small value, which a later one would replace outright.
func cannotWait(change gnmiclient.Change) bool {
	content := bytes.TrimSpace(change.JSON)
	return len(content) == 0 || content[0] == '{' || content[0] == '[' || len(change.Prefix)+len(change.Path)+len(change.JSON) > maxHeldBytes
}

func (c *coalescer) hold(change gnmiclient.Change) {
	c.path = append(append(c.path[:0], change.Prefix...), change.Path...) // in protobuf, that joins their elements
	value := c.held[string(c.path)]
	if value == nil {
		if c.held == nil {
			c.held = map[string]*heldValue{}
		}
		value = &heldValue{Change: gnmiclient.Change{Path: bytes.Clone(c.path)}}
		c.held[string(c.path)] = value
	}
	c.count++
	value.JSON, value.last = append(value.JSON[:0], change.JSON...), c.count
}

func (c *coalescer) flush() {
	if len(c.held) == 0 {
		return
	}
	// One leaf's path can be encoded in several ways, so the order still counts.
	changes := make([]gnmiclient.Change, 0, len(c.held))
	for _, value := range slices.SortedFunc(maps.Values(c.held), func(a, b *heldValue) int { return cmp.Compare(a.last, b.last) }) {
		changes = append(changes, value.Change)
	}
	clear(c.held)
	c.push(changes)
}

func (c *coalescer) endPause() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.held) == 0 {
		c.pause, c.held = 0, nil
		return
	}
	c.flush()
	c.pause = min(2*c.pause, longestPause)
	c.timer.Reset(c.pause)
}

// close passes on what is held. Nothing is pushed after it.
func (c *coalescer) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush()
	if c.timer != nil {
		c.timer.Stop()
	}
}
