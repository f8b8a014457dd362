package intent_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/netdrift/netdrift/intent"
)

// largeState writes a state in which one resource in fifty is ours, and returns how many those are.
func largeState(b *testing.B, path string, size int) (ours int) {
	file := must(os.Create(path))
	defer file.Close()
	out := bufio.NewWriter(file)
	fmt.Fprint(out, `{"version":4,"serial":1,"lineage":"l","resources":[`)
	var attributes strings.Builder
	for i := range 30 {
		fmt.Fprintf(&attributes, `"attribute_%d":{"list":[%[1]d,null,"a value of a usual length"]},`, i)
	}
	for i, written := 0, 0; written < size; i++ {
		provider := "aws"
		if i%50 == 0 {
			provider = "iosxe"
			ours++
		}
		written += must(fmt.Fprintf(out, `{"mode":"managed","type":"%[1]s_thing","name":"r%[2]d","provider":"provider[\"h/n/%[1]s\"]",`+
			`"instances":[{"attributes":{%[3]s"id":"%[2]d"}}]},`, provider, i, &attributes))
	}
	fmt.Fprint(out, `{"mode":"data","type":"a_b","name":"last"}]}`)
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
	return ours
}

// peakHeap samples the heap, garbage included, until the function that it returns is called.
func peakHeap() func() uint64 {
	runtime.GC()
	stop, peak := make(chan struct{}), make(chan uint64)
	go func() {
		sample, most := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, uint64(0)
		for {
			metrics.Read(sample)
			most = max(most, sample[0].Value.Uint64())
			select {
			case <-stop:
				peak <- most
				return
			case <-time.After(2 * time.Millisecond):
			}
		}
	}()
	return func() uint64 { close(stop); return <-peak }
}

func BenchmarkParseState(b *testing.B) {
	for _, megabytes := range []int{20, 200} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "terraform.tfstate")
			ours := largeState(b, path, megabytes*1e6)
			b.SetBytes(int64(megabytes) * 1e6)
			peak := peakHeap()
			for b.Loop() {
				file := must(os.Open(path))
				doc := must(intent.Parse(file, intent.Options{Providers: []string{"iosxe"}}))
				file.Close()
				if len(doc.Resources) != ours {
					b.Fatalf("kept %d resources, want %d", len(doc.Resources), ours)
				}
			}
			b.ReportMetric(float64(peak())/1e6, "peak-heap-MB")
		})
	}
}
