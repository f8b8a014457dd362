package compare_test

import (
	"fmt"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/model"
)

// device is a platform with two settings, and nothing that it makes itself.
type device struct{}

func (device) Child(_ *model.Schema, name string) (model.Definition, bool) {
	shape, ok := map[string]model.Shape{"hostname": model.Leaf, "ntp": model.LeafList}[name]
	return model.Definition{Name: name, Shape: shape}, ok
}

func (device) Foreign(model.Path, model.Node) bool    { return false }
func (device) Reportable(model.Path, model.Node) bool { return true }

func Example() {
	root := model.NewSchema(device{}, model.NewMaskKey())
	hostname, ntp := root.Child("hostname"), root.Child("ntp")

	// What a resource declares.
	claims := model.NewClaims(root, device{})
	system := claims.For(&model.Owner{Address: "device_system.main"}).Own()
	system.Child(hostname.Step()).Want("r1")
	system.Child(ntp.Step("192.0.2.1")).Require()
	system.Whole(ntp, nil)

	// What a decoder read.
	var builder model.Builder
	builder.Start(root.Step())
	builder.Leaf(hostname, []byte("r2"))
	builder.Leaf(ntp, []byte("192.0.2.1"))
	builder.Leaf(ntp, []byte("192.0.2.9"))
	tree := builder.Finish()

	for _, f := range compare.All(claims, tree, compare.Options{}) {
		fmt.Printf("%s %s: want %q, have %q\n", f.Kind, f.Path, f.Expected, f.Actual)
	}
	repaired := tree.With(nil, hostname.Leaf("r1"))
	for _, f := range compare.Since(claims, tree, repaired).Gone {
		fmt.Println("gone:", f.Path)
	}
	// Output:
	// changed /hostname: want "r1", have "r2"
	// stale /ntp: want "", have "192.0.2.9"
	// gone: /hostname
}
