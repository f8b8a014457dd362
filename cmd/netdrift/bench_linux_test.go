package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

// BenchmarkDiff measures whole processes, so start-up and the catalog count.
func BenchmarkDiff(b *testing.B) {
	scenarios, dir := testenv.Shared(b, "corpus/iosxe/scenarios"), b.TempDir()
	if output, err := exec.Command("go", "build", "-o", dir, ".", "./testdata/decode").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	diff := func(b *testing.B, state, live string) usage {
		return measure(b, dir+"/netdrift", "diff", "--intent", state, "--live", live, "--output", "json")
	}
	state, live := scenarios+"/large/terraform.tfstate", scenarios+"/large/live.json"

	b.Run("small", func(b *testing.B) {
		var total usage
		for b.Loop() {
			total.add(diff(b, scenarios+"/stale-bgp/before.tfstate", scenarios+"/stale-bgp/live.before.json"))
		}
		total.report(b)
	})
	b.Run("large", func(b *testing.B) {
		var total, decoding usage
		for b.Loop() {
			total.add(diff(b, state, live))
			decoding.add(measure(b, dir+"/decode", state, live))
		}
		total.report(b)
		b.ReportMetric(float64(total.cpu)/float64(decoding.cpu), "x-decoding")
	})
	b.Run("tenfold", func(b *testing.B) {
		bigState, bigLive := tenfold(b, state), tenfold(b, live)
		invoke(b, "diff", "--intent", bigState, "--live", bigLive).wants(0, "9991 resources checked")
		var total, large usage
		for b.Loop() {
			total.add(diff(b, bigState, bigLive))
			large.add(diff(b, state, live))
		}
		total.report(b)
		b.ReportMetric(float64(total.cpu)/float64(large.cpu), "x-large")
	})
}

type usage struct {
	wall, cpu time.Duration
	peakKiB   int64
}

// measure runs a program to its end. Linux counts the peak memory from before the exec, so it is at least this process's.
func measure(b *testing.B, program ...string) usage {
	b.Helper()
	cmd, start := exec.Command(program[0], program[1:]...), time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	state := cmd.ProcessState
	return usage{time.Since(start), state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss}
}

func (u *usage) add(more usage) {
	u.wall, u.cpu, u.peakKiB = u.wall+more.wall, u.cpu+more.cpu, max(u.peakKiB, more.peakKiB)
}

func (u *usage) report(b *testing.B) {
	b.ReportMetric(float64(u.wall)/float64(b.N), "ns/op")
	b.ReportMetric(u.cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
	b.ReportMetric(float64(u.peakKiB)/1024, "peak-MiB")
}

// numbered finds what tells the large case's entries apart: VLAN and loopback numbers, names and networks.
var numbered = regexp.MustCompile(`("(?:vlan_id|id|name)":|Loopback=|vlan-list=)(\d{1,3})\b|\b(ACL|MAP)\d|\b10\.0\.`)

// tenfold writes the large case's state or live file with ten renumbered copies of each entry of its long lists.
func tenfold(b *testing.B, path string) string {
	var grow func(value any) any
	grow = func(value any) any {
		switch value := value.(type) {
		case map[string]any:
			for name := range value {
				value[name] = grow(value[name])
			}
		case []any:
			if len(value) < 50 {
				for i := range value {
					value[i] = grow(value[i])
				}
				return value
			}
			var copies []json.RawMessage
			for n := range 10 * len(value) {
				entry := value[n%len(value)].(map[string]any)
				if _, isInstance := entry["index_key"]; isInstance {
					entry["index_key"] = n
				}
				text, _ := json.Marshal(entry)
				copies = append(copies, json.RawMessage(renumber(string(text), n/len(value))))
			}
			return copies
		}
		return value
	}
	var document any
	if err := json.Unmarshal([]byte(contentOf(b, path)), &document); err != nil {
		b.Fatal(err)
	}
	text, _ := json.Marshal(grow(document))
	path = filepath.Join(b.TempDir(), filepath.Base(path))
	save(b, path, string(text))
	return path
}

func renumber(entry string, n int) string {
	return numbered.ReplaceAllStringFunc(entry, func(match string) string {
		parts := numbered.FindStringSubmatch(match)
		if number, err := strconv.Atoi(parts[2]); err == nil {
			return fmt.Sprint(parts[1], number+400*n)
		}
		if strings.HasPrefix(match, "10.") {
			return fmt.Sprintf("10.%d.", n)
		}
		return fmt.Sprintf("%s%d-%s", parts[3], n, match[len(parts[3]):])
	})
}
