//go:build linux

// Bench measures netdrift against its targets for speed and memory, beside other gNMI clients on the same load.
// The fleet, and each program that is measured, has a process of its own. See docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// waitTimeout bounds each wait.
const waitTimeout = 10 * time.Minute

type benchmark struct {
	parts            []string
	targets          []int
	leaves           int
	polled, streams  int
	intents, entries int
	rows             int
	rounds, changes  int
	lap, interval    time.Duration
	memlimit         string
	profiles, dir    string
	out              io.Writer
	measured, missed int
}

func main() {
	if os.Getenv(roleVariable) != "" {
		serveOrders()
		return
	}
	b := configure(os.Args[1:])
	b.run(os.Stdout)
	if b.missed > 0 {
		os.Exit(1)
	}
}

func configure(arguments []string) *benchmark {
	b, flags := &benchmark{}, flag.NewFlagSet("bench", flag.ExitOnError)
	parts := flags.String("parts", "trees,reads,updates,fleets,intents,baseline,tenfold,history,fabric,diff", "what to measure")
	targets := flags.String("targets", "2000", "the sizes of the fleets")
	flags.IntVar(&b.leaves, "leaves", 5000, "the leaves of one device")
	flags.IntVar(&b.polled, "polled", 100, "the devices that share the reads")
	flags.IntVar(&b.streams, "streams", 10, "the devices that share the updates")
	flags.IntVar(&b.intents, "intents", 2000, "the targets that have an intent each")
	flags.IntVar(&b.entries, "entries", 1000, "the size of the inputs that are then made ten times as large")
	flags.IntVar(&b.rows, "rows", 1_000_000, "the rows of the history")
	flags.IntVar(&b.rounds, "rounds", 3, "how often each program takes each load")
	flags.DurationVar(&b.lap, "lap", 2*time.Second, "how long one load lasts, roughly")
	flags.DurationVar(&b.interval, "interval", time.Minute, "between a fleet's reads, and so how long it is watched")
	flags.IntVar(&b.changes, "changes", 500, "the most lone changes to time")
	flags.StringVar(&b.memlimit, "memlimit", "", "the daemon's GOMEMLIMIT for the fleets and the history, such as 3686MiB or off")
	flags.StringVar(&b.profiles, "profiles", "", "a `folder` for the daemon's CPU and heap profiles, which slow it")
	check(flags.Parse(arguments))
	b.parts = strings.Split(*parts, ",")
	for count := range strings.SplitSeq(*targets, ",") {
		b.targets = append(b.targets, must(strconv.Atoi(count)))
	}
	return b
}

func (b *benchmark) run(out io.Writer) {
	b.out, b.dir = out, must(os.MkdirTemp("", "netdrift-bench-"))
	defer os.RemoveAll(b.dir)
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-interrupted
		_ = os.RemoveAll(b.dir) // it holds gigabytes of states
		os.Exit(1)
	}()
	load, _, _ := strings.Cut(string(must(os.ReadFile("/proc/loadavg"))), " ")
	fmt.Fprintf(out, "%s, %d cores, load %s at the start\n", runtime.Version(), runtime.NumCPU(), load)
	parts := map[string]func(){
		"trees": b.trees, "reads": b.reads, "updates": b.updates, "fleets": b.fleets, "intents": b.intentEach,
		"baseline": b.baseline, "tenfold": b.tenfold, "history": b.history, "fabric": b.fabric, "diff": b.diff,
	}
	if i := slices.IndexFunc(b.parts, func(name string) bool { return parts[name] == nil }); i >= 0 {
		check(fmt.Errorf("there is no part %q", b.parts[i]))
	}
	for _, name := range b.parts {
		parts[name]()
	}
	fmt.Fprintf(out, "%d of %d targets met\n", b.measured-b.missed, b.measured)
}

// figure is one line of the report. With a limit of zero it has no target.
type figure struct {
	work   string
	value  float64
	unit   string
	limit  float64
	detail string
}

func (b *benchmark) report(f figure) {
	var verdict string
	if f.limit > 0 {
		verdict = fmt.Sprintf("met     ≤ %g%s", f.limit, f.unit)
		if b.measured++; f.value > f.limit {
			verdict = strings.Replace(verdict, "met   ", "MISSED", 1)
			b.missed++
		}
	}
	fmt.Fprintf(b.out, "%-58s %8.2f%-12s %-19s %s\n", f.work, f.value, f.unit, verdict, f.detail)
}

// diff reports the command's own Go benchmark, which needs the corpus.
func (b *benchmark) diff() {
	command := exec.Command("go", "test", "github.com/netdrift/netdrift/cmd/netdrift", "-run=^$", "-bench=Diff", "-benchtime="+b.lap.String())
	command.Stderr = os.Stderr
	output := must(command.Output())
	for _, row := range []struct {
		title, metric string
		limit         float64
	}{{"diff of 1,000 resources, against only decoding", "x-decoding", 5}, {"diff of ten times the resources", "x-large", 12}} {
		if found := regexp.MustCompile(`([\d.]+) cpu-ms/op.*\s([\d.]+) ` + row.metric).FindSubmatch(output); found != nil {
			b.report(figure{row.title, must(strconv.ParseFloat(string(found[2]), 64)), "×", row.limit, string(found[1]) + " ms"})
		} else {
			fmt.Fprintln(b.out, row.title+": not measured, since the corpus is not here")
		}
	}
}

func await(what string, every time.Duration, done func() bool) {
	for deadline := time.Now().Add(waitTimeout); !done(); time.Sleep(every) {
		if time.Now().After(deadline) {
			check(fmt.Errorf("gave up waiting for %s", what))
		}
	}
}

// check ends the run, since no figure can be trusted after a failure. The children die with this process.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
