package netconf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"golang.org/x/crypto/ssh"
)

const defaultMaxMessage = 256 << 20

// Options say how to reach a device. The functions and KnownHosts are consulted for each connection.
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
	// MaxMessage bounds a received message, in bytes. The default is 256 MiB.
	MaxMessage int
}

// Dial opens a session. The context bounds only that.
func Dial(ctx context.Context, options Options) (*Client, error) {
	config, err := options.sshConfig()
	if err != nil {
		return nil, err
	}
	// The dialer's TCP keepalive tells a dead subscription from a quiet one.
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", options.Address)
	if err != nil {
		return nil, fmt.Errorf("unreachable: %w", err)
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	t, err := openSubsystem(conn, config, options)
	if stop(); err != nil {
		_ = conn.Close()
		return nil, cmp.Or(unanswered(ctx), err)
	}
	return greet(ctx, t)
}

func openSubsystem(conn net.Conn, config *ssh.ClientConfig, options Options) (*transport, error) {
	secured, channels, requests, err := ssh.NewClientConn(conn, options.Address, config)
	if err != nil {
		if strings.Contains(err.Error(), "unable to authenticate") {
			return nil, fmt.Errorf("%w: the device refused the login of %q", ErrDenied, config.User)
		}
		return nil, err
	}
	client := ssh.NewClient(secured, channels, requests)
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
	return newTransport(channel, channel, client, cmp.Or(options.MaxMessage, defaultMaxMessage)), nil
}

func (o Options) sshConfig() (*ssh.ClientConfig, error) {
	if o.Credentials == nil {
		return nil, errors.New("credentials: NETCONF needs a username")
	}
	username, password, err := o.Credentials()
	if err == nil {
		config := &ssh.ClientConfig{User: username}
		if config.Auth, err = o.logins(password); err == nil {
			return config, o.verifyHost(config)
		}
	}
	return nil, fmt.Errorf("credentials: %w", err)
}

func (o Options) logins(password string) ([]ssh.AuthMethod, error) {
	var methods []ssh.AuthMethod
	if o.PrivateKey != nil {
		key, err := o.PrivateKey()
		if err != nil {
			return nil, err
		}
		signer, err := ssh.ParsePrivateKey(key)
		if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked && password != "" {
			signer, err = ssh.ParsePrivateKeyWithPassphrase(key, []byte(password))
			password = "" // A passphrase is not the device's to see.
		}
		if err != nil {
			return nil, fmt.Errorf("private key: %w", err)
		}
		methods = append(methods, ssh.PublicKeys(signer))
	}
	if password == "" {
		return methods, nil
	}
	// The password goes once, by whichever method the device offers: each refusal counts towards a lockout.
	sent := false
	once := func() (string, error) {
		if sent {
			return "", errors.New("unable to authenticate")
		}
		sent = true
		return password, nil
	}
	return append(methods, ssh.PasswordCallback(once), ssh.KeyboardInteractive(func(_, _ string, questions []string, _ []bool) ([]string, error) {
		if len(questions) == 0 {
			return nil, nil
		}
		answer, err := once()
		return []string{answer}, err
	})), nil
}
