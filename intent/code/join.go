package code

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// Additions is what [Join] adds to a state. Each part may be left out.
type Additions struct {
	Directory *Directory
	// Plan must be one that the state does not outdate.
	Plan *intent.Document

	// Providers names the providers whose blocks count, as when the state was parsed. An empty list means all.
	Providers []string
	// CompareIgnored compares also what the code has under ignore_changes.
	CompareIgnored bool
	// SkipValues takes only places and ignore_changes from the directory, as when its code is still under review.
	SkipValues bool
}

// Join returns a state with what its code and its plan declare. Where they differ from the state, Resources has their version
// and Before the state's. A document that is itself a plan gains only places and ignore_changes. No argument is changed.
func Join(state *intent.Document, with Additions) *intent.Document {
	if state.Kind != intent.KindState && state.Kind != intent.KindPlan {
		return state
	}
	joined := *state
	joined.Base = state
	j := &joining{Additions: with, document: &joined}
	joined.Warnings, joined.Before, joined.DataSources = slices.Clone(state.Warnings), slices.Clone(state.Before), nil
	for i := range state.Resources {
		j.instances = append(j.instances, &instance{Resource: state.Resources[i], stored: &state.Resources[i]})
	}

	digest := sha256.New()
	fmt.Fprintln(digest, state.Digest)
	if with.Plan != nil && state.Kind == intent.KindState {
		fmt.Fprintln(digest, with.Plan.Digest)
		j.addPlan(with.Plan)
	}
	if with.Directory != nil {
		fmt.Fprintln(digest, with.Directory.Digest)
		j.SkipValues = with.SkipValues || state.Kind == intent.KindPlan
		j.addCode(state)
	}
	joined.Digest = hex.EncodeToString(digest.Sum(nil))

	joined.Resources = make([]model.Resource, 0, len(j.instances))
	for _, in := range j.instances {
		if !in.deleted {
			joined.Resources = append(joined.Resources, in.Resource)
		}
		if in.changed || in.deleted {
			before := *in.stored
			before.Address, before.Ignores = in.Address, in.Ignores
			joined.Before = append(joined.Before, before)
		}
	}
	return &joined
}

// joining holds the state of joining one document with its code.
type joining struct {
	Additions
	document  *intent.Document
	instances []*instance

	places   map[*block]*intent.Place
	literals map[literalsKey]*jsondoc.Value
	resolver *resolver
}

// literalsKey names a block in one call of its module. Its literals are the same for all instances there.
type literalsKey struct {
	call  *call
	block *block
}

// An instance is a resource instance as it is wanted so far.
type instance struct {
	model.Resource
	stored           *model.Resource // nil if the state lacks it
	changed, deleted bool
}

func (in *instance) values() *jsondoc.Value { return parse(in.Attributes) }

// change gives the instance other values than the state has.
func (in *instance) change(values *jsondoc.Value, attributes []string) {
	in.Attributes = values.JSON()
	in.Sensitive = spreadMarks(in.Sensitive, values, attributes)
	in.changed = in.stored != nil
}

func (j *joining) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(j.document.Warnings, warning) {
		j.document.Warnings = append(j.document.Warnings, warning)
	}
}

func (j *joining) addCode(state *intent.Document) {
	j.document.Warnings = append(j.document.Warnings, j.Directory.Warnings...)
	j.document.Places = intent.Places{}
	j.places, j.literals, j.resolver = map[*block]*intent.Place{}, map[literalsKey]*jsondoc.Value{}, new(resolver)

	existing := map[string]*model.Resource{} // by the address that the code gives each instance
	for _, in := range j.instances {
		address := j.Directory.afterMoves(in.Address)
		existing[address] = &in.Resource
		calls, own := intent.SplitAddress(address)
		if s := j.Directory.scope(calls); s != nil && s.resources[own.Name] != nil {
			j.addBlock(in, s, s.resources[own.Name], own.Key)
		}
	}
	switch {
	case len(j.document.Places) == 0 && len(j.instances) > 0:
		j.warn("the directory has a block for none of the resources, so it is not used; is it the code of this state?")
	case !j.SkipValues:
		maps.Copy(existing, byAddress(state.DataSources))
		j.addUncreated(existing)
	}
}

// scope returns that of a module instance, or nil if the module's code was not read.
func (d *Directory) scope(calls []intent.Step) *scope {
	s := &scope{call: d.root}
	for _, step := range calls {
		s = s.enter(step)
		if s == nil {
			return nil
		}
	}
	return s
}

// maxMoves ends a circle of moved blocks, which Terraform refuses.
const maxMoves = 32

// afterMoves returns the address that an instance will have once the code's moved blocks are applied.
func (d *Directory) afterMoves(address string) string {
	for range maxMoves {
		moved := d.moveOnce(address)
		if moved == address {
			break
		}
		address = moved
	}
	return address
}

func (d *Directory) moveOnce(address string) string {
	calls, _ := intent.SplitAddress(address)
	for depth, c := 0, d.root; c != nil; depth++ {
		for _, m := range c.moves {
			prefix := intent.ModulePrefix(calls[:depth])
			rest, ok := strings.CutPrefix(address, prefix+m.from)
			// A move from a whole block takes its keys along. A move to one instance is from one without a key.
			keepsKey := strings.HasPrefix(rest, "[") && !strings.HasSuffix(m.to, "]")
			if ok && m.from != "" && m.to != "" && (rest == "" || rest[0] == '.' || keepsKey) {
				return prefix + m.to + rest
			}
		}
		if depth == len(calls) {
			break
		}
		c = c.children[calls[depth].Name]
	}
	return address
}

// addBlock gives an instance its block's place, ignore_changes and literals.
func (j *joining) addBlock(in *instance, s *scope, b *block, key string) {
	j.place(in, s, b)
	if j.SkipValues || in.deleted || b.repeats() != (key != "") {
		return
	}
	at := literalsKey{s.call, b}
	if j.literals[at] == nil {
		literals := j.resolver.resourceAttributes(s, b)
		literals.Items = slices.DeleteFunc(literals.Items, func(member jsondoc.Value) bool {
			// Another device is another instance, which the state does not have yet.
			return !member.IsSet() || member.Name == "device" || in.Ignores.Contains(member.Name)
		})
		j.literals[at] = &literals
	}
	if len(j.literals[at].Items) == 0 {
		return
	}

	values := in.values()
	var changed []string
	for written := range j.literals[at].All() {
		stored := values.Get(written.Name)
		merged, differs := merge(written, stored)
		if stored == nil || !differs {
			continue
		}
		if hasUnknown(&merged) && !hasUnknown(stored) {
			j.warn("%s: the state differs from what the code writes for %s, as when a refresh has hidden drift; "+
				"the code computes part of it, so give a plan to compare that part", j.places[b].Of(written.Name), written.Name)
		}
		values.Set(written.Name, merged)
		changed = append(changed, written.Name)
	}
	if len(changed) > 0 {
		in.change(values, changed)
	}
}

func (j *joining) place(in *instance, s *scope, b *block) {
	if j.places[b] == nil {
		place := &intent.Place{Block: b.position, Attributes: map[string]string{}, Installed: s.installed}
		for name, attribute := range b.attributes {
			place.Attributes[name] = position(attribute.NameRange)
		}
		for name, nested := range b.blocks {
			place.Attributes[name] = nested[0].position
		}
		for _, dynamic := range b.blocks["dynamic"] {
			place.Attributes[dynamic.kind] = dynamic.position
		}
		if ignore := b.lifecycle().expression("ignore_changes"); ignore != nil {
			place.IgnoreChanges = position(ignore.Range())
		}
		j.places[b] = place
	}
	j.document.Places.Set(in.Address, j.places[b])
	if !j.CompareIgnored {
		in.Ignores = b.ignored()
	}
}

// addUncreated adds the blocks that are sure to have an instance, and of which the state has none.
func (j *joining) addUncreated(existing map[string]*model.Resource) {
	// The instances of a module with count or for_each are known only as far as the state has something in them.
	moduleKeys := map[string]map[string]bool{}
	created := map[string]bool{}
	for address := range existing {
		calls, own := intent.SplitAddress(address)
		created[intent.ModulePrefix(calls)+own.Name] = true
		for depth, step := range calls {
			name := intent.ModulePrefix(calls[:depth]) + step.Name
			if moduleKeys[name] == nil {
				moduleKeys[name] = map[string]bool{}
			}
			moduleKeys[name][step.Key] = true
		}
	}

	var visit func(s *scope)
	visit = func(s *scope) {
		prefix := intent.ModulePrefix(s.calls)
		for _, name := range slices.Sorted(maps.Keys(s.resources)) {
			b := s.resources[name]
			provider, _, _ := strings.Cut(b.kind, "_")
			if !created[prefix+name] && b.isSingle() && (len(j.Providers) == 0 || slices.Contains(j.Providers, provider)) {
				in := &instance{Resource: model.Resource{Address: prefix + name, Type: b.kind, Provider: provider, Uncreated: true}}
				j.describeUncreated(in, s, b, existing)
				j.instances = append(j.instances, in)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(s.children)) {
			keys := []string{""}
			if called := s.children[name].block; !called.isSingle() {
				keys = slices.Sorted(maps.Keys(moduleKeys[prefix+name]))
				keys = slices.DeleteFunc(keys, func(key string) bool { return called.repeats() != (key != "") })
			}
			for _, key := range keys {
				visit(s.enter(intent.Step{Name: name, Key: key}))
			}
		}
	}
	visit(&scope{call: j.Directory.root})
}

func (j *joining) describeUncreated(in *instance, s *scope, b *block, existing map[string]*model.Resource) {
	j.place(in, s, b)
	r := &resolver{instances: existing, cost: j.resolver.cost}
	values := r.resourceAttributes(s, b)
	j.resolver.cost = r.cost
	in.Attributes, in.Release = values.JSON(), j.Directory.releases[in.Provider]
	in.Device = values.Get("device").String()

	var aliasKnown bool
	in.Alias, in.InstanceKey, aliasKnown = s.providerOf(in.Provider, b)
	if values.Get("device").Is(jsondoc.Unknown) || !aliasKnown && in.Device == "" {
		in.Device = intent.UnknownDevice
	}
	for name, attribute := range b.attributes {
		referent, ok := strings.CutSuffix(addressOf(attribute.Expr), ".id")
		if ok && values.Get(name).Is(jsondoc.Unknown) {
			if in.References == nil {
				in.References = map[string]model.Reference{}
			}
			in.References[name] = model.Reference{Address: intent.ModulePrefix(s.calls) + referent, Exact: true}
		}
	}
}

// providerOf follows a block's provider through the module calls, to the alias and the instance key of the block that configures it.
func (s *scope) providerOf(provider string, b *block) (alias, key string, known bool) {
	name := provider
	if chosen := b.expression("provider"); chosen != nil {
		name = addressOf(chosen)
	}
	for ; name != "" && s.caller != nil && s.providers[name] == nil; s = s.caller {
		name = cmp.Or(s.passedProvider(name), name)
	}
	_, step := intent.SplitAddress(name)
	_, alias, _ = strings.Cut(step.Name, ".")
	return alias, step.KeyText(), name != "" && name != model.Unknown
}
