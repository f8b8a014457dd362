package deploy

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

// scratch outlives single tests, and holds the binary that they share.
var scratch string

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "netdrift-deploy")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var build = sync.OnceValue(func() error {
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", scratch, "../cmd/netdrift")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
})

// netdrift returns the path of the binary.
func netdrift(t *testing.T) string {
	t.Helper()
	testenv.Program(t, "go")
	check(t, build())
	return filepath.Join(scratch, "netdrift")
}

func command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, program), args...)
	cmd.Env = append(os.Environ(), "AWS_EC2_METADATA_DISABLED=true")
	return cmd
}

// run returns the standard output of a command that must succeed.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

// serve starts a command that runs until the test ends. A failed test shows its output.
func serve(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &log, &log
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 2*time.Second
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // it was told to end
		if t.Failed() {
			t.Logf("%s:\n%s", cmd, log.Bytes()[max(0, log.Len()-4000):])
		}
	})
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// get returns the body at a URL, and whether the server gave it gladly.
func get(url string) (body string, ok bool) {
	response, err := (&http.Client{Timeout: time.Minute}).Get(url)
	if err != nil {
		return err.Error(), false
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return string(data), err == nil && response.StatusCode == http.StatusOK
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// decode reads YAML or JSON.
func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	check(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
