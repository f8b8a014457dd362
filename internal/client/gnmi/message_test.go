package gnmi

import (
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	pb "github.com/openconfig/gnmi/proto/gnmi"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"pgregory.net/rapid"
)

type plainChange struct {
	Elems   []*pb.PathElem
	Deleted bool
	JSON    string
}

func readInPlace(data []byte) (changes []plainChange, synced bool, err error) {
	var m Message
	if err := m.parse(data); err != nil {
		return nil, false, err
	}
	for _, change := range m.Changes {
		plain := plainChange{Deleted: change.Deleted, JSON: string(change.JSON)}
		for _, path := range []Path{change.Prefix, change.Path} {
			if err := path.Elems(func(e Elem) error {
				elem := &pb.PathElem{Name: string(e.Name), Key: map[string]string{}}
				for name, value := range e.Keys {
					elem.Key[string(name)] = string(value)
				}
				plain.Elems = append(plain.Elems, elem)
				return nil
			}); err != nil {
				return nil, false, err
			}
		}
		changes = append(changes, plain)
	}
	return changes, m.Synced, nil
}

func TestMessageAgreesWithProtobuf(t *testing.T) {
	paths := rapid.Custom(func(t *rapid.T) *pb.Path {
		path := &pb.Path{Origin: Origin}
		for _, name := range rapid.SliceOfN(rapid.String(), 0, 3).Draw(t, "names") {
			path.Elem = append(path.Elem, &pb.PathElem{Name: name, Key: rapid.MapOfN(rapid.String(), rapid.String(), 0, 2).Draw(t, "keys")})
		}
		return path
	})
	rapid.Check(t, func(t *rapid.T) {
		var reply pb.GetResponse
		var want []plainChange
		for _, prefix := range rapid.SliceOfN(paths, 0, 3).Draw(t, "prefixes") {
			n := &pb.Notification{Timestamp: 1, Atomic: true, Prefix: prefix, Delete: rapid.SliceOfN(paths, 0, 2).Draw(t, "deletes")}
			below := func(path *pb.Path) []*pb.PathElem {
				return append(append([]*pb.PathElem(nil), prefix.Elem...), path.Elem...)
			}
			for _, path := range n.Delete {
				want = append(want, plainChange{Elems: below(path), Deleted: true})
			}
			for _, path := range rapid.SliceOfN(paths, 0, 2).Draw(t, "updates") {
				value := rapid.String().Draw(t, "value")
				n.Update = append(n.Update, &pb.Update{Path: path, Val: &pb.TypedValue{Value: &pb.TypedValue_JsonIetfVal{JsonIetfVal: []byte(value)}}})
				want = append(want, plainChange{Elems: below(path), JSON: value})
			}
			reply.Notification = append(reply.Notification, n)
		}
		data, _ := proto.Marshal(&reply)
		got, _, err := readInPlace(data)
		if diff := cmp.Diff(want, got, protocmp.Transform()); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}

func encoded(t testing.TB, text string) []byte {
	var response pb.SubscribeResponse
	if err := prototext.Unmarshal([]byte(text), &response); err != nil {
		t.Fatal(err)
	}
	data, _ := proto.Marshal(&response)
	return data
}

const oneUpdate = `update {prefix {elem {name: "a" key {key: "k" value: "v"}}} update {path {elem {name: "b"}} val {json_ietf_val: "1"}} delete {elem {name: "c"}}}`

func TestMessage(t *testing.T) {
	if _, synced, err := readInPlace(encoded(t, "sync_response: true")); err != nil || !synced {
		t.Errorf("sync_response: synced %v, error %v", synced, err)
	}
	var m Message
	if err := m.parse(encoded(t, `update {update {val {string_val: "x"}}}`)); err != nil || len(m.Changes) != 1 || m.Changes[0].JSON != nil {
		t.Errorf("a PROTO value gave %+v, error %v", m, err)
	}
	whole := encoded(t, oneUpdate)
	for cut := 1; cut < len(whole); cut++ {
		if _, _, err := readInPlace(whole[:cut]); err == nil {
			t.Errorf("a message cut at byte %d was taken as whole", cut)
		}
	}
}

func FuzzMessage(f *testing.F) {
	f.Add(encoded(f, oneUpdate))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, _ = readInPlace(data)
		var reply pb.GetResponse
		if (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(data, &reply) != nil {
			return
		}
		want := 0
		for _, n := range reply.Notification {
			want += len(n.Update) + len(n.Delete)
		}
		data, _ = proto.Marshal(&reply)
		if got, _, err := readInPlace(data); err != nil || len(got) != want {
			t.Fatalf("%d changes and error %v, want %d", len(got), err, want)
		}
	})
}

func TestParsePath(t *testing.T) {
	path, err := ParsePath(`/m:native/list[name=Gi1/0/1][note=a\]b\\=[c]/leaf`)
	if err != nil || len(path.Elem) != 3 || path.Elem[0].Name != "m:native" || path.Elem[2].Name != "leaf" ||
		!maps.Equal(path.Elem[1].Key, map[string]string{"name": "Gi1/0/1", "note": `a]b\=[c`}) {
		t.Errorf("got %v, error %v", path, err)
	}
	for _, bad := range []string{"", "/", "a", "/a/", "/a//b", "/a[k]", "/a[k=v", `/a[k=v\]`, "/a[=v]", "/a[k=v]b", "/a[k=1][k=2]"} {
		if path, err := ParsePath(bad); err == nil {
			t.Errorf("%q gave %v", bad, path)
		}
	}
}

func FuzzParsePath(f *testing.F) {
	f.Add(`/m:a/b[k=v\]][l=1/2]/c`)
	f.Fuzz(func(t *testing.T, text string) {
		if path, err := ParsePath(text); err == nil && len(path.Elem) == 0 {
			t.Fatalf("%q names the whole device", text)
		}
	})
}
