package ndo

import (
	"slices"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// Redact keeps only the values that are compared. The provider marks few secrets as sensitive,
// so an attribute or a type that the table lacks is taken for one.
func (*Platform) Redact(resource model.Resource) model.Resource {
	attributes, err := jsondoc.Parse(resource.Attributes)
	if err != nil || !attributes.Is(jsondoc.Object) {
		resource.Attributes = []byte("null")
		return resource
	}
	if r := table().resources[resource.Type]; r == nil {
		attributes.Conceal()
	} else {
		r.eachUncompared(attributes, "", func(_ string, v *jsondoc.Value, _ platform.Reason) { v.Conceal() })
	}
	hideURLPasswords(attributes)
	resource.Attributes = attributes.JSON()
	return resource
}

func hideURLPasswords(v *jsondoc.Value) {
	v.Text = platform.WithoutURLPasswords(v.Text)
	for item := range v.All() {
		hideURLPasswords(item)
	}
}

// eachUncompared visits the attributes that are set and that the table does not use.
// The reason is empty for those that have no counterpart on NDO.
func (r *resourceType) eachUncompared(v *jsondoc.Value, prefix string, visit func(name string, v *jsondoc.Value, reason platform.Reason)) {
	for item := range v.All() {
		name := prefix + item.Name
		switch {
		case v.Is(jsondoc.Array):
			r.eachUncompared(item, prefix, visit)
		case isEmpty(item):
		case slices.Contains(r.WriteOnly, item.Name):
			visit(name, item, platform.WriteOnly)
		case r.names[item.Name]:
			r.eachUncompared(item, name+".", visit)
		case item.Name == "id" || item.Name == "uuid" || slices.Contains(r.NotCompared, item.Name):
			visit(name, item, "")
		default:
			visit(name, item, platform.Unsupported)
		}
	}
}
