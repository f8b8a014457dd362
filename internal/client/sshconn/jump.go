package sshconn

import (
	"context"
	"fmt"
	"net"
	"sync"
	"time"
)

// jumpLoginTimeout bounds the login on a jump host, which no single target's context may end.
const jumpLoginTimeout = 30 * time.Second

// JumpHost opens TCP connections from an SSH server, as ssh -J does. All of them share one SSH connection,
// because sshd drops a fleet's worth of logins at once. That connection ends with the last that uses it.
type JumpHost struct {
	options Options

	mu      sync.Mutex
	current *jumpSession
}

// jumpSession is one SSH connection to a jump host.
type jumpSession struct {
	ready  chan struct{} // closed once client or err is set
	client *Client
	err    error

	end   context.CancelFunc
	users int // guarded by JumpHost.mu
}

// NewJumpHost returns a jump host, without connecting to it.
func NewJumpHost(options Options) *JumpHost { return &JumpHost{options: options} }

// DialContext connects to an address as the jump host sees it. The connection takes no deadlines.
func (j *JumpHost) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	session := j.join()
	conn, err := session.dial(ctx, network, address)
	if err != nil {
		j.leave(session)
		return nil, fmt.Errorf("jump host %s: %w", j.options.Address, err)
	}
	return &tunnel{conn, sync.OnceFunc(func() { j.leave(session) })}, nil
}

func (j *JumpHost) join() *jumpSession {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.current == nil {
		ctx, end := context.WithCancel(context.Background())
		j.current = &jumpSession{ready: make(chan struct{}), end: end}
		go j.run(ctx, j.current)
	}
	j.current.users++
	return j.current
}

func (j *JumpHost) leave(session *jumpSession) {
	j.mu.Lock()
	defer j.mu.Unlock()
	session.users--
	if session.users > 0 {
		return
	}
	session.end()
	if j.current == session {
		j.current = nil
	}
}

// run connects, and keeps the session current until its connection fails or ctx ends.
func (j *JumpHost) run(ctx context.Context, session *jumpSession) {
	loginCtx, cancel := context.WithTimeout(ctx, jumpLoginTimeout)
	session.client, session.err = Dial(loginCtx, j.options)
	cancel()
	close(session.ready)
	if session.err == nil {
		context.AfterFunc(ctx, func() { _ = session.client.Close() })
		_ = session.client.Wait()
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.current == session {
		j.current = nil
	}
}

func (s *jumpSession) dial(ctx context.Context, network, address string) (net.Conn, error) {
	select {
	case <-s.ready:
	case <-ctx.Done():
		return nil, Unanswered(ctx)
	}
	if s.err != nil {
		return nil, s.err
	}
	conn, err := s.client.DialContext(ctx, network, address)
	if err != nil {
		return nil, fmt.Errorf("no connection to %s: %w", address, err)
	}
	return conn, nil
}

type tunnel struct {
	net.Conn
	leave func()
}

func (t *tunnel) Close() error {
	defer t.leave()
	return t.Conn.Close()
}
