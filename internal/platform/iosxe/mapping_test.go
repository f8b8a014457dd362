package iosxe

import (
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// filledState returns an object with every attribute set, and one entry in each list.
func filledState(all attributes, parent *model.Schema) *jsondoc.Value {
	object := &jsondoc.Value{Kind: jsondoc.Object}
	for _, a := range all {
		value := jsondoc.Value{Kind: jsondoc.String, Text: "7"}
		switch s := a.schemaOf(parent); {
		case a.Name == "type" && a.Flags.Has(catalog.Key):
			value.Text = "GigabitEthernet"
		case a.nested != nil:
			value = jsondoc.Value{Kind: jsondoc.Array, Items: []jsondoc.Value{*filledState(a.nested, s)}}
		case a.Path == "":
		case s == nil || !holdsValue(s):
			value = jsondoc.Value{Kind: jsondoc.Bool, Text: "true"}
		case s.Shape == model.LeafList:
			value = jsondoc.Value{Kind: jsondoc.Array, Items: []jsondoc.Value{value}}
		}
		object.Set(a.Name, value)
	}
	return object
}

// The corpus has two releases. This covers all: each is told from the others, and each attribute finds its node.
func TestEveryAttributeOfEveryRelease(t *testing.T) {
	sameNames := []string{"iosxe_bfd_template_multi_hop 0.16.0", "iosxe_snmp_server 0.9.3"} // twins cover these
	for _, name := range catalog.Types() {
		for _, m := range lookUpType(name).mappings {
			label := name + " " + m.release()
			state := filledState(m.attributes(), xe.sampleRoot(m))
			resource := xe.Redact(model.Resource{Type: name, Attributes: state.JSON()})
			if !slices.Equal(pathsOf(name, resource.Release), pathsOf(name, m.release())) && !slices.Contains(sameNames, label) {
				t.Errorf("%s is taken for %s, which has other paths", label, resource.Release)
			}
			claims := model.NewClaims(xe.Schema(), xe)
			for _, gap := range xe.Declare(claims, &model.Owner{}, resource, model.Node{}) {
				if gap.Reason != platform.WriteOnly {
					t.Errorf("%s: %+v", label, gap)
				}
			}
			if len(compare.All(claims, xe.Schema().Step().Empty(), compare.Options{})) == 0 {
				t.Errorf("%s: an empty device lacks nothing", label)
			}
		}
	}
}

func pathsOf(resourceType, release string) []string {
	var paths []string
	var walk func(all attributes)
	walk = func(all attributes) {
		for _, a := range all {
			paths = append(paths, a.address+" "+a.Path)
			walk(a.nested)
		}
	}
	m := lookUpType(resourceType).candidates(release)[0]
	walk(m.attributes())
	slices.Sort(paths)
	return append(paths, m.Root)
}

func TestReleaseCanBeNamed(t *testing.T) {
	for release, want := range map[string]string{
		"0.1.0": "/match/route-type/local", "v0.4.0": "/match/route-type/local", "0.5.2": "/match/route-type/local",
		"0.6.1": "/bgp-route-map-match/route-type/local", "2.0.0": "/bgp-route-map-match/route-type/local", "": "/bgp-route-map-match/route-type/local",
	} {
		mappings := xe.Mappings("iosxe_route_map", release)
		at := slices.IndexFunc(mappings, func(m platform.Mapping) bool { return m.Attribute == "entries.match_route_type_local" })
		if path := mappings[at].Path; !strings.HasPrefix(path, "/native/route-map[name={name}]/route-map-without-order-seq[seq_no={seq}]/") || !strings.HasSuffix(path, want) {
			t.Errorf("release %q: %s, want %s at its end", release, path, want)
		}
	}
	if got := xe.Mappings("iosxe_teleport", ""); got != nil {
		t.Errorf("an unknown type has mappings: %v", got)
	}
}

func TestEveryTwinIsInTheCatalog(t *testing.T) {
	has := func(s *model.Schema, path string) bool {
		return (&attribute{names: strings.Split(path, "/")}).schemaOf(s) != nil
	}
	rows := slices.Concat(twinTable, echoTable)
	seen := map[[2]int]bool{}
	var walk func(s *model.Schema)
	walk = func(s *model.Schema) {
		rows = slices.DeleteFunc(rows, func(row twinRow) bool { return placeOf(s).is(row.fork) && has(s, row.old) && has(s, row.new) })
		for name := range childNames(s) {
			if child := s.Child(name); !holdsValue(child) && !seen[[2]int{s.Ref, child.Ref}] {
				seen[[2]int{s.Ref, child.Ref}] = true
				walk(child)
			}
		}
	}
	walk(New(model.MaskKey{}).Schema())
	if len(rows) > 0 {
		t.Errorf("these name no nodes: %v", rows)
	}
}
