//go:build linux

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	pb "github.com/openconfig/gnmi/proto/gnmi"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"

	wire "github.com/netdrift/netdrift/internal/client/gnmi"
	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
)

var nativePath = must(wire.ParsePath("/Cisco-IOS-XE-native:native"))

// Fleet serves many devices over gNMI and TLS. It shares the machine with what is measured, so unlike the
// simulator of the tests it keeps no tree, and has one port: the username says which device a connection is to.
type Fleet struct {
	pb.UnimplementedGNMIServer
	routers           []*router
	byName            map[string]*router
	notePaths         []*pb.Path
	reads, subscribed atomic.Int64
	edits             atomic.Int64
}

type router struct {
	sync.Mutex
	device
	encoded []byte // nil after an edit
	// pieces are the first configuration, cut before and after each note. Joining them leaves the cores to what is measured.
	pieces [][]byte
	stream atomic.Pointer[pb.GNMI_SubscribeServer]
}

// Size is that of a fleet.
type Size struct{ Targets, Leaves int }

// Access is how to reach one.
type Access struct {
	Size
	Address     string
	Fingerprint [sha256.Size]byte
}

// Start serves a fleet until the process ends.
func (f *Fleet) Start(size Size, access *Access) error {
	f.byName = map[string]*router{}
	for number := range size.Targets {
		r := &router{device: newDevice(number, size.Leaves)}
		r.encoded = r.config()
		r.pieces = cutAtNotes(r.encoded)
		f.routers, f.byName[r.name()] = append(f.routers, r), r
	}
	for customer := range f.routers[0].customers {
		f.notePaths = append(f.notePaths, must(wire.ParsePath(notePath(customer))))
	}
	certificate := sim.Certificate()
	server := grpc.NewServer(grpc.Creds(credentials.NewTLS(&tls.Config{Certificates: []tls.Certificate{certificate}})))
	pb.RegisterGNMIServer(server, f)
	listener := listen()
	go func() { check(server.Serve(listener)) }()
	*access = Access{size, listener.Addr().String(), sha256.Sum256(certificate.Certificate[0])}
	return nil
}

func cutAtNotes(config []byte) (pieces [][]byte) {
	for {
		start := bytes.Index(config, []byte(firstNote))
		if start < 0 {
			return append(pieces, config)
		}
		end := start + bytes.IndexByte(config[start:], '"')
		pieces, config = append(pieces, config[:start], config[start:end]), config[end:]
	}
}

func listen() net.Listener { return must(net.Listen("tcp", "127.0.0.1:0")) }

func (f *Fleet) routerOf(ctx context.Context) *router {
	return f.byName[metadata.ValueFromIncomingContext(ctx, "username")[0]]
}

func notification(path *pb.Path, content []byte) *pb.Notification {
	value := &pb.TypedValue{Value: &pb.TypedValue_JsonIetfVal{JsonIetfVal: content}}
	return &pb.Notification{Timestamp: time.Now().UnixNano(), Update: []*pb.Update{{Path: path, Val: value}}}
}

func (r *router) whole() *pb.Notification {
	r.Lock()
	defer r.Unlock()
	if r.encoded == nil {
		for customer, note := range r.notes {
			r.pieces[2*customer+1] = []byte(note)
		}
		r.encoded = slices.Concat(r.pieces...)
	}
	return notification(nativePath, r.encoded)
}

// send waits for a slow client without the lock, so that a Get is still answered.
func (r *router) send(n *pb.Notification) {
	check((*r.stream.Load()).Send(&pb.SubscribeResponse{Response: &pb.SubscribeResponse_Update{Update: n}}))
}

// Get answers with all of native, or that the configuration is saved.
func (f *Fleet) Get(ctx context.Context, request *pb.GetRequest) (*pb.GetResponse, error) {
	if path := request.GetPath(); len(path) == 1 && len(path[0].GetElem()) > 1 {
		return &pb.GetResponse{Notification: []*pb.Notification{notification(path[0], []byte("false"))}}, nil
	}
	f.reads.Add(1)
	return &pb.GetResponse{Notification: []*pb.Notification{f.routerOf(ctx).whole()}}, nil
}

// Subscribe sends all of native, and then what Stream and Drift ask for.
func (f *Fleet) Subscribe(stream pb.GNMI_SubscribeServer) error {
	r := f.routerOf(stream.Context())
	r.stream.Store(&stream)
	r.send(r.whole())
	err := stream.Send(&pb.SubscribeResponse{Response: &pb.SubscribeResponse_SyncResponse{SyncResponse: true}})
	f.subscribed.Add(1)
	defer f.subscribed.Add(-1)
	<-stream.Context().Done()
	return err
}

// Counts says what the clients have done.
type Counts struct{ Reads, Subscribed int }

// Count returns them.
func (f *Fleet) Count(_ bool, counts *Counts) error {
	*counts = Counts{int(f.reads.Load()), int(f.subscribed.Load())}
	return nil
}

func (f *Fleet) edit(r *router, customer int, note string) {
	r.Lock()
	r.notes[customer], r.encoded = note, nil
	r.Unlock()
	r.send(notification(f.notePaths[customer], strconv.AppendQuote(nil, note)))
}

// Load is a number of updates, which the devices share evenly.
type Load struct {
	Updates   int
	PerSecond int  // zero is as fast as the client takes them
	Whole     bool // each is the unchanged configuration, as a SAMPLE subscription brings it; else it is one leaf's new value
	Drifting  bool // a fifth of those leaves are declared; else none is
}

// Stream returns when it has sent a load.
func (f *Fleet) Stream(load Load, _ *bool) error {
	var sending sync.WaitGroup
	started := time.Now()
	for i, r := range f.routers {
		sending.Go(func() {
			for n := i; n < load.Updates; n += len(f.routers) {
				if load.PerSecond > 0 {
					time.Sleep(time.Until(started.Add(time.Duration(n) * time.Second / time.Duration(load.PerSecond))))
				}
				if load.Whole {
					r.send(r.whole())
					continue
				}
				customer := n / len(f.routers) * 7 % r.customers
				if customer%declaredEvery == 0 && !load.Drifting {
					customer++
				}
				f.edit(r, customer, fmt.Sprint("edit ", f.edits.Add(1)))
			}
		})
	}
	sending.Wait()
	return nil
}

// Change names one declared leaf on each of some devices.
type Change struct{ First, Devices, Customer int }

// Drift sets the leaves to the present time, in Unix nanoseconds.
func (f *Fleet) Drift(change Change, _ *bool) error {
	now := strconv.FormatInt(time.Now().UnixNano(), 10)
	for _, r := range f.routers[change.First:][:change.Devices] {
		f.edit(r, change.Customer, now)
	}
	return nil
}

// fleet is the benchmark's handle on a Fleet.
type fleet struct {
	*process
	Access
}

func startFleet(size Size) fleet {
	p := startChild()
	return fleet{p, call[Access](p, "Fleet.Start", size)}
}

func (f fleet) counts() Counts { return call[Counts](f.process, "Fleet.Count", true) }

func (f fleet) awaitSubscribers(count int) {
	await("every device to have a subscriber", 50*time.Millisecond, func() bool { return f.counts().Subscribed == count })
}

// drift makes a change, and returns the delay of each of its findings.
func (f fleet) drift(change Change, delays <-chan time.Duration) (heard []time.Duration) {
	call[bool](f.process, "Fleet.Drift", change)
	for timeout := time.After(waitTimeout); len(heard) < change.Devices; {
		select {
		case delay := <-delays:
			heard = append(heard, delay)
		case <-timeout:
			check(errors.New("a change on a device never reached the subscriber"))
		}
	}
	return heard
}
