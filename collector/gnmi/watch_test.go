package gnmi

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"
	"testing"

	pb "github.com/openconfig/gnmi/proto/gnmi"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/prototext"

	gnmiclient "github.com/netdrift/netdrift/internal/client/gnmi"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/model"
)

// script is a server that answers every Get and every subscription with one notification.
type script struct {
	pb.UnimplementedGNMIServer
	notification pb.Notification
}

func (s *script) Get(context.Context, *pb.GetRequest) (*pb.GetResponse, error) {
	return &pb.GetResponse{Notification: []*pb.Notification{&s.notification}}, nil
}

func (s *script) Subscribe(stream pb.GNMI_SubscribeServer) error {
	return stream.Send(&pb.SubscribeResponse{Response: &pb.SubscribeResponse_Update{Update: &s.notification}})
}

func play(t *testing.T, notification string) Options {
	var s script
	must(t, prototext.Unmarshal([]byte(notification), &s.notification))
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	server := grpc.NewServer()
	pb.RegisterGNMIServer(server, &s)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return Options{Address: listener.Addr().String()}
}

const (
	root     = `elem {name: "Cisco-IOS-XE-native:native"} `
	hostname = root + `elem {name: "hostname"} `
	loopback = root + `elem {name: "interface"} elem {name: "Loopback" key {key: "name" value: "1"}} `
)

func set(path, json string) string {
	return `update {path {` + path + `} val {json_ietf_val: '` + json + `'}} `
}

func valueAt(t *testing.T, tree model.Node, path string) string {
	parsed, err := platform.Schema().ParsePath(path)
	must(t, err)
	return tree.At(parsed).Value()
}

func TestNotifications(t *testing.T) {
	const description = "/native/interface/Loopback[name=1]/description"
	for name, c := range map[string]struct {
		notification string
		path, want   string // with no path, the tree stays as it was
		read         bool
	}{
		"a leaf":                  {notification: set(hostname, `"r2"`), path: "/native/hostname", want: "r2"},
		"under a prefix":          {notification: `prefix {` + loopback + `} ` + set(`elem {name: "description"}`, `"x"`), path: description, want: "x"},
		"a delete":                {notification: `delete {` + loopback + `}`, path: description, want: ""},
		"a delete, then a leaf":   {notification: set(hostname, `"r2"`) + `delete {` + hostname + `}`, path: "/native/hostname", want: "r2"},
		"a whole sample":          {notification: set(`elem {name: "native"}`, `{"version": "17.15"}`), path: description, want: ""},
		"a key leaf":              {notification: set(loopback+`elem {name: "name"}`, `1`)},
		"an empty sample":         {notification: `timestamp: 1`},
		"{} for native":           {notification: set(root, `{}`), read: true},
		"part of native":          {notification: set(root, `{"hostname": "r2"}`), read: true},
		"native in two parts":     {notification: set(root, `{"version": "1"}`) + set(root, `{"version": "1", "hostname": "r2"}`), read: true},
		"a delete of native":      {notification: `delete {` + root + `}`, read: true},
		"a delete of everything":  {notification: `delete {}`, read: true},
		"a delete of the version": {notification: `delete {` + root + `elem {name: "version"}}`, read: true},
		"a delete of nothing":     {notification: `delete {` + root + `elem {name: "banner"}}`, read: true},
		"an object":               {notification: set(loopback, ` {"mtu": 1500}`), read: true},
		"the absent leaf":         {notification: set(hostname, `""`), read: true},
		"a leaf of a new entry":   {notification: set(strings.Replace(loopback, `"1"`, `"9"`, 1)+`elem {name: "description"}`, `"x"`), read: true},
		"a list without keys":     {notification: set(root+`elem {name: "interface"} elem {name: "Loopback"} elem {name: "description"}`, `"x"`), read: true},
		"an unknown key":          {notification: `delete {` + strings.Replace(loopback, `key: "name"`, `key: "id"`, 1) + `}`, read: true},
		"an unknown name":         {notification: set(root+`elem {name: "novelty"}`, `1`), read: true},
		"another encoding":        {notification: `update {path {` + hostname + `} val {string_val: "r2"}}`, read: true},
		"bad JSON after good":     {notification: set(hostname, `"r2"`) + set(hostname, `"r`), read: true},
	} {
		t.Run(name, func(t *testing.T) {
			before, err := platform.Decode([]byte(config))
			must(t, err)
			sink := &recorder{tree: before}
			err = open(t, play(t, c.notification), platform).Watch(t.Context(), nil, sink)
			if !strings.Contains(err.Error(), "ended the subscription") || (sink.reads.Load() > 0) != c.read {
				t.Errorf("asked for %d reads, and ended with %v", sink.reads.Load(), err)
			}
			if c.path == "" && !sink.tree.Same(before) {
				t.Error("the tree changed")
			} else if c.path != "" && valueAt(t, sink.tree, c.path) != c.want {
				t.Errorf("%s is %q, want %q", c.path, valueAt(t, sink.tree, c.path), c.want)
			}
		})
	}
}

func TestReadPlacesUpdatesByTheirOwnPaths(t *testing.T) {
	version := set(root+`elem {name: "version"}`, `"17.15"`)
	for name, c := range map[string]struct{ notification, wantErr string }{
		"in parts":       {notification: version + set(hostname, `"r2"`) + set(loopback, `{"mtu": 1500}`)},
		"at the top":     {notification: set(``, `{"Cisco-IOS-XE-native:native": {"version": "17.15", "hostname": "r2"}}`)},
		"in the prefix":  {notification: `prefix {` + root + `} ` + set(``, `{"version": "17.15", "hostname": "r2"}`)},
		"no update":      {wantErr: "lacks native/version"},
		"cut JSON":       {notification: set(root, `{"version": "17.15", "hostname": "r2"`), wantErr: "gNMI"},
		"PROTO encoding": {notification: version + `update {path {` + hostname + `} val {string_val: "r2"}}`, wantErr: "not JSON_IETF"},
	} {
		t.Run(name, func(t *testing.T) {
			tree, err := open(t, play(t, c.notification), platform).Read(t.Context(), nil)
			if c.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), c.wantErr) {
					t.Errorf("got %v, want %q", err, c.wantErr)
				}
			} else if err != nil || valueAt(t, tree, "/native/hostname") != "r2" {
				t.Errorf("got the hostname %q and %v", valueAt(t, tree, "/native/hostname"), err)
			}
		})
	}
}

// A device takes seconds to gather a sample, so one can arrive after a read that began later.
func TestASampleDoesNotUndoANewerRead(t *testing.T) {
	device, options := start(t, sim.Quirks{})
	s, _ := open(t, options, platform).(*source)
	sample := func() []gnmiclient.Change {
		var changes []gnmiclient.Change
		must(t, s.client.Get(t.Context(), iosxe.NativeRoot, func(reply *gnmiclient.Message) error {
			update := reply.Changes[0]
			changes = []gnmiclient.Change{{Prefix: slices.Clone(update.Prefix), Path: slices.Clone(update.Path), JSON: slices.Clone(update.JSON)}}
			return nil
		}))
		return changes
	}
	_, err := s.Read(t.Context(), nil)
	must(t, err)
	old := sample()
	must(t, device.Merge("/native/hostname", `"r2"`))
	tree, err := s.Read(t.Context(), nil)
	must(t, err)

	sub := &subscription{source: s, roots: []string{iosxe.NativeRoot}}
	if _, err := sub.edit(tree, old); !errors.Is(err, errUnsure) {
		t.Fatalf("the old sample gave %v, and should be left to a read", err)
	}
	_, err = sub.edit(tree, sample())
	must(t, err)
	tree, err = sub.edit(tree, old)
	if err != nil || valueAt(t, tree, "/native/hostname") != "r1" {
		t.Errorf("once the samples have caught up, the same one is a change back: %v", err)
	}
}
