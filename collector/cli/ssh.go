package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/crypto/ssh"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/client/sshconn"
	"github.com/netdrift/netdrift/internal/client/trace"
	"github.com/netdrift/netdrift/model"
)

// These are all the commands that are ever sent. The first two hold only for the session.
const (
	noPaging   = "terminal length 0"
	noWrapping = "terminal width 0"
	showConfig = "show running-config"
)

const (
	terminalWidth = 511
	maxPrompt     = 256
)

var (
	promptLine = regexp.MustCompile(`^[A-Za-z0-9][\w.@/:()-]*[#>] ?$`)
	pagingMark = []byte("--More--")
	// refusal matches how a device turns a command down, before it has printed any configuration.
	refusal = regexp.MustCompile(`(?m)^(% ?[A-Z][ -~]{0,100}|Command authorization failed\.?)\r?$`)
)

// NewSSH returns a source that logs in for each read, and so holds none of the device's few terminal lines in between.
// It ignores the roots that it is asked for.
func NewSSH(options sshconn.Options, decoder Decoder) collector.Source {
	return &shellSource{options: options, decoder: decoder}
}

type shellSource struct {
	unwatched
	options sshconn.Options
	decoder Decoder
}

func (s *shellSource) Read(ctx context.Context, _ []string) (model.Node, error) {
	tree, err := s.read(ctx)
	if err != nil {
		return model.Node{}, fmt.Errorf("SSH %s: %w", s.options.Address, cmp.Or(sshconn.Unanswered(ctx), err))
	}
	return tree, nil
}

func (s *shellSource) read(ctx context.Context) (model.Node, error) {
	client, err := sshconn.Dial(ctx, s.options)
	if err != nil {
		return model.Node{}, err
	}
	defer client.Close()
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()

	sh, err := openShell(client.Client)
	if err != nil {
		return model.Node{}, fmt.Errorf("the device gives no shell: %w", err)
	}
	if _, err := sh.await(""); err != nil {
		return model.Node{}, err
	}
	var text []byte
	for _, command := range []string{noPaging, noWrapping, showConfig} {
		text, err = sh.run(command)
		trace.From(ctx).Exchanged(trace.Exchange{Protocol: "ssh", Request: command, Status: statusOf(err), Bytes: len(text)})
		if err != nil {
			return model.Node{}, fmt.Errorf("%s: %w", command, err)
		}
	}
	tree, err := decode(s.decoder, text)
	if message := refusal.Find(text); err != nil && message != nil && !bytes.Contains(text, []byte("\n!")) {
		err = fmt.Errorf("the device refuses %q (%s); the account needs privilege 15, since netdrift never sends enable",
			showConfig, client.Redact(string(bytes.TrimSpace(message))))
	}
	return tree, err
}

func statusOf(err error) string {
	if err != nil {
		return ""
	}
	return "ok"
}

// shell is a device's command line.
type shell struct {
	input  io.Writer
	output io.Reader
	prompt []byte // as it was after the first command
}

func openShell(client *ssh.Client) (*shell, error) {
	session, err := client.NewSession() // it ends with its client
	if err != nil {
		return nil, err
	}
	input, inputErr := session.StdinPipe()
	output, outputErr := session.StdoutPipe()
	if err := cmp.Or(inputErr, outputErr, session.RequestPty("vt100", 0, terminalWidth, nil)); err != nil {
		return nil, err
	}
	return &shell{input: input, output: output}, session.Shell()
}

// run returns what a command prints, between its echo and the next prompt.
func (s *shell) run(command string) ([]byte, error) {
	if _, err := io.WriteString(s.input, command+"\n"); err != nil {
		return nil, err
	}
	return s.await(command)
}

func (s *shell) isPrompt(line []byte) bool {
	return promptLine.Match(line) && (s.prompt == nil || bytes.Equal(line, s.prompt))
}

// withoutPrompts drops the prompts at the start of an answer. A terminal server echoes a command at once,
// so those of the commands before may still follow the echo.
func (s *shell) withoutPrompts(answer []byte) []byte {
	for found := len(s.prompt) > 0; found; {
		answer, found = bytes.CutPrefix(bytes.TrimLeft(answer, "\r\n"), s.prompt)
	}
	return answer
}

// await reads up to a prompt that follows the echo of a command, so that a banner which looks like a prompt does no harm.
func (s *shell) await(echo string) ([]byte, error) {
	var received []byte
	chunk := make([]byte, 32<<10)
	start := -1 // of the answer
	for {
		n, err := s.output.Read(chunk)
		searched := max(len(received)-len(echo), 0)
		received = append(received, chunk[:n]...)
		if at := bytes.Index(received[searched:], []byte(echo)); start < 0 && at >= 0 {
			start = searched + at + len(echo)
		}
		tail := received[max(start, len(received)-maxPrompt, 0):]
		last := tail[bytes.LastIndexAny(tail, "\r\n")+1:]
		switch {
		case start >= 0 && s.isPrompt(last) && (echo != showConfig || len(s.withoutPrompts(received[start:])) > 0):
			if echo != "" {
				s.prompt = bytes.Clone(last)
			}
			return s.withoutPrompts(received[start : len(received)-len(last)]), nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("the device ended the session before it showed a prompt")
		case err != nil:
			return nil, err
		case len(received) > maxText:
			return nil, fmt.Errorf("the answer is larger than %d MiB", maxText>>20)
		case n > 0 && bytes.Equal(bytes.TrimSpace(last), pagingMark): // the account may not turn paging off
			if _, err := io.WriteString(s.input, " "); err != nil {
				return nil, err
			}
		}
	}
}
