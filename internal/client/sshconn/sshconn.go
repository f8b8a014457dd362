// Package sshconn makes SSH connections: with the host key verified, the password sent only once,
// and through a jump host where there is one.
package sshconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/netdrift/netdrift/internal/client/login"
)

// Options say how to reach an SSH server. The functions and KnownHosts are consulted for each connection.
type Options struct {
	// Address is host:port.
	Address string
	// KnownHosts is the path of an OpenSSH known_hosts file.
	KnownHosts string
	// Fingerprint pins the host key, as "SHA256:…" in the form that ssh-keygen -l prints. It wins over KnownHosts.
	Fingerprint string
	// Credentials gives the login. With an encrypted PrivateKey, the password is the key's passphrase.
	Credentials func() (username, password string, err error)
	// PrivateKey, if set, gives a key in PEM or OpenSSH form.
	PrivateKey func() ([]byte, error)
	// Dial, if set, opens the TCP connection, as a JumpHost's DialContext does.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Logins, if set, pauses credentials that have been refused.
	Logins *login.Guard
}

// Client is an SSH connection that has logged in.
type Client struct {
	*ssh.Client
	password string
}

// Redact takes the connection's own password out of a text from the server.
func (c *Client) Redact(text string) string { return login.Redact(text, c.password) }

// Dial connects and logs in. The context bounds only that. A refused login matches login.ErrRefused,
// and a host key that is not trusted is a *HostKeyError.
func Dial(ctx context.Context, options Options) (*Client, error) {
	user, err := options.user()
	if err != nil {
		return nil, fmt.Errorf("credentials: %w", err)
	}
	account := options.Logins.Login(options.Address, user.name, user.password, string(user.key))
	if err := account.Paused(); err != nil {
		return nil, err
	}
	config, err := options.clientConfig(user)
	if err != nil {
		return nil, err
	}

	// The login begins once the host key is verified, so that an unreachable server holds up no other.
	var attempt *login.Attempt
	defer func() { attempt.End() }()
	verify := config.HostKeyCallback
	config.HostKeyCallback = func(host string, remote net.Addr, key ssh.PublicKey) error {
		err := verify(host, remote, key)
		if err == nil && attempt == nil { // A later key exchange calls this again.
			attempt, err = account.Begin(ctx)
		}
		return err
	}

	client, err := options.handshake(ctx, config)
	switch {
	case err == nil:
		attempt.Accepted()
		return &Client{client, user.password}, nil
	case attempt != nil && isRefusal(err):
		return nil, attempt.Refused(fmt.Errorf("access denied: the login of %q was refused", user.name))
	case strings.Contains(err.Error(), "ssh: disconnect"): // The server's own words follow.
		return nil, errors.New(login.Redact(err.Error(), user.password))
	}
	return nil, err
}

func isRefusal(err error) bool {
	text := strings.ToLower(err.Error())
	return strings.Contains(text, "unable to authenticate") || strings.Contains(text, "authentication fail")
}

func (o Options) handshake(ctx context.Context, config *ssh.ClientConfig) (*ssh.Client, error) {
	dial := o.Dial
	if dial == nil {
		dial = new(net.Dialer).DialContext // Its TCP keepalive tells a dead connection from a quiet one.
	}
	conn, err := dial(ctx, "tcp", o.Address)
	if err != nil {
		return nil, fmt.Errorf("unreachable: %w", err)
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	secured, channels, requests, err := ssh.NewClientConn(conn, o.Address, config)
	if err != nil {
		_ = conn.Close()
		return nil, cmp.Or(Unanswered(ctx), err)
	}
	return ssh.NewClient(secured, channels, requests), nil
}

// Unanswered returns the error for a context that has ended while a server was waited for, or nil.
func Unanswered(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("no answer in time: %w", ctx.Err())
	}
	return ctx.Err()
}

func (o Options) clientConfig(user user) (*ssh.ClientConfig, error) {
	methods, err := user.authMethods()
	if err != nil {
		return nil, fmt.Errorf("credentials: %w", err)
	}
	config := &ssh.ClientConfig{User: user.name, Auth: methods}
	// The library implements these two key exchanges but leaves them off, and a hardened device may offer no other.
	config.SetDefaults()
	config.KeyExchanges = slices.Concat(config.KeyExchanges, []string{ssh.KeyExchangeDH16SHA512, ssh.KeyExchangeDHGEXSHA256})
	return config, o.verifyHost(config)
}
