// Package netconf speaks NETCONF over SSH, with go-netconf's session and RPC types on a transport of its own.
//
// A Client only reads and never locks. A Writer only writes. Both are safe for concurrent use.
package netconf

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	rpc "github.com/Juniper/go-netconf/netconf"

	"github.com/netdrift/netdrift/internal/client/sshconn"
	"github.com/netdrift/netdrift/internal/client/trace"
)

// BaseNamespace is the XML namespace of NETCONF's own elements.
const BaseNamespace = "urn:ietf:params:xml:ns:netconf:base:1.0"

// Client is one NETCONF session. A call whose context ends takes the session with it,
// since the late reply would stand in the way of the next.
type Client struct {
	session   *rpc.Session
	transport *transport
	// inFlight holds a token while a call is in flight.
	inFlight chan struct{}
}

// exchangeHellos opens the session, and closes the transport if that fails.
func exchangeHellos(ctx context.Context, t *transport) (*Client, error) {
	defer context.AfterFunc(ctx, func() { t.end(sshconn.Unanswered(ctx)) })()
	c := &Client{session: rpc.NewSession(t), transport: t, inFlight: make(chan struct{}, 1)}
	if slices.Contains(c.session.ServerCapabilities, "urn:cisco:params:netconf:capability:pi-data-model:1.0") {
		t.end(errors.New("this is IOS's older NETCONF agent, which serves no YANG data: enable netconf-yang and use port 830, not 22"))
	}
	if err := c.Err(); err != nil {
		_ = t.Close()
		return nil, fmt.Errorf("hello: %w", err)
	}
	t.closed.Go(func() { _ = t.fail(t.dispatch()) })
	return c, nil
}

// Close ends the session, and with it any subscription.
func (c *Client) Close() error { return c.session.Close() }

// Err says why the session ended. It is nil until then.
func (c *Client) Err() error { return context.Cause(c.transport.alive) }

// Supports reports whether the hello named a capability of the protocol, such as "candidate".
func (c *Client) Supports(capability string) bool {
	return slices.ContainsFunc(c.session.ServerCapabilities, func(uri string) bool {
		return strings.HasPrefix(uri, "urn:ietf:params:netconf:capability:"+capability+":")
	})
}

// GetConfig reads top-level nodes of the running configuration.
func (c *Client) GetConfig(ctx context.Context, roots []xml.Name) (Reply, error) {
	var filter strings.Builder
	for _, root := range roots {
		fmt.Fprintf(&filter, `<%s xmlns="%s"/>`, escape(root.Local), escape(root.Space))
	}
	return c.call(ctx, rpc.RawMethod(`<get-config><source><running/></source><filter type="subtree">`+filter.String()+`</filter></get-config>`))
}

// Ask sends an RPC that changes nothing, such as a get. It does not wait out a busy device.
func (c *Client) Ask(ctx context.Context, operation string) (Reply, error) {
	return c.callOnce(ctx, rpc.RawMethod(operation))
}

// busyWaits are the pauses between the tries of a call that finds the device busy, as it is for 2 to 3 s after each write.
var busyWaits = [...]time.Duration{100 * time.Millisecond, 400 * time.Millisecond, time.Second, 2 * time.Second}

func (c *Client) call(ctx context.Context, method rpc.RPCMethod) (Reply, error) {
	for try := 0; ; try++ {
		reply, err := c.callOnce(ctx, method)
		if !errors.Is(err, ErrBusy) || try == len(busyWaits) {
			return reply, err
		}
		select {
		case <-time.After(busyWaits[try]):
		case <-ctx.Done():
			return Reply{}, err
		}
	}
}

func (c *Client) callOnce(ctx context.Context, method rpc.RPCMethod) (Reply, error) {
	select {
	case c.inFlight <- struct{}{}:
		defer func() { <-c.inFlight }()
	case <-ctx.Done():
		return Reply{}, sshconn.Unanswered(ctx)
	}
	defer context.AfterFunc(ctx, func() { c.transport.end(sshconn.Unanswered(ctx)) })()
	parsed, err := c.session.Exec(method)
	reply := c.transport.reply.Reply
	c.transport.reply = envelope{}
	err = replyError(parsed, err, c.transport.redact)
	trace.From(ctx).Exchanged(describeExchange(method, reply, err))
	if err != nil {
		return Reply{}, err
	}
	return reply, nil
}

// describeExchange names a call by its operation, and leaves out all that the request and the reply hold.
func describeExchange(method rpc.RPCMethod, reply Reply, err error) trace.Exchange {
	request, _ := openEnvelope([]byte(method.MarshalMethod()))
	exchange := trace.Exchange{Protocol: "netconf", Request: request.name, Bytes: len(reply.XML)}
	if refusal, ok := errors.AsType[*rpcError](err); ok {
		exchange.Status, exchange.Message = refusal.tag, refusal.message
	} else if err == nil {
		exchange.Status = "ok"
	}
	return exchange
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text))
	return escaped.String()
}
