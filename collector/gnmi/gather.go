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
	// These bound what is held.
	maxHeld, maxHeldBytes = 4096, 1024
)

// gatherer passes on a lone message at once. While more keep coming it holds them for ever longer pauses,
// and of a leaf's values only the last, so a flood costs little more than receiving it.
type gatherer struct {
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

// take does not keep the bytes of changes.
func (g *gatherer) take(changes []gnmiclient.Change) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.pause == 0 {
		g.pause, g.timer = firstPause, time.AfterFunc(firstPause, g.endPause)
	} else if !slices.ContainsFunc(changes, cannotWait) {
		for _, change := range changes {
			g.hold(change)
		}
		if len(g.held) >= maxHeld {
			g.flush()
		}
		return
	}
	g.flush()
	g.push(changes)
}

// cannotWait reports whether a change is more than a small value, which a later one would replace outright.
func cannotWait(change gnmiclient.Change) bool {
	content := bytes.TrimSpace(change.JSON)
	return len(content) == 0 || content[0] == '{' || content[0] == '[' || len(change.Prefix)+len(change.Path)+len(change.JSON) > maxHeldBytes
}

func (g *gatherer) hold(change gnmiclient.Change) {
	g.path = append(append(g.path[:0], change.Prefix...), change.Path...) // in protobuf, that joins their elements
	value := g.held[string(g.path)]
	if value == nil {
		if g.held == nil {
			g.held = map[string]*heldValue{}
		}
		value = &heldValue{Change: gnmiclient.Change{Path: bytes.Clone(g.path)}}
		g.held[string(g.path)] = value
	}
	g.count++
	value.JSON, value.last = append(value.JSON[:0], change.JSON...), g.count
}

func (g *gatherer) flush() {
	if len(g.held) == 0 {
		return
	}
	// One leaf's path can be encoded in several ways, so the order still counts.
	changes := make([]gnmiclient.Change, 0, len(g.held))
	for _, value := range slices.SortedFunc(maps.Values(g.held), func(a, b *heldValue) int { return cmp.Compare(a.last, b.last) }) {
		changes = append(changes, value.Change)
	}
	clear(g.held)
	g.push(changes)
}

func (g *gatherer) endPause() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.held) == 0 {
		g.pause, g.held = 0, nil
		return
	}
	g.flush()
	g.pause = min(2*g.pause, longestPause)
	g.timer.Reset(g.pause)
}

// close passes on what is held. Nothing is pushed after it.
func (g *gatherer) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.flush(); g.timer != nil {
		g.timer.Stop()
	}
}
