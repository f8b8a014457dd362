package backend

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/netdrift/netdrift/intent"
)

// command is a program that prints the document. No shell is involved.
type command struct {
	args []string
	dir  string
}

// list leaves the arguments out of the name, since they may hold credentials.
func (c *command) list(context.Context) ([]string, error) {
	return []string{filepath.Base(c.args[0])}, nil
}

func (c *command) read(ctx context.Context, _, _ string) (io.ReadCloser, string, error) {
	ctx, cancel := context.WithCancel(ctx)
	output, stdout := io.Pipe()
	var stderr prefixWriter
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...) //nolint:gosec // running the configured program is the point
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.dir, stdout, &stderr, time.Second
	killChildrenToo(cmd)
	if err := cmd.Start(); err != nil {
		cancel()
		return nil, "", fmt.Errorf("the command cannot start: %w", err)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		stdout.CloseWithError(commandError(ctx, cmd.Wait(), stderr.text))
	}()
	return readCloser{output, func() error {
		cancel()
		err := output.Close()
		<-done
		return err
	}}, "", nil
}

// commandError tells the cause from what the program said, which is never repeated: it may hold secrets.
func commandError(ctx context.Context, err error, stderr []byte) error {
	if err == nil || errors.Is(err, exec.ErrWaitDelay) { // it succeeded, and left a helper running
		return nil
	}
	if ctx.Err() != nil {
		return fmt.Errorf("%w: the command did not end in time: %w", intent.ErrUnreachable, ctx.Err())
	}
	err = fmt.Errorf("the command failed (%w); run it by hand to see its message", err)
	stderr = bytes.ToLower(stderr)
	for _, cause := range []struct {
		err   error
		signs string
	}{
		{intent.ErrDenied, "denied|forbidden|unauthorized|requires auth|invalid auth|credential"},
		{intent.ErrUnreachable, "connection refused|no such host|i/o timeout|unreachable|no route to host"},
		{intent.ErrAbsent, "nosuchbucket|nosuchkey|no such file|does not exist"},
	} {
		for sign := range strings.SplitSeq(cause.signs, "|") {
			if bytes.Contains(stderr, []byte(sign)) {
				return fmt.Errorf("%w: %w", cause.err, err)
			}
		}
	}
	return err
}

func (c *command) matches(string) bool                    { return false }
func (c *command) lock(context.Context, string) LockState { return LockUnknown }
func (c *command) close() error                           { return nil }

// prefixWriter keeps the start of what is written to it.
type prefixWriter struct{ text []byte }

func (w *prefixWriter) Write(p []byte) (int, error) {
	w.text = append(w.text, p[:min(len(p), 1<<16-len(w.text))]...)
	return len(p), nil
}

type readCloser struct {
	io.Reader
	close func() error
}

func (r readCloser) Close() error { return r.close() }
