package iosxe

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

func xmlDocument(tree model.Node) []byte {
	return slices.Concat([]byte("<data>"), xe.EncodeXML(tree), []byte("</data>"))
}

func TestJSONAndXMLGiveOneTree(t *testing.T) {
	const (
		nativeXML = `<native xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-native">`
		ietfXML   = `<interfaces xmlns="urn:ietf:params:xml:ns:yang:ietf-interfaces">`
	)
	for name, c := range map[string]struct{ json, xml string }{
		"a reply with its frame": {
			`{"ietf-restconf:data":{"Cisco-IOS-XE-native:native":{"hostname":"a&b","ntp":{}}}}`,
			`<?xml version="1.0" encoding="utf-16"?><nc:rpc-reply xmlns:nc="urn:x"><nc:data>` + nativeXML + `<hostname>a&amp;b</hostname></native></nc:data></nc:rpc-reply>]]>]]>`,
		},
		"indented values": {
			`{"native":{"version":"1","hostname":"a","boot-end-marker":[ null ]}}`, nativeXML + "<version>1\n\t</version><hostname>\n  a\n</hostname><boot-end-marker>\n</boot-end-marker></native>",
		},
		"a whole number as a float": {
			`{"native":{"username":[{"name":"a","privilege":10.0}]}}`, nativeXML + `<username><name>a</name><privilege>10</privilege></username></native>`,
		},
		"an identity": {
			`{"ietf-interfaces:interfaces":{"interface":[{"type":"iana-if-type:other","name":"a"}]}}`,
			ietfXML + `<interface><name>a</name><type xmlns:t="urn:ietf:params:xml:ns:yang:iana-if-type">t:other</type></interface></interfaces>`,
		},
		"unknown nodes": {
			`{"native":{"new":{"flag":[null],"one":[{"a":1}],"two":[{"a":1},{"a":2}],"values":[1,2],"@flag":{}},"@hostname":{}}}`,
			nativeXML + `<new><two><a>2</a></two><flag/><one><a>1</a></one><two><a>1</a></two><values>2</values><values>1</values></new></native>`,
		},
		"other shapes than the model's": {
			`{"native":{"hostname":{"name":"a"},"banner":"b","username":{"name":"c"},"ip":{"http":{"server":[null]}}}}`,
			nativeXML + `<hostname><name>a</name></hostname><banner>b</banner><username><name>c</name></username><ip><http><server/></http></ip></native>`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			fromJSON, fromXML := xe.EncodeJSON(decode(t, []byte(c.json))), xe.EncodeJSON(decode(t, []byte(c.xml)))
			if string(fromJSON) != string(fromXML) || len(fromJSON) < 30 {
				t.Errorf("JSON gives %s\n XML gives %s", fromJSON, fromXML)
			}
		})
	}
}

func TestEncodeFollowsTheModel(t *testing.T) {
	tree := native(t, `"interface":{"Loopback":[{"name":"12","shutdown":{}}],"GigabitEthernet":[{"name":1}]},"control-plane":[null],`+
		`"snmp-server":{"enable":{"enable-choice":{"traps":{"bgp":[null],"Cisco-IOS-XE-bgp:bgp":{"cbgp2":[null]}}}}}`)
	want := `{"Cisco-IOS-XE-native:native":{"control-plane":{},"interface":{"GigabitEthernet":[{"name":"1"}],"Loopback":[{"name":12,"shutdown":[null]}]},` +
		`"snmp-server":{"Cisco-IOS-XE-snmp:enable":{"enable-choice":{"traps":{"Cisco-IOS-XE-bgp:bgp":{"cbgp2":[null]},"bgp":[null]}}}}}}`
	if got := string(xe.EncodeJSON(tree)); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestDecodeRefuses(t *testing.T) {
	var names strings.Builder
	for i := range 3000 {
		names.WriteString(`"n` + strconv.Itoa(i) + `":1,`)
	}
	for _, c := range []struct{ input, want string }{
		{" \n", "is empty"},
		{"CANARY is no command", "not an IOS-XE configuration"},
		{`{"totalCount":"0","imdata":[]}`, "not an IOS-XE configuration"},
		{`{"api/v1/schemas/a:b":{}}`, "not an IOS-XE configuration"},
		{`{"ietf-restconf:errors":{}}`, "RESTCONF error"},
		{`{"Cisco-IOS-XE-native:interface":{}}`, "only a part"},
		{`{"native":{"hostname":"CANARY`, "ends too early"},
		{"{\"native\":{\n\"hostname\":CANARY}}", "line 2, column 12: this is not valid JSON"},
		{`{"native":{}} CANARY`, "more text follows"},
		{`{"native":{"x":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}}`, "more than 128 deep"},
		{`{"native":{"redundancy":{` + names.String() + `"n":1}}}`, "too many names"},
		{`<html/>`, "not an IOS-XE configuration"},
		{`<rpc-reply><rpc-error>CANARY</rpc-error></rpc-reply>`, "holds no data"},
		{`<data><native><hostname>CANARY`, "ends too early"},
		{"<data>\n<CANARY></data>", "line 2, column 16: this is not valid XML"},
		{`<!DOCTYPE d [<!ENTITY e "CANARY">]><data>&e;</data>`, "not valid XML"},
		{`<data>` + strings.Repeat("<a>", 200), "more than 128 deep"},
		{`{"native":{"hostname":"` + strings.Repeat("x", maxValue) + `"}}`, "longer than 8 MiB"},
		{`<native><hostname>x` + strings.Repeat("x", maxValue) + `</hostname></native>`, "longer than 8 MiB"},
		{`<native` + strings.Repeat(` a=""`, maxTag) + `/>`, "a tag is longer"},
		{strings.Repeat("<a>", 200), "more than 128 deep"},
	} {
		_, err := New(model.MaskKey{}).Decode([]byte(c.input))
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%.60s: got %v, want %q", c.input, err, c.want)
		}
	}
}

func TestDecodeAt(t *testing.T) {
	const loopback = "/native/interface/Loopback"
	tree := native(t, `"interface":{"Loopback":[{"name":1,"description":"a"},{"name":2}]}`)
	for _, c := range []struct{ path, value, want string }{
		{loopback + "[name=1]/description", `"b\n"`, `[{"name":1,"description":"b\n"},{"name":2}]`},
		{loopback + "[name=1]", `{"shutdown":[null]}`, `[{"name":1,"shutdown":[null]},{"name":2}]`},
		{loopback + "[name=2]", `[{"name":2,"description":"c"}]`, `[{"name":1,"description":"a"},{"name":2,"description":"c"}]`},
		{loopback + "[name=3]/name", `3`, `[{"name":1,"description":"a"},{"name":2},{"name":3}]`},
		{loopback + "[name=1]/name", `1`, `[{"name":1,"description":"a"},{"name":2}]`},
		{loopback, `[{"name":4}]`, `[{"name":4}]`},
		{"/native/interface", `{}`, ``},
	} {
		path, err := xe.Schema().ParsePath(c.path)
		if err != nil {
			t.Fatal(err)
		}
		next, err := xe.DecodeAt(tree, path, []byte(c.value))
		got := strings.TrimPrefix(strings.Trim(string(xe.EncodeJSON(next.Get("native").Get("interface"))), "{}"), `"Loopback":`)
		if err != nil || got != c.want {
			t.Errorf("%s = %s: got %s, %v; want %s", c.path, c.value, got, err, c.want)
		}
	}
}

func TestVerbatimKeepsWhatADeviceHolds(t *testing.T) {
	const config = `{"Cisco-IOS-XE-native:native":{"enable":{"secret":{"secret":"s","type":"9"}},"spanning-tree":{"Cisco-IOS-XE-spanning-tree:vlan":[{"id":"1-2"}]}}}`
	device := NewVerbatim()
	tree, err := device.Decode([]byte(config))
	if got := string(device.EncodeJSON(tree)); err != nil || got != config {
		t.Errorf("got %s, %v", got, err)
	}
}

// randomTree returns a configuration of nodes from all over the catalog.
func randomTree(random *rand.Rand) model.Node {
	values := []string{"1", "2", "4094", "a", "a b", `q"<&>\]`, "é", "2001:db8::1", "true"}
	value := func() string { return values[random.IntN(len(values))] }
	tree := xe.Schema().Step().Empty()
	for range 60 {
		path := model.Path{xe.Schema().Child("native").Step()}
		for {
			s := path.Last().Schema
			names := slices.Collect(childNames(s))
			if len(names) == 0 {
				break
			}
			child := s.Child(names[random.IntN(len(names))])
			if child.IsKey() || placeOf(child).is(spanningTreeVLAN) {
				break
			}
			keys := make([]string, len(child.Keys))
			for i := range keys {
				keys[i] = value()
			}
			path = append(path, child.Step(keys...))
		}
		node := existingOrEmpty(tree, path)
		if holdsValue(node.Schema) {
			node = node.Schema.Leaf(value())
		}
		tree = tree.With(path.Parent(), node)
	}
	return tree
}

// shuffled reorders the members of every object, and the entries of every list that has no order.
func shuffled(random *rand.Rand, s *model.Schema, v *jsondoc.Value) {
	if !s.Ordered || v.Is(jsondoc.Object) {
		random.Shuffle(len(v.Items), func(i, j int) { v.Items[i], v.Items[j] = v.Items[j], v.Items[i] })
	}
	for item := range v.All() {
		if v.Is(jsondoc.Object) {
			shuffled(random, s.Child(item.Name), item)
		} else {
			shuffled(random, s, item)
		}
	}
}

// ends calls visit for each node with nothing below it.
func ends(path model.Path, node model.Node, visit func(model.Path, model.Node)) {
	if !node.HasChildren() {
		visit(path, node)
	}
	for _, child := range node.Sorted() {
		ends(path.Append(child.Step), child, visit)
	}
}

// viaUpdates sends a tree as gNMI updates, one for each leaf, with paths as text.
func viaUpdates(tree model.Node) (model.Node, error) {
	got, faults := xe.Schema().Step().Empty(), []error(nil)
	ends(nil, tree, func(path model.Path, node model.Node) {
		value := xe.EncodeJSON(node)
		if node.Schema.Shape == model.LeafList {
			value = new(jsonEncoder).encodeArray(entriesOf(tree.At(path.Parent()), node.Schema))
		}
		at, err := xe.Schema().ParsePath(xe.WirePath(path))
		if err == nil {
			got, err = xe.DecodeAt(got, at, value)
		}
		faults = append(faults, err)
	})
	return got, errors.Join(faults...)
}

func TestATreeNeverDiffersFromItselfReencoded(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		tree := randomTree(random)
		document, errJSON := jsondoc.Parse(xe.EncodeJSON(tree))
		updated, errUpdates := viaUpdates(tree)
		if err := errors.Join(errJSON, errUpdates); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		shuffled(random, xe.Schema(), document)
		for form, again := range map[string]model.Node{
			"JSON": decode(t, xe.EncodeJSON(tree)), "XML": decode(t, xmlDocument(tree)), "shuffled": decode(t, document.JSON()), "updates": updated,
		} {
			if found := compare.All(claimsOf(tree), again, strict); len(found) > 0 || again.Digest() != tree.Digest() {
				t.Errorf("seed %d, as %s: the tree differs: %q", seed, form, brief(found))
			}
		}
	}
}

func TestOneEditGivesOneFinding(t *testing.T) {
	for seed := range uint64(40) {
		tree := randomTree(rand.New(rand.NewPCG(seed, 1)))
		claims := claimsOf(tree)
		ends(nil, tree, func(path model.Path, node model.Node) {
			if node.Schema.Shape != model.Leaf || node.Schema.Secret {
				return
			}
			for end := range path {
				if above := path[:end+1]; xe.MakerOf(above, tree.At(above)) == model.Device {
					return // a snapshot does not declare what the device makes
				}
			}
			found := compare.All(claims, tree.With(path.Parent(), node.Schema.Leaf("edited")), strict)
			if len(found) != 1 || found[0].Kind != model.Changed || found[0].Path.Identity() != path.Identity() {
				t.Errorf("seed %d: editing %s gives %q", seed, path, brief(found))
			}
		})
	}
}

// fuzzDecode holds that whatever is read can be written, and does not differ from itself.
func fuzzDecode(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p := New(model.MaskKey{}) // unknown names would fill a shared schema
		tree, err := p.Decode(data)
		if err != nil {
			return
		}
		p.EncodeXML(tree)
		if _, err := jsondoc.Parse(p.EncodeJSON(tree)); err != nil && !strings.Contains(err.Error(), "deep") {
			t.Fatalf("%s: %v", p.EncodeJSON(tree), err)
		}
		claims := model.NewClaims(p.Schema(), p)
		claims.For(&model.Owner{}).Own().Declare(tree)
		if found := compare.All(claims, tree, strict); len(found) > 0 {
			t.Fatalf("it differs from itself: %q", brief(found))
		}
	})
}

func FuzzDecodeJSON(f *testing.F) {
	fuzzDecode(f,
		`{"native":{`+routeMap(`"match":{"source-protocol":{"bgp":[1,"2"]}},"continue":{}`)+`}}`,
		`{"a:b":{"c":[{"d":[null]},{"d":[1,2]}]},"native":{"hostname":{},"spanning-tree":{"vlan":[{"id":"1-3,5","priority":0}]}}}`)
}

func FuzzDecodeXML(f *testing.F) {
	fuzzDecode(f,
		`<rpc-reply><data><native xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-native"><username><name>a</name><secret><secret>b</secret></secret></username></native></data></rpc-reply>`,
		`<data><a xmlns="urn:a" xmlns:p="urn:p"><b>p:c</b><b><c/></b></a></data>`)
}

func FuzzGenericPath(f *testing.F) {
	f.Add("Cisco-IOS-XE-native:native/interface/GigabitEthernet=1%2F0%2F1", "ip/address/primary/address")
	f.Add(`/ios:native/ip/route/ip-route-interface-forwarding-list[prefix='1' and mask="2"]`, `fwd-list[fwd=a\]b]/tag`)
	f.Fuzz(func(t *testing.T, path, name string) {
		p := New(model.MaskKey{})
		quote := func(s string) string { return string(appendQuoted(nil, s)) }
		resource := p.Redact(resourceOf(`iosxe_yang {"path":` + quote(path) + `,"attributes":{` + quote(name) + `:"1"},"lists":[{"name":` + quote(name) + `,"values":["1"]}]}`))
		claims, empty := model.NewClaims(p.Schema(), p), p.Schema().Step().Empty()
		p.Declare(claims, &model.Owner{}, resource, model.Node{})
		for _, finding := range compare.All(claims, empty, strict) {
			if fix := p.Fix(finding, empty); (fix.Refusal == "") == (len(fix.Edits) == 0) {
				t.Fatalf("a fix has either edits or a refusal: %+v", fix)
			}
		}
		_, _, _ = p.Subtree(path, []byte(name)) // must not panic
	})
}
