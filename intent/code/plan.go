package code

import (
	"cmp"
	"slices"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// Outdates returns the address of an instance which shows that a plan was made from another version of the state, or "".
// A plan names no serial and a state no time, so they are compared by content. A state that has only taken in
// what the plan's own refresh found does not outdate it.
func Outdates(state, plan *intent.Document) string {
	stored := byAddress(state.Resources)
	var differing []string
	for address, planned := range plan.Planned {
		instance := cmp.Or(stored[planned.Previous], stored[address])
		if instance != nil {
			delete(stored, instance.Address)
		}
		if !holds(instance, planned.Saved) && !holds(instance, planned.Refreshed) {
			differing = append(differing, address)
		}
	}
	for _, address := range plan.Uncovered {
		delete(stored, address)
	}
	for address := range stored {
		differing = append(differing, address)
	}
	if len(differing) == 0 {
		return ""
	}
	return slices.Min(differing)
}

func holds(instance *model.Resource, attributes []byte) bool {
	if instance == nil || attributes == nil {
		return instance == nil && attributes == nil
	}
	return string(instance.Attributes) == string(attributes) || same(parse(instance.Attributes), parse(attributes))
}

// parse reads attributes that package intent has checked.
func parse(attributes []byte) *jsondoc.Value {
	value, err := jsondoc.Parse(attributes)
	if err != nil {
		return &jsondoc.Value{Kind: jsondoc.Object}
	}
	return value
}

func byAddress(resources []model.Resource) map[string]*model.Resource {
	index := make(map[string]*model.Resource, len(resources))
	for i := range resources {
		index[resources[i].Address] = &resources[i]
	}
	return index
}

// addPlan lays what a plan wants over the state's instances, and adds the instances that only the plan has.
func (j *joining) addPlan(plan *intent.Document) {
	stored := map[string]*instance{}
	for _, in := range j.instances {
		stored[in.Address] = in
	}
	find := func(address string) *instance { return cmp.Or(stored[plan.Planned[address].Previous], stored[address]) }
	wanted := byAddress(plan.Resources)
	for _, before := range plan.Before {
		if in := find(before.Address); in != nil && wanted[before.Address] == nil {
			in.deleted = true
		}
	}
	for _, after := range plan.Resources {
		in := find(after.Address)
		if in == nil {
			after.Uncreated = true
			j.instances = append(j.instances, &instance{Resource: after})
			continue
		}
		in.Address = after.Address
		in.takePlanned(after, plan.Planned[after.Address])
	}
}

// takePlanned takes the attributes that the plan declares. Any other attribute of a plan holds what its refresh
// found on the device, which must not hide drift.
func (in *instance) takePlanned(after model.Resource, planned *intent.Planned) {
	if string(after.Attributes) == string(in.Attributes) {
		return
	}
	wanted, refreshed, values := parse(after.Attributes), parse(planned.Refreshed), in.values()
	// An instance that is replaced or created anew gets another id, so nothing that the state knows of it carries over.
	isNew := wanted.Get("id").Is(jsondoc.Unknown) && planned.Refreshed != nil
	var changed []string
	for member := range wanted.All() {
		isWritten := planned.Written == nil || slices.Contains(planned.Written, member.Name)
		isChanged := planned.Refreshed != nil && !same(member, refreshed.Get(member.Name))
		if same(member, values.Get(member.Name)) || !isNew && (member.Is(jsondoc.Unknown) || !isWritten && !isChanged) {
			continue
		}
		values.Set(member.Name, *member)
		changed = append(changed, member.Name)
	}
	if len(changed) == 0 {
		return
	}
	in.Sensitive = slices.Concat(in.Sensitive, after.Sensitive)
	in.change(values, changed)
	if isNew {
		in.Device, in.References = after.Device, after.References
	}
}

// Changes reports whether a plan gives an instance's attribute another value than its refresh found.
func Changes(plan *intent.Document, address, attribute string) bool {
	at := slices.IndexFunc(plan.Resources, func(resource model.Resource) bool { return resource.Address == address })
	if at < 0 || plan.Planned[address] == nil {
		return plan.Planned[address] != nil && plan.Planned[address].Writes
	}
	return !same(parse(plan.Resources[at].Attributes).Get(attribute), parse(plan.Planned[address].Refreshed).Get(attribute))
}
