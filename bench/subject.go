//go:build linux

package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/openconfig/gnmi/cache"
	pb "github.com/openconfig/gnmi/proto/gnmi"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon"
)

// Subject makes a child one of the programs that are measured.
type Subject struct {
	stop    context.CancelFunc
	running sync.WaitGroup
}

// Daemon is `netdrift run`. Running it here, and not from its own binary, lets it be profiled.
func (s *Subject) Daemon(configPath string, _ *bool) error {
	log := slog.New(slog.NewTextHandler(must(os.Create(filepath.Join(filepath.Dir(configPath), "log"))), nil))
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	s.running.Go(func() { check(daemon.Run(ctx, daemon.Options{ConfigPath: configPath, Log: log})) })
	return nil
}

// Stop returns once the daemon has stopped.
func (s *Subject) Stop(_ bool, _ *bool) error {
	s.stop()
	s.running.Wait()
	return nil
}

// Peer describes a client made of gRPC's defaults and the generated stubs.
type Peer struct {
	Access
	Interval time.Duration // between the Gets of one device
	Cached   bool          // it puts what it receives in the cache of openconfig/gnmi; else it drops it
	Tuned    bool          // it has the daemon's flow control, which spares the pings that size a window
}

// Client subscribes to each device and polls it, as the daemon does.
func (*Subject) Client(peer Peer, _ *bool) error {
	trust := must(config.TLS{Fingerprint: peer.Fingerprint}.Config())
	options := []grpc.DialOption{grpc.WithTransportCredentials(credentials.NewTLS(trust)), grpc.WithNoProxy()}
	if peer.Tuned {
		options = append(options, grpc.WithStaticStreamWindowSize(512<<10), grpc.WithStaticConnWindowSize(512<<10))
	}
	store := cache.New(nil)
	for number := range peer.Targets {
		name := newDevice(number, peer.Leaves).name()
		ctx := metadata.AppendToOutgoingContext(context.Background(), "username", name, "password", password)
		client := pb.NewGNMIClient(must(grpc.NewClient(peer.Address, options...)))
		target, prefix := store.Add(name), &pb.Path{Target: name}
		keep := func(n *pb.Notification) {
			if peer.Cached && n != nil {
				n.Prefix = prefix
				_ = target.GnmiUpdate(apart(n)) // it refuses what is older than what it has
			}
		}
		go func() {
			stream := must(client.Subscribe(ctx))
			for {
				keep(must(stream.Recv()).GetUpdate())
			}
		}()
		go func() {
			time.Sleep(peer.Interval * time.Duration(number) / time.Duration(peer.Targets))
			for range time.Tick(peer.Interval) {
				request := &pb.GetRequest{Path: []*pb.Path{nativePath}, Type: pb.GetRequest_CONFIG, Encoding: pb.Encoding_JSON_IETF}
				keep(must(client.Get(ctx, request)).GetNotification()[0])
			}
		}()
	}
	return nil
}

// apart files a whole configuration under a name of its own, since the cache cannot hold both a value and leaves below it.
func apart(n *pb.Notification) *pb.Notification {
	if elems := n.GetUpdate()[0].GetPath().GetElem(); len(elems) == 1 {
		elems[0].Name = "whole"
	}
	return n
}

// startGNMIc subscribes with gnmic, which formats each update as an event and writes it to nowhere.
func startGNMIc(program, dir string, access Access) *process {
	text := []byte("skip-verify: true\npassword: " + password + "\nencoding: json_ietf\n" +
		"subscriptions: {native: {paths: ['rfc7951:/Cisco-IOS-XE-native:native'], stream-mode: on-change}}\n" +
		"outputs: {nowhere: {type: file, filename: /dev/null, format: event}}\ntargets:\n")
	for number := range access.Targets {
		text = fmt.Appendf(text, "  %s: {address: %q, username: %[1]s}\n", newDevice(number, access.Leaves).name(), access.Address)
	}
	path := filepath.Join(dir, "gnmic.yaml")
	check(os.WriteFile(path, text, 0o600))
	return startProgram(exec.Command(program, "--config", path, "subscribe"))
}
