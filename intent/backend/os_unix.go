//go:build unix

package backend

import (
	"fmt"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

// identity changes when a file is replaced or written, even by a copy that keeps its size and time.
func identity(file *os.File) string {
	var stat unix.Stat_t
	if unix.Fstat(int(file.Fd()), &stat) != nil {
		return ""
	}
	return fmt.Sprint(stat.Dev, stat.Ino, stat.Ctim.Nano())
}

// isLocked asks whether a read lock would be refused, without taking one.
func isLocked(file *os.File) (bool, error) {
	lock := unix.Flock_t{Type: unix.F_RDLCK}
	err := unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock)
	return lock.Type != unix.F_UNLCK, err
}

// killChildrenToo makes a timeout end the command's whole process group, such as a wrapper and its Terraform.
func killChildrenToo(cmd *exec.Cmd) {
	cmd.SysProcAttr = &unix.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return unix.Kill(-cmd.Process.Pid, unix.SIGKILL) }
}
