//go:build unix

package daemon_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// lock holds a local state's lock as Terraform does during an apply. A process cannot see its own, so a child holds it.
func (l *lab) lock() (unlock func()) {
	const file = "core.tfstate"
	info := filepath.Join(l.dir, "."+file+".lock.info")
	l.ok(os.WriteFile(info, []byte(`{"ID":"1","Operation":"OperationTypeApply"}`), 0o600))
	child := exec.CommandContext(l.t.Context(), os.Args[0])
	child.Env = append(os.Environ(), "NETDRIFT_TEST_LOCK="+l.path(file))
	stdin, stdout := must(child.StdinPipe()), must(child.StdoutPipe())
	l.ok(child.Start())
	if line := must(bufio.NewReader(stdout).ReadString('\n')); line != "locked\n" {
		l.t.Fatalf("the lock was not taken: %s", line)
	}
	return func() {
		l.ok(os.Remove(info))
		l.ok(stdin.Close())
		l.ok(child.Wait())
	}
}

func holdLock(path string) {
	file := must(os.OpenFile(path, os.O_RDWR, 0))
	if err := syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK}); err != nil {
		panic(err)
	}
	must(os.Stdout.WriteString("locked\n"))
	must(io.ReadAll(os.Stdin))
	_ = file.Close()
}
