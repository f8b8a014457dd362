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

// protocol is one way to write. Each write has a connection of its own, so none is left open with write rights.
type protocol struct {
	name    string
	reaches func(*config.Target) bool
	write   func(context.Context, *registry.Clients, config.Target, *pb.Edit) error
}

// protocols is in order of preference. NETCONF locks the device, and can remove one entry of a leaf-list.
var protocols = []protocol{
	{"netconf", func(t *config.Target) bool { return t.NETCONF != nil }, writeNETCONF},
	{"gnmi", func(t *config.Target) bool { return t.GNMI != nil }, writeGNMI},
	{"apic", func(t *config.Target) bool { return t.APIC != nil }, writeAPIC},
	{"ndo", func(t *config.Target) bool { return t.NDO != nil }, writeNDO},
}

// repair is a fix in the one protocol that will be used.
type repair struct {
	protocol
	target *config.Target
	edits  []*pb.Edit
}

func chooseRepair(t *config.Target, fix *pb.Fix) (repair, bool) {
	for _, p := range protocols {
		edits := slices.DeleteFunc(slices.Clone(fix.GetEdits()), func(e *pb.Edit) bool { return e.GetProtocol() != p.name })
		if p.reaches(t) && len(edits) > 0 {
			return repair{p, t, edits}, true
		}
	}
	return repair{}, false
}

func (r repair) apply(ctx context.Context, clients *registry.Clients) error {
	for _, edit := range r.edits {
		if err := r.write(ctx, clients, *r.target, edit); err != nil {
			return err
		}
	}
	return nil
}

func writeNETCONF(ctx context.Context, clients *registry.Clients, t config.Target, edit *pb.Edit) error {
	return netconf.NewWriter(clients.NETCONF(t)).Apply(ctx, edit.GetBody())
}

func writeGNMI(ctx context.Context, clients *registry.Clients, t config.Target, edit *pb.Edit) error {
	options, err := clients.GNMI(t)
	if err != nil {
		return err
	}
	writer := gnmi.NewWriter(options)
	defer writer.Close()
	return writer.Apply(ctx, edit.GetOperation(), edit.GetPath(), edit.GetBody())
}

func writeAPIC(ctx context.Context, clients *registry.Clients, t config.Target, edit *pb.Edit) error {
	options, err := clients.APIC(t)
	if err != nil {
		return err
	}
	writer, err := apic.NewWriter(options)
	if err != nil {
		return err
	}
	defer writer.Close()
	return writer.Post(ctx, edit.GetPath(), []byte(edit.GetBody()))
}

func writeNDO(ctx context.Context, clients *registry.Clients, t config.Target, edit *pb.Edit) error {
	options, err := clients.NDO(t)
	if err != nil {
		return err
	}
	writer, err := ndo.NewWriter(options)
	if err != nil {
		return err
	}
	defer writer.Close()
	return writer.Apply(ctx, edit.GetOperation(), edit.GetPath(), []byte(edit.GetBody()))
}
