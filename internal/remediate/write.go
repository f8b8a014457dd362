package remediate

import (
	"context"
	"slices"

	"github.com/netdrift/netdrift/internal/client/apic"
	"github.com/netdrift/netdrift/internal/client/gnmi"
	"github.com/netdrift/netdrift/internal/client/ndo"
	"github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// writer writes to one target. Each write has a connection of its own, so none is left open with write rights.
type writer struct {
	target   config.Target
	clients  *registry.Clients
	protocol string
	// forbidden is set for a target that has only gNMI, where the config has not chosen to write over that.
	forbidden bool
	// deploys is set where a write only saves, and somebody has to deploy it.
	deploys bool
}

// newWriter prefers NETCONF, which locks the device and saves nothing. It never falls back on gNMI.
func newWriter(t config.Target, clients *registry.Clients, gnmiChosen bool) writer {
	switch {
	case t.NETCONF != nil:
		return writer{target: t, clients: clients, protocol: "netconf"}
	case t.APIC != nil:
		return writer{target: t, clients: clients, protocol: "apic"}
	case t.NDO != nil:
		return writer{target: t, clients: clients, protocol: "ndo", deploys: true}
	}
	return writer{target: t, clients: clients, protocol: "gnmi", forbidden: !gnmiChosen || t.GNMI == nil}
}

// own returns the edits that are in the writer's protocol.
func (w writer) own(edits []*pb.Edit) []*pb.Edit {
	return slices.DeleteFunc(slices.Clone(edits), func(edit *pb.Edit) bool { return edit.GetProtocol() != w.protocol })
}

// apply makes one transaction. Only a gNMI Set has more than one edit. The check may be nil,
// and is run only by a device that has confirmed commit.
func (w writer) apply(ctx context.Context, edits []*pb.Edit, check *netconf.Check) error {
	switch w.protocol {
	case "netconf":
		return netconf.NewWriter(w.clients.NETCONF(w.target)).Apply(ctx, check, edits[0].GetBody())
	case "apic":
		return w.post(ctx, edits[0])
	case "ndo":
		return w.patch(ctx, edits[0])
	}
	return w.set(ctx, edits)
}

func (w writer) set(ctx context.Context, edits []*pb.Edit) error {
	options, err := w.clients.GNMI(w.target)
	if err != nil {
		return err
	}
	client := gnmi.NewWriter(options)
	defer client.Close()
	var parts []gnmi.Edit
	for _, edit := range edits {
		parts = append(parts, gnmi.Edit{Operation: edit.GetOperation(), Path: edit.GetPath(), Body: edit.GetBody()})
	}
	return client.Set(ctx, parts...)
}

func (w writer) post(ctx context.Context, edit *pb.Edit) error {
	options, err := w.clients.APIC(w.target)
	if err != nil {
		return err
	}
	client, err := apic.NewWriter(options)
	if err != nil {
		return err
	}
	defer client.Close()
	return client.Post(ctx, edit.GetPath(), []byte(edit.GetBody()))
}

func (w writer) patch(ctx context.Context, edit *pb.Edit) error {
	client, err := w.ndoClient()
	if err != nil {
		return err
	}
	defer client.Close()
	return client.Apply(ctx, edit.GetOperation(), edit.GetPath(), []byte(edit.GetBody()))
}

func (w writer) ndoClient() (ndo.Writer, error) {
	options, err := w.clients.NDO(w.target)
	if err != nil {
		return ndo.Writer{}, err
	}
	return ndo.NewWriter(options)
}
