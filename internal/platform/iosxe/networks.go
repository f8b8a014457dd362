package iosxe

import (
	"slices"

	"github.com/netdrift/netdrift/model"
)

// classfulLists are the pairs of lists between which a resync moves a classful network, since the CLI drops its mask.
var classfulLists = []struct {
	masked, bare string
	isWildcard   bool
}{
	{masked: "with-mask", bare: "no-mask"},                          // BGP
	{masked: "address-wildcard", bare: "address", isWildcard: true}, // EIGRP
}

// classfulTwin returns the other entry for a classful network, or nil for any other step.
func classfulTwin(step model.Step) model.Path {
	network := step.Schema.Parent()
	if network == nil || network.Name != "network" || step.Schema.Shape != model.List || step.Schema.Adopted() {
		return nil
	}
	keys := step.Keys()
	for _, lists := range classfulLists {
		masked, bare := network.Child(lists.masked), network.Child(lists.bare)
		if masked == nil || bare == nil || len(keys) == 0 {
			continue
		}
		mask, ok := classfulMask(keys[0])
		if lists.isWildcard {
			mask = ^mask
		}
		switch both := []string{keys[0], ipv4Text(mask)}; {
		case ok && step.Schema == bare:
			return model.Path{masked.Step(both...)}
		case ok && step.Schema == masked && slices.Equal(keys, both):
			return model.Path{bare.Step(keys[0])}
		}
	}
	return nil
}

func classfulMask(network string) (mask uint32, ok bool) {
	bits, ok := ipv4Bits(network)
	switch {
	case !ok || bits>>24 >= 224:
		return 0, false
	case bits == 0: // the default route
		return 0, true
	case bits>>24 < 128:
		return 0xff000000, true
	case bits>>24 < 192:
		return 0xffff0000, true
	}
	return 0xffffff00, true
}

// isRespelt reports whether two trees differ at path only as a resync makes them.
func isRespelt(path model.Path, before, now model.Node) bool {
	s := path.Last().Schema
	isNetwork := s.Parent().Name == "network" && s.Shape == model.List
	if !isNetwork && s.Respell == nil && s.Name != "trunk" && !placeOf(s).isAny(onUnlessShown) {
		return false
	}
	was, is := before.At(path), now.At(path)
	if was.Exists() && is.Exists() {
		return s.Respell != nil && s.Respell(is, was).Digest() == was.Digest()
	}
	node, other := was, now
	if is.Exists() {
		node, other = is, before
	}
	if twin := classfulTwin(path.Last()); twin != nil {
		moved := other.At(path.Parent().Append(twin...))
		return moved.Exists() && copyUnder(s, moved).Same(copyUnder(s, node))
	}
	return !isNetwork && saysOnlyDefaults(node)
}

// saysOnlyDefaults reports whether a resync leaves a node out.
func saysOnlyDefaults(node model.Node) bool {
	switch at := placeOf(node.Schema); {
	case node.Schema.Shape == model.Leaf:
		return node.Schema.IsDefault(node.Value())
	case at.is("trunk/allowed"):
		shown := allowedVLANs(node)
		return !shown.unreadable && isAllVLANs(shown.result().String())
	case node.Schema.Shape != model.Container && !at.isAny(onUnlessShown):
		return false
	}
	return !slices.ContainsFunc(node.Sorted(), func(child model.Node) bool { return !saysOnlyDefaults(child) })
}
