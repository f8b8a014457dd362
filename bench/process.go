//go:build linux

package main

import (
	"bytes"
	"fmt"
	"io"
	"net/rpc"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// roleVariable makes this program a child of the benchmark, which takes its orders over standard input.
const roleVariable = "NETDRIFT_BENCH_ROLE"

// process is a child, whose CPU and memory the kernel counts apart from all else.
type process struct {
	command *exec.Cmd
	orders  *rpc.Client // nil for a program that is not ours
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

func startProgram(command *exec.Cmd) *process {
	command.Stderr, command.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(command.Start())
	return &process{command: command}
}

func startChild(environment ...string) *process {
	command := exec.Command(must(os.Executable()))
	command.Env = append(append(os.Environ(), roleVariable+"=child"), environment...)
	conn := pipes{must(command.StdoutPipe()), must(command.StdinPipe())}
	p := startProgram(command)
	p.orders = rpc.NewClient(conn)
	return p
}

// serveOrders is all that a child does.
func serveOrders() {
	for _, service := range []any{new(Fleet), new(Subject), new(Profiler)} {
		check(rpc.Register(service))
	}
	rpc.ServeConn(pipes{os.Stdin, os.Stdout})
}

func call[Reply any](p *process, method string, argument any) (reply Reply) {
	if err := p.orders.Call(method, argument, &reply); err != nil {
		check(fmt.Errorf("%s: %w", method, err))
	}
	return reply
}

func (p *process) stop() {
	_ = p.command.Process.Kill() // it may have ended
	_ = p.command.Wait()
}

func (p *process) cpu() time.Duration { return cpuOf(p.command.Process.Pid) }

// cpuOf reads the clock that counts the user and system time of all of a process's threads.
func cpuOf(pid int) time.Duration {
	var now unix.Timespec
	check(unix.ClockGettime(int32(^pid<<3|2), &now))
	return time.Duration(now.Nano())
}

// awaitRest returns once the process has used next to no CPU for a moment, or has had long enough.
func (p *process) awaitRest() {
	const moment = 100 * time.Millisecond
	for range 20 {
		before := p.cpu()
		if time.Sleep(moment); p.cpu()-before < moment/50 {
			return
		}
	}
}

// peakRSS is in bytes.
func (p *process) peakRSS() (peak float64) {
	_, line, _ := bytes.Cut(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid))), []byte("VmHWM:"))
	must(fmt.Sscan(string(line), &peak))
	return peak * 1024
}

// profile runs work, and with a folder to put them in, saves the process's profiles of that time.
func (p *process) profile(dir, name string, work func()) {
	if dir != "" && p.orders != nil {
		call[bool](p, "Profiler.Start", filepath.Join(dir, name+".cpu"))
		defer call[bool](p, "Profiler.Stop", filepath.Join(dir, name+".heap"))
	}
	work()
}

// Profiler profiles a child.
type Profiler struct{ cpu *os.File }

// Start begins a CPU profile.
func (p *Profiler) Start(path string, _ *bool) error {
	p.cpu = must(os.Create(path))
	return pprof.StartCPUProfile(p.cpu)
}

// Stop ends it, and writes one of the heap.
func (p *Profiler) Stop(path string, _ *bool) error {
	pprof.StopCPUProfile()
	check(p.cpu.Close())
	runtime.GC()
	heap := must(os.Create(path))
	check(pprof.WriteHeapProfile(heap))
	return heap.Close()
}

// Held returns the bytes of the live heap and of the stacks.
func (*Profiler) Held(_ bool, bytes *uint64) error {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // The first leaves the pools full.
	runtime.ReadMemStats(&stats)
	*bytes = stats.HeapAlloc + stats.StackInuse
	return nil
}
