package daemon

import (
	"strings"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// absorbed is a finding that only memory holds: the state has taken it in, and the device is as it was.
type absorbed struct {
	finding *pb.Finding
	path    model.Path
	digest  string
}

func (w *watcher) noteAbsorbed(page *alerts.Page) {
	clear(w.absorbed)
	for _, entry := range page.Entries() {
		f := entry.Finding
		if f.Status != pb.StatusAbsorbed {
			continue
		}
		switch path, err := w.target.Platform.Schema().ParseExact(entry.Node); {
		case err != nil:
			page.Resolve(f.Id, pb.ReasonDeviceFixed) // no tree has had such a node since the start
		case w.config.Ignores(f, w.target.Labels):
			page.Resolve(f.Id, pb.ReasonIgnored)
		default:
			w.absorbed[f.Id] = absorbed{f, path, entry.Digest}
		}
	}
}

// endAbsorbed resolves those where the device has changed, and returns the paths at which it is back to the earlier intent.
func (w *watcher) endAbsorbed(page *alerts.Page) (cleaned []model.Path) {
	for id, a := range w.absorbed {
		if digestAt(w.tree, a.path) == a.digest {
			continue
		}
		reason := pb.ReasonDeviceChanged
		if a.repairedIn(w.tree) {
			reason, cleaned = pb.ReasonDeviceFixed, append(cleaned, a.path)
		}
		page.Resolve(id, reason)
		delete(w.absorbed, id)
	}
	return cleaned
}

func (a absorbed) repairedIn(tree model.Node) bool {
	node := tree.At(a.path)
	switch model.Kind(a.finding.Kind) {
	case model.Missing:
		return node.Exists()
	case model.Reordered:
		return true
	case model.Changed:
		if leaf := a.path.Last().Schema; leaf.Shape == model.Leaf && node.Exists() {
			return leaf.Equal(a.finding.Expected, node.Value())
		} else if leaf.Shape == model.Leaf {
			return leaf.IsDefault(a.finding.Expected)
		}
	case model.Stale, model.Unmanaged:
	}
	return !node.Exists()
}

// digestAt sums up what a tree has at a path. For a list as a whole, that is the order of its entries.
func digestAt(tree model.Node, path model.Path) string {
	last := path.Last()
	if len(path) == 0 || !last.Schema.Ordered || last.Keys() != nil {
		return tree.At(path).Digest()
	}
	var order strings.Builder
	for _, entry := range tree.At(path.Parent()).Sorted() {
		if entry.Schema == last.Schema {
			order.WriteString(model.Path{entry.Step}.Identity())
		}
	}
	return printable(order.String())
}
