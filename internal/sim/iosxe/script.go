package iosxe

import (
	"html"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/netdrift/netdrift/internal/client/trace"
)

// nextScripted takes the next recorded outcome of a request off the script. It is zero when there is none left.
func (d *Device) nextScripted(protocol, request string) trace.Exchange {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.script, func(x trace.Exchange) bool { return x.Protocol == protocol && x.Request == request })
	if i < 0 {
		return trace.Exchange{}
	}
	next := d.script[i]
	d.script = slices.Delete(d.script, i, i+1)
	return next
}

// scriptedStatus returns the error with which a real device answered this gNMI call, or nil.
func (d *Device) scriptedStatus(method string) error {
	next := d.nextScripted("gnmi", method)
	for code := codes.Unknown; code <= codes.Unauthenticated; code++ {
		// The client gives itself the code of a call that it has ended.
		if code.String() == next.Status && code != codes.DeadlineExceeded {
			return status.Error(code, next.Message)
		}
	}
	return nil
}

// scriptedRPCError returns the rpc-error with which a real device answered this NETCONF operation, or "".
func (d *Device) scriptedRPCError(operation string) string {
	next := d.nextScripted("netconf", operation)
	if next.Status == "" || next.Status == "ok" {
		return ""
	}
	return rpcError(html.EscapeString(next.Status), next.Message)
}
