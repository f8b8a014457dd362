package gnmi

import (
	"context"
	"errors"
	"fmt"
	"path"

	pb "github.com/openconfig/gnmi/proto/gnmi"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/netdrift/netdrift/internal/client/login"
	"github.com/netdrift/netdrift/internal/client/trace"
)

// call is one RPC with its login. As gRPC's PerRPCCredentials it is asked for the login only once the
// connection stands, so an unreachable device holds up no other.
type call struct {
	method string
	conn   *connection
	trace  *trace.Trace
	// optional is set for what an account may lack the right to, although its login is good.
	optional bool

	username, password string
	login              login.Login
	attempt            *login.Attempt
	withheld           error // why the login was not sent; gRPC would keep only its text

	counted bool
}

// newCall connects if need be, unless the login is paused.
func (c *channel) newCall(ctx context.Context, method string, request any) (*call, error) {
	call := &call{method: method, trace: trace.From(ctx)}
	switch request := request.(type) {
	case *pb.SubscribeRequest:
		call.optional = true
	case *pb.GetRequest:
		call.optional = request.GetType() != pb.GetRequest_CONFIG
	}
	var err error
	if c.options.Credentials != nil {
		call.username, call.password, err = c.options.Credentials()
		if err != nil {
			return nil, fmt.Errorf("credentials: %w", err)
		}
	}
	call.login = c.options.Logins.Login(c.options.Address, call.username, call.password)
	if err := call.login.Paused(); err != nil {
		return nil, err
	}
	call.conn, err = c.connect()
	return call, err
}

func (c *call) option() grpc.CallOption { return grpc.PerRPCCredentials(c) }

// GetRequestMetadata implements credentials.PerRPCCredentials.
func (c *call) GetRequestMetadata(ctx context.Context, _ ...string) (map[string]string, error) {
	if c.username == "" {
		return nil, nil
	}
	c.attempt.End() // gRPC asks again if the connection broke before the request left.
	begin := c.login.Begin
	if c.conn.loggedIn.Load() {
		begin = c.login.Repeat
	}
	c.attempt, c.withheld = begin(ctx)
	return map[string]string{"username": c.username, "password": c.password}, c.withheld
}

// RequireTransportSecurity implements credentials.PerRPCCredentials. Plaintext is the config's choice.
func (*call) RequireTransportSecurity() bool { return false }

// succeeded records the first answer to the call.
func (c *call) succeeded(bytes int) {
	c.count(status.New(codes.OK, ""), bytes)
	// A device may tell its capabilities to anybody.
	if c.method != pb.GNMI_Capabilities_FullMethodName {
		c.conn.loggedIn.Store(true)
		c.attempt.Accepted()
	}
	c.attempt.End()
}

// failed records why the call ended, and returns that in words for an operator.
func (c *call) failed(err error) error {
	defer c.attempt.End()
	if c.withheld != nil {
		return c.withheld
	}
	s := status.Convert(err)
	s = status.New(s.Code(), login.Redact(s.Message(), c.password))
	c.count(s, 0)
	err = explain(s)
	if s.Code() == codes.Unavailable {
		c.conn.loggedIn.Store(false) // gRPC reconnects unseen.
		if failure := c.conn.handshakeErr.Load(); failure != nil && *failure != nil {
			return fmt.Errorf("unreachable: TLS handshake: %w", *failure)
		}
	}
	if !errors.Is(err, ErrDenied) {
		return err
	}
	if s.Code() == codes.PermissionDenied && c.optional {
		return err
	}
	// After a good login, PermissionDenied is about the request. The next call tells whether the login still holds.
	wasLoggedIn := c.conn.loggedIn.Swap(false)
	if s.Code() == codes.PermissionDenied && wasLoggedIn {
		return err
	}
	return c.attempt.Refused(err)
}

func (c *call) count(s *status.Status, bytes int) {
	if !c.counted {
		c.counted = true
		c.trace.Exchanged(trace.Exchange{
			Protocol: "gnmi", Request: path.Base(c.method), Status: s.Code().String(), Message: headline(s.Message()), Bytes: bytes,
		})
	}
}
