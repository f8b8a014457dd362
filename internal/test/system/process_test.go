//go:build linux

package system

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	_ "github.com/netdrift/netdrift/internal/daemon" // so that a change to the daemon outdates cached results
	"github.com/netdrift/netdrift/internal/test/testenv"
)

// programs is the folder of the binaries that all tests share.
var programs string

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // these tests mostly wait; the command line still wins
	programs = must(os.MkdirTemp("", "netdrift-system"))
	defer os.RemoveAll(programs)
	m.Run()
}

var build = sync.OnceValue(func() error {
	out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", programs, "../../../cmd/netdrift", "github.com/nats-io/nats-server/v2").CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
})

func program(t *testing.T, name string) string {
	t.Helper()
	testenv.Program(t, "go")
	check(t, build())
	return filepath.Join(programs, name)
}

// process is a program that can be started again and again. All its runs share one log.
type process struct {
	t    *testing.T
	name string
	args []string
	env  []string
	path string // of the log

	cmd   *exec.Cmd
	ended chan struct{}
}

var neverLogged = regexp.MustCompile(`.*(CANARY|DATA RACE|panic:|fatal error:).*`)

func newProcess(t *testing.T, name string, args ...string) *process {
	p := &process{t: t, name: name, args: args, path: filepath.Join(t.ArtifactDir(), name+".log")}
	t.Cleanup(func() {
		p.kill()
		log := p.log()
		if line := neverLogged.FindString(log); line != "" {
			t.Errorf("%s logged %s", name, line)
		}
		if t.Failed() && strings.HasPrefix(name, "daemon") {
			t.Logf("the end of %s's log (-artifacts keeps every log whole):\n%s", name, log[max(0, len(log)-3000):])
		}
	})
	return p
}

// start does nothing if the process runs.
func (p *process) start() {
	p.t.Helper()
	if p.cmd != nil {
		return
	}
	log := must(os.OpenFile(p.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	defer log.Close()
	cmd, ended := exec.Command(p.args[0], p.args[1:]...), make(chan struct{})
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Env = append(append(os.Environ(), "AWS_EC2_METADATA_DISABLED=true", "NOTIFY_SOCKET="), p.env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // even a test that times out leaves nothing behind
	check(p.t, cmd.Start())
	p.cmd, p.ended = cmd, ended
	go func() { _ = cmd.Wait(); close(ended) }()
}

func (p *process) running() bool { return p.cmd != nil }

func (p *process) signal(signal syscall.Signal) {
	p.t.Helper()
	if p.cmd != nil && errors.Is(p.cmd.Process.Signal(signal), os.ErrProcessDone) {
		p.t.Errorf("%s has ended by itself", p.name)
	}
}

// end returns the exit status.
func (p *process) end(signal syscall.Signal) int {
	p.t.Helper()
	if p.cmd == nil {
		return 0
	}
	p.signal(signal)
	_ = p.cmd.Process.Signal(syscall.SIGCONT) // in case it is paused
	select {
	case <-p.ended:
	case <-time.After(time.Minute):
		p.t.Errorf("%s does not end", p.name)
		_ = p.cmd.Process.Signal(syscall.SIGQUIT) // which logs its goroutines
		<-p.ended
	}
	status := p.cmd.ProcessState.ExitCode()
	p.cmd = nil
	return status
}

func (p *process) kill() { p.t.Helper(); p.end(syscall.SIGKILL) }

func (p *process) log() string {
	text, _ := os.ReadFile(p.path) // there is none before the first start
	return string(text)
}

func (p *process) awaitLog(text string) {
	p.t.Helper()
	await(p.t, func() error { return unless(strings.Contains(p.log(), text), "%s has not logged %q", p.name, text) })
}

var lastPort atomic.Int32

// newAddress returns one that stays free while its listener restarts: the port is below those that
// the kernel hands out, and the loopback address is made of this process's id.
func newAddress() string {
	id := os.Getpid()
	return fmt.Sprint(net.IPv4(127, byte(1+id>>16), byte(id>>8), byte(id)), ":", 20000+lastPort.Add(1))
}

// await waits until nothing is amiss. Its deadline only ends a test that would hang.
func await(t *testing.T, amiss func() error) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		if err := amiss(); err == nil {
			return
		} else if time.Now().After(deadline) || t.Failed() {
			t.Fatalf("gave up waiting: %v", err)
		}
	}
}

func unless(good bool, format string, args ...any) error {
	if good {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// write replaces a file at one stroke, and returns its path.
func write(t *testing.T, path, text string) string {
	t.Helper()
	check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path+".new", []byte(text), 0o600), os.Rename(path+".new", path)))
	return path
}
