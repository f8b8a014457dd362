package drift

import (
	"strings"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// absorbed is a finding that only the record holds: the state has taken it in, and the device is as it was.
type absorbed struct {
	finding *pb.Finding
	path    model.Path
	digest  string
}

// loadAbsorbed brings t.absorbed in line with the record.
func (t *Tracker) loadAbsorbed(tx *alerts.Tx) {
	clear(t.absorbed)
	for _, entry := range tx.Entries() {
		f := entry.Finding
		if f.Status != pb.StatusAbsorbed {
			continue
		}
		switch path, err := t.Target.Platform.Schema().ParseExact(t.nodeOf(entry)); {
		case err != nil:
			tx.Resolve(f.Id, pb.ReasonDeviceFixed) // No tree has had such a node since the start.
		case len(t.secrets.missing) > 0 && path.Masked(): // Its place may be known only once its intent has been read.
		case t.policy.Ignores(f):
			tx.Resolve(f.Id, pb.ReasonIgnored)
		default:
			t.absorbed[f.Id] = absorbed{f, path, entry.Digest}
		}
	}
}

// endAbsorbed resolves the absorbed findings where the device has changed, and returns the paths at which it is back to the earlier intent.
func (t *Tracker) endAbsorbed(tx *alerts.Tx) (repaired []model.Path) {
	for id, a := range t.absorbed {
		// The first release's digests leave out the values of secrets.
		if digestAt(t.tree, a.path) == a.digest || t.tree.At(a.path).Exists() && t.tree.At(a.path).DigestWithoutSecrets() == a.digest {
			continue
		}
		reason := pb.ReasonDeviceChanged
		if a.repairedIn(t.tree) {
			reason, repaired = pb.ReasonDeviceFixed, append(repaired, a.path)
		}
		tx.Resolve(id, reason)
		delete(t.absorbed, id)
	}
	return repaired
}

func (a absorbed) repairedIn(tree model.Node) bool {
	node := tree.At(a.path)
	switch model.Kind(a.finding.Kind) {
	case model.Missing:
		return node.Exists()
	case model.Reordered:
		return true
	case model.Changed:
		leaf := a.path.Last().Schema
		if leaf.Shape == model.Leaf && node.Exists() {
			return leaf.Equal(a.finding.Expected, node.Value())
		}
		if leaf.Shape == model.Leaf {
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
	return strings.ToValidUTF8(order.String(), "\uFFFD")
}
