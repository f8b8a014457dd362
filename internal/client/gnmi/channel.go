package gnmi

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"
)

const (
	defaultMaxMessage = 256 << 20
	// window bounds what a flooding device can queue here. A fixed one also spares the pings that would size it.
	window = 512 << 10
)

// channel keeps one connection for as long as it works: reconnecting after each refusal can exhaust a device's server.
type channel struct {
	options Options

	mu   sync.Mutex
	conn *connection
}

type connection struct {
	*grpc.ClientConn
	loggedIn     atomic.Bool // The device has accepted the login of a call.
	handshakeErr atomic.Pointer[error]
}

// Close drops the connection and ends the calls on it. A later call connects again.
func (c *channel) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.drop()
}

func (c *channel) drop() error {
	conn := c.conn
	c.conn = nil
	if conn == nil {
		return nil
	}
	return conn.Close()
}

func (c *channel) invoke(ctx context.Context, method string, request, reply any) error {
	call, err := c.newCall(ctx, method, request)
	if err != nil {
		return err
	}
	err = call.conn.Invoke(ctx, method, request, reply, call.option())
	if err == nil {
		call.succeeded(sizeOf(reply))
		return nil
	}
	// A middlebox that forgot the connection would swallow every later call too,
	// and a channel that could not connect shows that in its state only after the call has failed.
	if code := status.Code(err); code == codes.DeadlineExceeded || code == codes.Unavailable && call.conn.GetState() != connectivity.Ready {
		_ = c.Close()
	}
	return call.failed(err)
}

func (c *channel) connect() (*connection, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// The caller paces retries. A failed channel would answer from memory until its own backoff ran out.
	if c.conn != nil && c.conn.GetState() == connectivity.TransientFailure {
		_ = c.drop()
	}
	if c.conn == nil {
		conn := &connection{}
		var err error
		conn.ClientConn, err = grpc.NewClient("passthrough:///"+c.options.Address, c.dialOptions(conn)...)
		if err != nil {
			return nil, fmt.Errorf("address %q: %w", c.options.Address, err)
		}
		c.conn = conn
	}
	return c.conn, nil
}

func (c *channel) dialOptions(conn *connection) []grpc.DialOption {
	options := []grpc.DialOption{
		grpc.WithNoProxy(),
		grpc.WithDisableRetry(),
		grpc.WithDisableServiceConfig(),
		grpc.WithUserAgent("netdrift"),
		grpc.WithStaticStreamWindowSize(window),
		grpc.WithStaticConnWindowSize(window),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: time.Hour, Multiplier: 1, MaxDelay: time.Hour},
			MinConnectTimeout: 20 * time.Second,
		}),
		// By default a gRPC server hangs up on a client that pings more often than every five minutes.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 6 * time.Minute, Timeout: 20 * time.Second}),
		grpc.WithDefaultCallOptions(grpc.ForceCodecV2(codec{}), grpc.MaxCallRecvMsgSize(cmp.Or(c.options.MaxMessage, defaultMaxMessage))),
	}
	if dial := c.options.Dial; dial != nil {
		options = append(options, grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
			return dial(ctx, "tcp", address)
		}))
	}
	if c.options.TLS == nil {
		return append(options, grpc.WithTransportCredentials(insecure.NewCredentials()))
	}
	// TLS already buffers a record, and a second buffer would cost each connection 32 KiB.
	secure := handshakeKeeper{credentials.NewTLS(c.options.TLS), conn}
	return append(options, grpc.WithTransportCredentials(secure), grpc.WithReadBufferSize(0))
}
