// Package jumphost is an SSH server on loopback that only forwards TCP connections, and only to loopback.
package jumphost

import (
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"

	"golang.org/x/crypto/ssh"
)

// Server is a running jump host.
type Server struct {
	listener net.Listener
	config   *ssh.ServerConfig
	hostKey  ssh.Signer
	stop     context.CancelFunc
	serving  sync.WaitGroup

	connections, tunnels atomic.Int64
}

// Start returns a server that takes one login. Stop it when done.
func Start(username, password string) (*Server, error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	s := &Server{config: &ssh.ServerConfig{PasswordCallback: func(login ssh.ConnMetadata, given []byte) (*ssh.Permissions, error) {
		if login.User() != username || string(given) != password {
			return nil, errors.New("bad login")
		}
		return &ssh.Permissions{}, nil
	}}}
	s.hostKey, err = ssh.NewSignerFromKey(key)
	if err != nil {
		return nil, err
	}
	s.config.AddHostKey(s.hostKey)
	s.listener, err = new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	s.serving.Go(func() {
		for {
			conn, err := s.listener.Accept()
			if err != nil {
				return
			}
			s.serving.Go(func() { s.serve(ctx, conn) })
		}
	})
	return s, nil
}

// Stop cuts all connections.
func (s *Server) Stop() {
	s.stop()
	_ = s.listener.Close()
	s.serving.Wait()
}

// Address returns host:port.
func (s *Server) Address() string { return s.listener.Addr().String() }

// Fingerprint returns the host key's pin, as "SHA256:…".
func (s *Server) Fingerprint() string { return ssh.FingerprintSHA256(s.hostKey.PublicKey()) }

// Connections counts the SSH connections that are open.
func (s *Server) Connections() int { return int(s.connections.Load()) }

// Tunnels counts the connections that were ever forwarded.
func (s *Server) Tunnels() int { return int(s.tunnels.Load()) }

func (s *Server) serve(ctx context.Context, conn net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	_, offers, requests, err := ssh.NewServerConn(conn, s.config)
	if err != nil {
		return
	}
	s.connections.Add(1)
	defer s.connections.Add(-1)
	s.serving.Go(func() { ssh.DiscardRequests(requests) })
	for offer := range offers {
		s.serving.Go(func() { s.forward(ctx, offer) })
	}
}

func (s *Server) forward(ctx context.Context, offer ssh.NewChannel) {
	var to struct {
		Host   string
		Port   uint32
		Origin []byte `ssh:"rest"`
	}
	_ = ssh.Unmarshal(offer.ExtraData(), &to) // A damaged request has no host.
	ip, err := netip.ParseAddr(to.Host)
	if err != nil || !ip.IsLoopback() || offer.ChannelType() != "direct-tcpip" {
		_ = offer.Reject(ssh.Prohibited, "open failed")
		return
	}
	far, err := new(net.Dialer).DialContext(ctx, "tcp", netip.AddrPortFrom(ip, uint16(to.Port)).String())
	if err != nil {
		_ = offer.Reject(ssh.ConnectionFailed, "Connection refused")
		return
	}
	defer far.Close()
	s.tunnels.Add(1)
	near, requests, err := offer.Accept()
	if err != nil {
		return
	}
	s.serving.Go(func() { ssh.DiscardRequests(requests) })
	s.serving.Go(func() {
		_, _ = io.Copy(near, far)
		_ = near.Close()
	})
	_, _ = io.Copy(far, near)
}
