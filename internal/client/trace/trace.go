// Package trace lets a caller see what the clients ask of a device on its behalf. As with net/http/httptrace,
// the Trace travels in the context.
package trace

import (
	"context"
	"sync/atomic"
)

// Trace counts requests and bytes. It is safe across goroutines, and its methods do nothing on nil.
type Trace struct {
	Requests, ReceivedBytes atomic.Uint64
	// Observe, if set, is given each exchange when it ends.
	Observe func(Exchange)
}

// Exchange is one request and its outcome. It holds no body, and so no secret.
type Exchange struct {
	// Protocol is gnmi, netconf or https.
	Protocol string `json:"protocol"`
	// Request names what was asked, such as "Get", "get-config" or "POST /login".
	Request string `json:"request"`
	// Status is the gRPC code, the NETCONF error-tag or the HTTP status. It is empty if no answer came.
	Status string `json:"status"`
	// Message is the text of a refusal.
	Message string `json:"message,omitempty"`
	// Bytes is the size of the answer.
	Bytes int `json:"bytes"`
}

type key struct{}

// With returns a context whose requests are told to t.
func With(ctx context.Context, t *Trace) context.Context { return context.WithValue(ctx, key{}, t) }

// From returns the Trace of a context, or nil.
func From(ctx context.Context) *Trace {
	t, _ := ctx.Value(key{}).(*Trace)
	return t
}

// Exchanged counts a request and its answer.
func (t *Trace) Exchanged(exchange Exchange) {
	if t == nil {
		return
	}
	t.Requests.Add(1)
	t.Received(exchange.Bytes)
	if t.Observe != nil {
		t.Observe(exchange)
	}
}

// Received counts a message that the device sent by itself.
func (t *Trace) Received(bytes int) {
	if t != nil {
		t.ReceivedBytes.Add(uint64(bytes))
	}
}
