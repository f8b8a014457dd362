// Package gnmi speaks gNMI as IOS-XE does: origin rfc7951, JSON_IETF values, and a login in each call's metadata.
//
// A Client only reads, and a Writer only writes. Both are safe for concurrent use.
package gnmi

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	pb "github.com/openconfig/gnmi/proto/gnmi"
	"google.golang.org/grpc"

	"github.com/netdrift/netdrift/internal/client/login"
)

// Options say how to reach a device.
type Options struct {
	// Address is host:port.
	Address string
	// TLS is nil for plaintext.
	TLS *tls.Config
	// Credentials is asked before each call. It is nil where a client certificate is the whole login.
	Credentials func() (username, password string, err error)
	// MaxMessage bounds a received message, in bytes. The default is 256 MiB.
	MaxMessage int
	// Dial, if set, opens the TCP connection, as a jump host does.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Logins, if set, pauses credentials that have been refused.
	Logins *login.Guard
}

// Client reads one device over one connection, which it makes when needed.
type Client struct{ channel }

// NewClient returns a client that connects at its first call.
func NewClient(options Options) *Client { return &Client{channel{options: options}} }

// Capabilities is what a device says of itself.
type Capabilities struct {
	JSONIETF bool
	Modules  []string
}

// Capabilities asks what the device supports.
func (c *Client) Capabilities(ctx context.Context) (Capabilities, error) {
	var reply pb.CapabilityResponse
	if err := c.invoke(ctx, pb.GNMI_Capabilities_FullMethodName, &pb.CapabilityRequest{}, &reply); err != nil {
		return Capabilities{}, err
	}
	found := Capabilities{JSONIETF: slices.Contains(reply.GetSupportedEncodings(), pb.Encoding_JSON_IETF)}
	for _, model := range reply.GetSupportedModels() {
		found.Modules = append(found.Modules, model.GetName())
	}
	return found, nil
}

// Get reads the configuration of one top-level node, such as "Cisco-IOS-XE-native:native".
// The message is valid only until use returns.
func (c *Client) Get(ctx context.Context, root string, use func(*Message) error) error {
	return c.get(ctx, rootPath(root), pb.GetRequest_CONFIG, use)
}

// GetLeaf reads one leaf of operational data, at a path in gNMI string form, and returns its JSON.
func (c *Client) GetLeaf(ctx context.Context, path string) (value string, err error) {
	parsed, err := ParsePath(path)
	if err != nil {
		return "", err
	}
	err = c.get(ctx, parsed, pb.GetRequest_ALL, func(reply *Message) error {
		if len(reply.Changes) != 1 {
			return ErrNotFound
		}
		value = string(reply.Changes[0].JSON)
		return nil
	})
	return value, err
}

func (c *Client) get(ctx context.Context, path *pb.Path, data pb.GetRequest_DataType, use func(*Message) error) error {
	request := &pb.GetRequest{Path: []*pb.Path{path}, Type: data, Encoding: pb.Encoding_JSON_IETF}
	var reply frame
	defer reply.release()
	if err := c.invoke(ctx, pb.GNMI_Get_FullMethodName, request, &reply); err != nil {
		return err
	}
	var message Message
	if err := message.parse(reply.data); err != nil {
		return err
	}
	return use(&message)
}

// OnChange, as the period of a subscription, asks for changes as they happen.
const OnChange time.Duration = 0

// Subscribe streams the roots, sampled at the given period, until ctx ends or the device or use fails.
// It never returns nil. Each message is valid only until use returns.
func (c *Client) Subscribe(ctx context.Context, roots []string, period time.Duration, use func(*Message) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	request := subscribeRequest(roots, period)
	call, err := c.newCall(ctx, pb.GNMI_Subscribe_FullMethodName, request)
	if err != nil {
		return err
	}
	stream, err := call.conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, call.method, call.option())
	if err != nil {
		return call.failed(err)
	}
	defer call.attempt.End()
	// A send that meets a closed stream gives io.EOF, and the receive then gives the reason.
	if err := stream.SendMsg(request); err != nil && !errors.Is(err, io.EOF) {
		return call.failed(err)
	}
	var reply frame
	var message Message
	for first := true; ; first = false {
		switch err := stream.RecvMsg(&reply); {
		case errors.Is(err, io.EOF):
			return errors.New("the device ended the subscription")
		case err != nil:
			return call.failed(err)
		case first:
			call.succeeded(len(reply.data))
		default:
			call.trace.Received(len(reply.data))
		}
		err := message.parse(reply.data)
		if err == nil {
			err = use(&message)
		}
		message.reset()
		reply.release()
		if err != nil {
			return fmt.Errorf("notification: %w", err)
		}
	}
}

func subscribeRequest(roots []string, period time.Duration) *pb.SubscribeRequest {
	mode := pb.SubscriptionMode_SAMPLE
	if period == OnChange {
		mode = pb.SubscriptionMode_ON_CHANGE
	}
	list := &pb.SubscriptionList{Mode: pb.SubscriptionList_STREAM, Encoding: pb.Encoding_JSON_IETF}
	for _, root := range roots {
		list.Subscription = append(list.Subscription, &pb.Subscription{Path: rootPath(root), Mode: mode, SampleInterval: uint64(period)})
	}
	return &pb.SubscribeRequest{Request: &pb.SubscribeRequest_Subscribe{Subscribe: list}}
}
