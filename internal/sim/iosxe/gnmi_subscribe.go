package iosxe

import (
	"cmp"
	"slices"
	"time"

	pb "github.com/openconfig/gnmi/proto/gnmi"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/netdrift/netdrift/model"
)

func (s gnmiServer) Subscribe(stream pb.GNMI_SubscribeServer) error {
	_, quirks, err := s.admit(stream.Context())
	if err != nil {
		return err
	}
	request, err := stream.Recv()
	if err != nil {
		return err
	}
	list := request.GetSubscribe()
	var asked []*pb.Path
	for _, subscription := range list.GetSubscription() {
		asked = append(asked, subscription.GetPath())
	}
	paths, err := readable(list.GetEncoding(), list.GetPrefix(), asked)
	if err != nil {
		return err
	}
	if len(paths) == 0 || list.GetQos() != nil {
		return status.Error(codes.InvalidArgument, "Want at least one path, and no qos")
	}
	switch first := list.GetSubscription()[0]; {
	case list.GetMode() == pb.SubscriptionList_ONCE:
		return sendInitial(stream, s.sample(paths, quirks))
	case first.GetMode() == pb.SubscriptionMode_ON_CHANGE && quirks.OnChange != OnChangeRefused:
		return s.streamChanges(stream, paths, quirks)
	case first.GetMode() == pb.SubscriptionMode_SAMPLE && !quirks.RefuseSample:
		return s.streamSamples(stream, paths, cmp.Or(time.Duration(first.GetSampleInterval()), time.Second)) //nolint:gosec // nanoseconds
	default:
		return status.Errorf(codes.InvalidArgument, "Subscription mode %v is not supported for this path", first.GetMode())
	}
}

func send(stream pb.GNMI_SubscribeServer, n *pb.Notification) error {
	return stream.Send(&pb.SubscribeResponse{Response: &pb.SubscribeResponse_Update{Update: n}})
}

func sendInitial(stream pb.GNMI_SubscribeServer, n *pb.Notification) error {
	if err := send(stream, n); err != nil {
		return err
	}
	return stream.Send(&pb.SubscribeResponse{Response: &pb.SubscribeResponse_SyncResponse{SyncResponse: true}})
}

func (s gnmiServer) streamSamples(stream pb.GNMI_SubscribeServer, paths []model.Path, period time.Duration) error {
	ticker := time.NewTicker(max(period, time.Millisecond))
	defer ticker.Stop()
	for deliver := sendInitial; ; deliver = send {
		if quirks := s.device.currentQuirks(); !quirks.Hang && !quirks.Busy {
			n := s.sample(paths, quirks)
			if quirks.EmptySamples {
				n.Update = nil
			}
			if err := deliver(stream, n); err != nil {
				return err
			}
		}
		select {
		case <-ticker.C:
		case <-stream.Context().Done():
			return nil
		}
	}
}

func (s gnmiServer) streamChanges(stream pb.GNMI_SubscribeServer, paths []model.Path, quirks Quirks) error {
	told, revisions, stop := s.device.watch()
	defer stop()
	if err := sendInitial(stream, s.sample(paths, quirks)); err != nil {
		return err
	}
	for {
		select {
		case <-stream.Context().Done():
			return nil
		case next := <-revisions:
			if _, awaitQuirks := s.device.awaitQuirks(stream.Context().Done()); !awaitQuirks {
				return nil
			}
			n := &pb.Notification{Timestamp: time.Now().UnixNano()}
			for _, path := range paths {
				describe(n, path, told, next.tree)
			}
			told = next.tree
			if len(n.Update)+len(n.Delete) > 0 {
				if err := send(stream, n); err != nil {
					return err
				}
			}
		}
	}
}

// describe adds to n the smallest nodes that tell how two trees differ at path.
func describe(n *pb.Notification, path model.Path, before, after model.Node) {
	was, is := before.At(path), after.At(path)
	switch {
	case isCollection(path.Last()) && len(entriesOf(after.At(path.Parent()), path.Last().Schema)) > 0:
		n.Update = append(n.Update, update(path, contentAt(after, path)))
	case !is.Exists():
		if was.Exists() || isCollection(path.Last()) {
			n.Delete = append(n.Delete, wirePath(path))
		}
	case !was.Exists() || is.Schema.Shape == model.Leaf && !is.Same(was):
		n.Update = append(n.Update, update(path, contentAt(after, path)))
	default:
		var whole []*model.Schema
		for step := range is.Differences(was) {
			// A path cannot name an entry of a leaf-list, nor tell that an entry has moved.
			old, now := was.Child(step), is.Child(step)
			if step.Schema.Shape == model.LeafList || old.Exists() && now.Exists() && old.Place() != now.Place() {
				if !slices.Contains(whole, step.Schema) {
					whole = append(whole, step.Schema)
					describe(n, path.Append(step.Schema.Step()), before, after)
				}
				continue
			}
			describe(n, path.Append(step), before, after)
		}
	}
}
