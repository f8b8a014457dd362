package iosxe

import (
	"context"
	"crypto/tls"
	"net"
	"strings"
	"time"

	pb "github.com/openconfig/gnmi/proto/gnmi"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/netdrift/netdrift/internal/client/gnmi"
	"github.com/netdrift/netdrift/model"
)

type gnmiServer struct {
	pb.UnimplementedGNMIServer
	device *Device
}

func (d *Device) serveGNMI(listener net.Listener) {
	options := []grpc.ServerOption{grpc.ReadBufferSize(0), grpc.WaitForHandlers(true)}
	if d.options.TLS {
		options = append(options, grpc.Creds(credentials.NewTLS(&tls.Config{Certificates: []tls.Certificate{ownIdentity().certificate}})))
	}
	server := grpc.NewServer(options...)
	pb.RegisterGNMIServer(server, gnmiServer{device: d})
	d.gnmi = server
	d.serving.Go(func() { _ = server.Serve(listener) })
}

// admit checks a call's login, and plays the quirks that are common to all calls.
func (s gnmiServer) admit(ctx context.Context) (user string, _ Quirks, _ error) {
	quirks, awaitQuirks := s.device.awaitQuirks(ctx.Done())
	user = strings.Join(metadata.ValueFromIncomingContext(ctx, "username"), "")
	method, _ := grpc.Method(ctx)
	switch scripted := s.device.scriptedStatus(method[strings.LastIndexByte(method, '/')+1:]); {
	case scripted != nil:
		return "", quirks, scripted
	case !awaitQuirks:
		return "", quirks, status.FromContextError(ctx.Err()).Err()
	case !s.device.accepts(user, strings.Join(metadata.ValueFromIncomingContext(ctx, "password"), "")):
		return "", quirks, status.Error(codes.Unauthenticated, "Invalid username or password")
	case quirks.DenyReads:
		return "", quirks, status.Error(codes.PermissionDenied, "Access denied")
	case quirks.EchoPassword:
		return "", quirks, status.Error(codes.Internal, s.device.echo())
	case quirks.Busy:
		return "", quirks, status.Error(codes.Unavailable, "Database is locked for writing")
	}
	return user, quirks, nil
}

func (s gnmiServer) Capabilities(ctx context.Context, _ *pb.CapabilityRequest) (*pb.CapabilityResponse, error) {
	if _, _, err := s.admit(ctx); err != nil {
		return nil, err
	}
	return &pb.CapabilityResponse{
		GNMIVersion:        "0.7.0",
		SupportedEncodings: []pb.Encoding{pb.Encoding_JSON_IETF},
		SupportedModels:    []*pb.ModelData{{Name: "Cisco-IOS-XE-native", Organization: "Cisco Systems, Inc."}},
	}, nil
}

func (s gnmiServer) Get(ctx context.Context, request *pb.GetRequest) (*pb.GetResponse, error) {
	_, quirks, err := s.admit(ctx)
	if err != nil {
		return nil, err
	}
	if response := s.device.getUnsaved(request, quirks); response != nil {
		return response, nil
	}
	paths, err := readable(request.GetEncoding(), request.GetPrefix(), request.GetPath())
	if err != nil {
		return nil, err
	}
	defer s.device.reads.Add(1)
	return &pb.GetResponse{Notification: []*pb.Notification{s.sample(paths, quirks)}}, nil
}

func (s gnmiServer) sample(paths []model.Path, quirks Quirks) *pb.Notification {
	n := &pb.Notification{Timestamp: time.Now().UnixNano()}
	for _, path := range paths {
		content := []byte("{}")
		if !quirks.AnswerNothing {
			content = s.device.content(path)
		}
		n.Update = append(n.Update, update(path, content))
	}
	return n
}

func (s gnmiServer) Set(ctx context.Context, request *pb.SetRequest) (*pb.SetResponse, error) {
	s.device.writes.Add(1)
	user, _, err := s.admit(ctx)
	if err != nil {
		return nil, err
	}
	response := &pb.SetResponse{Timestamp: time.Now().UnixNano()}
	var edits []edit
	add := func(operation pb.UpdateResult_Operation, path *pb.Path, at func(model.Path) edit) {
		resolved, failure := resolve(request.GetPrefix(), path)
		if failure != nil {
			err = failure
		}
		edits = append(edits, at(resolved))
		response.Response = append(response.Response, &pb.UpdateResult{Path: path, Op: operation})
	}
	for _, path := range request.GetDelete() {
		add(pb.UpdateResult_DELETE, path, deleting)
	}
	for _, u := range request.GetReplace() {
		add(pb.UpdateResult_REPLACE, u.GetPath(), func(at model.Path) edit { return replacing(at, u.GetVal().GetJsonIetfVal()) })
	}
	for _, u := range request.GetUpdate() {
		add(pb.UpdateResult_UPDATE, u.GetPath(), func(at model.Path) edit { return merging(at, u.GetVal().GetJsonIetfVal()) })
	}
	if err != nil {
		return nil, err
	}
	if err := s.device.write(user, edits...); err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	s.device.Save() // From 17.3 each Set saves, and with it whatever else was unsaved.
	return response, nil
}

func readable(encoding pb.Encoding, prefix *pb.Path, paths []*pb.Path) (resolved []model.Path, _ error) {
	if encoding != pb.Encoding_JSON_IETF {
		return nil, status.Errorf(codes.Unimplemented, "Requested encoding %q is not supported", encoding)
	}
	for _, path := range paths {
		one, err := resolve(prefix, path)
		if err != nil {
			return nil, err
		}
		resolved = append(resolved, one)
	}
	return resolved, nil
}

// resolve is as strict as a device: origin rfc7951, a module name wherever the module changes, and never "/".
func resolve(prefix, path *pb.Path) (model.Path, error) {
	var elements []model.Element
	for _, part := range []*pb.Path{prefix, path} {
		for _, elem := range part.GetElem() {
			elements = append(elements, model.Element{Name: elem.GetName(), Keys: elem.GetKey()})
		}
	}
	if prefix.GetOrigin()+path.GetOrigin() != gnmi.Origin || len(elements) == 0 {
		return nil, status.Error(codes.InvalidArgument, "Want a path below the root, with origin rfc7951")
	}
	resolved, err := codec().Schema().Resolve(elements)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	for i, step := range resolved {
		if name := qualifiedName(step.Schema); name != elements[i].Name && !strings.Contains(elements[i].Name, ":") {
			return nil, status.Errorf(codes.InvalidArgument, "Unknown element %q: want %q", elements[i].Name, name)
		}
		if step.Schema.Shape == model.LeafList && len(elements[i].Keys) > 0 {
			return nil, status.Error(codes.InvalidArgument, "A path cannot name one entry of a leaf-list")
		}
	}
	return resolved, nil
}

func qualifiedName(schema *model.Schema) string {
	if schema.Module == schema.Parent().Module || schema.Module == "" || strings.Contains(schema.Name, ":") {
		return schema.Name
	}
	return schema.Module + ":" + schema.Name
}

func wirePath(path model.Path) *pb.Path {
	out := &pb.Path{Origin: gnmi.Origin}
	for _, step := range path {
		elem := &pb.PathElem{Name: qualifiedName(step.Schema)}
		if keys := step.Keys(); len(keys) > 0 && len(keys) == len(step.Schema.Keys) {
			elem.Key = map[string]string{}
			for i, name := range step.Schema.Keys {
				elem.Key[name] = keys[i]
			}
		}
		out.Elem = append(out.Elem, elem)
	}
	return out
}

func update(path model.Path, content []byte) *pb.Update {
	return &pb.Update{Path: wirePath(path), Val: &pb.TypedValue{Value: &pb.TypedValue_JsonIetfVal{JsonIetfVal: content}}}
}
