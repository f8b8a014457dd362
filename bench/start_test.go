//go:build linux

package main

import (
	"bytes"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/model"
)

// BenchmarkStart has a row for each large cost of starting on a target. The first two are for the twenty devices of a state.
func BenchmarkStart(b *testing.B) {
	var site []device
	var targets []assess.Target
	for number := range devicesPerState {
		site = append(site, newDevice(number, 5000))
		targets = append(targets, assess.Target{Name: site[number].name(), Platform: platform})
	}
	text, config, tree := state(site...), site[0].document(), site[0].tree()
	parse := func() *intent.Document { return must(intent.Parse(bytes.NewReader(text), intent.Options{})) }
	document, snapshot := parse(), intentcache.Snapshot{Documents: map[assess.DocumentName]intentcache.PackedIntent{}}
	split := func() {
		parts, _, err := assess.SplitByTarget(document, assess.Route{}, targets)
		check(err)
		for name, part := range parts {
			if packed := must(intentcache.Pack(part, platform)); name == targets[0].Name {
				snapshot.Documents[assess.DocumentName{}] = packed
			}
		}
	}
	split()
	baseline := must(assess.EncodeBaseline(platform, model.Masker{}, compare.Baseline{Tree: tree}))
	for _, row := range []struct {
		name string
		work func()
	}{
		{"parse", func() { parse() }},
		{"split", split},
		{"declare", func() {
			e := snapshot.Expect(targets[0], tree)
			compare.All(e.Claims, tree, compare.Options{})
			e.Pack()
		}},
		{"decode", func() { must(platform.Decode(config)) }},
		{"store baseline", func() { must(assess.EncodeBaseline(platform, model.Masker{}, compare.Baseline{Tree: tree})) }},
		{"load baseline", func() {
			must(assess.DecodeBaseline(platform, baseline, tree)).Compare(model.NewClaims(platform.Schema(), platform), tree, compare.BaselineOptions{})
		}},
	} {
		b.Run(row.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				row.work()
			}
		})
	}
}
