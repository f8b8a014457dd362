package netconf

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/crypto/ssh"

	"github.com/netdrift/netdrift/internal/client/sshconn"
	"github.com/netdrift/netdrift/internal/client/trace"
)

const defaultMaxMessage = 256 << 20

// Options say how to reach a device.
type Options struct {
	SSH sshconn.Options
	// MaxMessage bounds a received message, in bytes. The default is 256 MiB.
	MaxMessage int
}

// Dial opens a session. The context bounds only that, but its trace also counts the session's notifications.
func Dial(ctx context.Context, options Options) (*Client, error) {
	conn, err := sshconn.Dial(ctx, options.SSH)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	channel, err := openSubsystem(conn.Client)
	stop()
	if err != nil {
		_ = conn.Close()
		return nil, cmp.Or(sshconn.Unanswered(ctx), err)
	}
	t := newTransport(channel, channel, conn, cmp.Or(options.MaxMessage, defaultMaxMessage))
	t.trace, t.redact = trace.From(ctx), conn.Redact
	return exchangeHellos(ctx, t)
}

func openSubsystem(client *ssh.Client) (ssh.Channel, error) {
	channel, requests, err := client.OpenChannel("session", nil)
	if err != nil {
		return nil, fmt.Errorf("ssh: %w", err)
	}
	go ssh.DiscardRequests(requests)
	granted, err := channel.SendRequest("subsystem", true, ssh.Marshal(struct{ Name string }{"netconf"}))
	if err != nil {
		return nil, fmt.Errorf("ssh: %w", err)
	}
	if !granted {
		return nil, errors.New("the SSH server offers no NETCONF: enable netconf-yang and use port 830")
	}
	return channel, nil
}
