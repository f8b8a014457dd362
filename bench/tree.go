//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/openconfig/gnmi/cache"
	pb "github.com/openconfig/gnmi/proto/gnmi"
	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	wire "github.com/netdrift/netdrift/internal/client/gnmi"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/model"
)

// These figures are of the tree alone, in this process, where no transport dilutes them.

var platform = iosxe.New(model.MaskKey{})

func (d device) document() []byte {
	return slices.Concat([]byte(`{"`+iosxe.NativeRoot+`":`), d.config(), []byte("}"))
}

func (d device) tree() model.Node { return must(platform.Decode(d.document())) }

// claims returns them packed, as the daemon holds them.
func (d device) claims() *model.Claims { return d.expectation().Claims }

func (d device) expectation() *assess.Expectation {
	target := assess.Target{Name: d.name(), Platform: platform}
	parts, _, err := assess.SplitByTarget(must(intent.Parse(bytes.NewReader(state(d)), intent.Options{})), assess.Route{}, []assess.Target{target})
	check(err)
	expectation := assess.Expect(target, []*assess.TargetIntent{parts[d.name()]}, model.Node{})
	expectation.Pack()
	return expectation
}

// changedRead returns the work of decoding and comparing a configuration with one drifted leaf, and the text of that.
func changedRead(leaves int) (work func(), document []byte) {
	d := newDevice(0, leaves)
	before, claims := d.tree(), d.claims()
	d.notes[0] = "by hand"
	document = d.document()
	return func() {
		if len(compare.Since(claims, before, must(platform.Decode(document))).Found) != 1 {
			check(errors.New("the changed leaf was not found"))
		}
	}, document
}

// streamedLeaf returns the work of taking in and comparing one leaf's new value. Every fifth is drift.
func streamedLeaf(leaves int) (work func()) {
	d := newDevice(0, leaves)
	tree, claims := d.tree(), d.claims()
	paths := make([]model.Path, d.customers)
	for customer := range paths {
		paths[customer] = must(platform.Schema().ParsePath(notePath(customer)))
	}
	var edits int
	var value []byte
	return func() {
		edits++
		value = append(strconv.AppendInt(append(value[:0], `"edit `...), int64(edits), 10), '"')
		before, customer := tree, edits*7%len(paths)
		tree = must(platform.DecodeAt(before, paths[customer], value))
		if drift := len(compare.Since(claims, before, tree).Found) > 0; drift != (customer%declaredEvery == 0) {
			check(errors.New("a streamed leaf was misjudged"))
		}
	}
}

// ratio runs two kinds of work in turns, and reports the CPU of one over that of the other, garbage collection included.
func (b *benchmark) ratio(title string, limit float64, batch int, work, base func()) {
	var spent [2]time.Duration
	var runs time.Duration
	for started := time.Now(); time.Since(started) < b.lap/2*time.Duration(b.rounds); runs += time.Duration(batch) {
		for i, run := range []func(){work, base} {
			before := cpuOf(os.Getpid())
			for range batch {
				run()
			}
			spent[i] += cpuOf(os.Getpid()) - before
		}
	}
	b.report(figure{title, float64(spent[0]) / float64(spent[1]), "×", limit, fmt.Sprintf("%v against %v", brief(spent[0]/runs), brief(spent[1]/runs))})
}

func (b *benchmark) trees() {
	read, document := changedRead(b.leaves)
	b.ratio("a changed read, against encoding/json", 0.6, 50, read, func() { check(json.Unmarshal(document, new(any))) })
	b.ratio(fmt.Sprintf("a streamed leaf among %d, against among 1000", 20*b.leaves), 2, 20000, streamedLeaf(20*b.leaves), streamedLeaf(1000))
	b.report(figure{"memory of a live leaf", bytesPerLeaf(b.leaves, device.tree), " B", 64, fmt.Sprintf("%d B of JSON", len(document)/b.leaves)})
	b.report(figure{"    " + cached, bytesPerLeaf(b.leaves, device.cached), " B", 0, ""})
	b.report(figure{"memory of a declared leaf", declaredEvery * bytesPerLeaf(b.leaves, device.expectation), " B", 64, ""})
}

// bytesPerLeaf returns the heap that it takes to hold something of several devices.
func bytesPerLeaf[T any](leaves int, hold func(device) T) float64 {
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the first leaves the pools full
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	hold(newDevice(0, leaves)) // the schema grows once, for all devices
	held := make([]T, 10)
	before := live()
	for i := range held {
		held[i] = hold(newDevice(i, leaves))
	}
	defer runtime.KeepAlive(held)
	return (live() - before) / float64(len(held)*leaves)
}

// cached returns a cache that has received the device's leaves one by one. It is spared the keys of lists.
func (d device) cached() *cache.Cache {
	store := cache.New([]string{d.name()})
	var send func(path model.Path, node model.Node)
	send = func(path model.Path, node model.Node) {
		if !node.HasChildren() {
			sent, received := notification(must(wire.ParsePath(path.Exact())), strconv.AppendQuote(nil, node.Value())), new(pb.Notification)
			sent.Prefix = &pb.Path{Target: d.name()}
			check(proto.Unmarshal(must(proto.Marshal(sent)), received))
			check(store.GnmiUpdate(received))
		}
		for child := range node.Children() {
			send(path.Append(child.Step), child)
		}
	}
	send(nil, d.tree())
	return store
}
