package iosxe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/command"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

// NodesOf implements platform.CLI.
func (p *Platform) NodesOf(line string) []platform.CommandNode {
	var nodes []platform.CommandNode
	attributes := p.attributesByNode()
	for _, match := range command.Find(p.schema.Child("native"), running.Expand(line)) {
		node := platform.CommandNode{Parents: match.Parents, Path: pathWithPlaceholders(match.Node)}
		for s, names := range attributes {
			for above := s; above != nil && match.IsStatement || above == s; above = above.Parent() {
				if above == match.Node {
					node.Attributes = append(node.Attributes, names...)
				}
			}
		}
		node.Attributes = slices.Compact(slices.Sorted(slices.Values(node.Attributes)))
		if !slices.ContainsFunc(nodes, func(other platform.CommandNode) bool { return other.Path == node.Path }) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func pathWithPlaceholders(s *model.Schema) string {
	if s.Parent() == nil {
		return ""
	}
	path := pathWithPlaceholders(s.Parent()) + "/" + s.Name
	if len(s.Keys) > 0 {
		path += "[" + strings.Join(s.Keys, "=…][") + "=…]"
	}
	return path
}

// attributesByNode returns the attributes of the newest provider release as "type.attribute", by their nodes.
func (p *Platform) attributesByNode() map[*model.Schema][]string {
	keys := regexp.MustCompile(`\[[^\]]*\]`)
	attributes := map[*model.Schema][]string{}
	for _, resourceType := range p.Types() {
		for _, m := range p.Mappings(resourceType, "") {
			s := p.schema
			for name := range strings.SplitSeq(strings.TrimPrefix(keys.ReplaceAllString(m.Path, ""), "/"), "/") {
				if name == "{type}" {
					name = "GigabitEthernet"
				}
				if s != nil {
					s = s.Child(name)
				}
			}
			if s != nil {
				attributes[s] = append(attributes[s], resourceType+"."+m.Attribute)
			}
		}
	}
	return attributes
}
