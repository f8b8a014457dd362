//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/model"
)

func TestMain(m *testing.M) {
	if os.Getenv(roleVariable) != "" {
		serveOrders()
		return
	}
	os.Exit(m.Run())
}

// The run itself fails on a finding that is wrong or never comes. No figure is held to its target here.
func TestSmallRunReportsEveryRow(t *testing.T) {
	const small = "-targets 25 -leaves 400 -polled 3 -streams 2 -rounds 1 -lap 20ms -interval 1s -intents 5 -entries 10 -rows 4000 -changes 2"
	for parts, rows := range map[string][]string{
		"trees,reads,updates":      {"a changed read", "by Get", "in a flood", cached, "of 11 targets met"},
		"fleets,history":           {"25 targets: all drift at once", "25 targets: peak RSS", "25 targets: restart", "the fleet's report"},
		"intents,baseline,tenfold": {"adding one target", "with baselines", "static ports", "of 8 targets met"},
	} {
		t.Run(parts, func(t *testing.T) {
			t.Parallel()
			var out strings.Builder
			configure(strings.Fields(small + " -parts " + parts)).run(&out)
			for _, want := range rows {
				if !strings.Contains(out.String(), want) {
					t.Errorf("the report lacks %q:\n%s", want, &out)
				}
			}
		})
	}
}

func TestDevicesAreAsLargeAsClaimed(t *testing.T) {
	var count func(value any) int
	count = func(value any) (leaves int) {
		switch value := value.(type) {
		case map[string]any:
			for _, member := range value {
				leaves += count(member)
			}
		case []any:
			for _, element := range value {
				leaves += count(element)
			}
		default:
			return 1
		}
		return leaves
	}
	d := newDevice(7, 5000)
	var config any
	check(json.Unmarshal(d.config(), &config))
	if leaves := count(config); leaves < 5000 || leaves > 5010 {
		t.Errorf("a device of 5,000 leaves has %d", leaves)
	}
	isInResource := func(f model.Finding) bool { return f.Owner != nil }
	if found := compare.All(d.claims(), d.tree(), compare.Options{Strict: true, Chooses: isInResource}); len(found) > 0 {
		t.Errorf("the state does not declare just what its customers have: %s is %s", found[0].Path, found[0].Kind)
	}
	if found := compare.All(d.claims(), newDevice(8, 5000).tree(), compare.Options{}); len(found) < 175 {
		t.Errorf("another device differs in only %d places", len(found))
	}
}

func TestAnEditedDeviceAnswersWithItsNotes(t *testing.T) {
	r := &router{device: newDevice(3, 400)}
	r.pieces = cutAtNotes(r.config())
	r.notes[0], r.notes[7] = "first", "another"
	if got := r.whole().GetUpdate()[0].GetVal().GetJsonIetfVal(); string(got) != string(r.config()) {
		t.Errorf("it answers %s", got)
	}
}

func BenchmarkChangedRead(b *testing.B) {
	work, document := changedRead(5000)
	b.SetBytes(int64(len(document)))
	for b.Loop() {
		work()
	}
}

func BenchmarkCompareAll(b *testing.B) {
	d := newDevice(0, 5000)
	claims, tree := d.claims(), d.tree()
	for b.Loop() {
		compare.All(claims, tree, compare.Options{})
	}
}

func BenchmarkStreamedLeaf(b *testing.B) {
	for _, leaves := range []int{1000, 100000} {
		b.Run(fmt.Sprint(leaves), func(b *testing.B) {
			work := streamedLeaf(leaves)
			for b.Loop() {
				work()
			}
		})
	}
}

func BenchmarkBytesPerLeaf(b *testing.B) {
	var live, declared float64
	for b.Loop() {
		live, declared = bytesPerLeaf(5000, device.tree), declaredEvery*bytesPerLeaf(5000, device.expectation)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(live, "B/live-leaf")
	b.ReportMetric(declared, "B/declared-leaf")
}
