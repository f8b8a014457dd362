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
	"slices"
	"time"

	pb "github.com/openconfig/gnmi/proto/gnmi"
	"google.golang.org/grpc"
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
}

// Client reads one device over one connection, which it makes when needed.
type Client struct{ channel }

// NewClient does no I/O.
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
	request := &pb.GetRequest{Path: []*pb.Path{rootPath(root)}, Type: pb.GetRequest_CONFIG, Encoding: pb.Encoding_JSON_IETF}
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
	ctx, conn, err := c.open(ctx)
	if err != nil {
		return err
	}
	stream, err := conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, pb.GNMI_Subscribe_FullMethodName)
	if err != nil {
		return explain(err)
	}
	// A send that meets a closed stream gives io.EOF, and the receive then gives the reason.
	if err := stream.SendMsg(subscribeRequest(roots, period)); err != nil && !errors.Is(err, io.EOF) {
		return explain(err)
	}
	var reply frame
	var message Message
	for {
		if err := stream.RecvMsg(&reply); errors.Is(err, io.EOF) {
			return errors.New("the device ended the subscription")
		} else if err != nil {
			return explain(err)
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
