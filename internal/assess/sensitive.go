package assess

import (
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// A value that Terraform marks as sensitive is compared as any other, and is neither stored nor shown.
// The stored resource lacks it, and names by a keyed hash the whole attributes, which stay in the process's memory.

const (
	sensitiveHint    = "Terraform marks this as sensitive, so its values are not shown."
	sensitiveRefusal = "it involves a value that Terraform marks as sensitive"
)

// Redact returns a resource in the form that may be stored: without its secrets, and without its sensitive values.
func Redact(p platform.Platform, resource model.Resource) model.Resource {
	resource = p.Redact(resource)
	if len(resource.Sensitive) == 0 {
		return resource
	}
	attributes, _ := jsondoc.Parse(resource.Attributes) // the platform has written them
	concealed := false
	for _, path := range resource.Sensitive {
		for _, value := range sensitiveScalars(nil, attributes.At(path...)) {
			concealed = value.Conceal() || concealed
		}
	}
	if concealed {
		resource.Unmasked = p.Schema().Remember(string(resource.Attributes))
		resource.Attributes = attributes.JSON()
	}
	return resource
}

// sensitiveScalars appends the scalars in a value, less those that are empty or that the platform has masked.
func sensitiveScalars(to []*jsondoc.Value, value *jsondoc.Value) []*jsondoc.Value {
	if _, isSealed := model.ParseSeal(value.String()); value.String() != "" && !isSealed {
		return append(to, value)
	}
	for item := range value.All() {
		to = sensitiveScalars(to, item)
	}
	return to
}

// unmask returns a stored resource with its sensitive values. It reports false if this process has not read them,
// as after a restart while the intent cannot be read.
func unmask(p platform.Platform, resource model.Resource) (model.Resource, bool) {
	if resource.Unmasked == "" {
		return resource, true
	}
	attributes, ok := p.Schema().Recall(resource.Unmasked)
	if ok {
		resource.Attributes = []byte(attributes)
	}
	return resource, ok
}

// sensitiveOf returns what is marked in an unmasked resource, or nil.
func sensitiveOf(resource model.Resource) *model.Sensitive {
	if resource.Unmasked == "" {
		return nil
	}
	attributes, _ := jsondoc.Parse(resource.Attributes) // the platform has written them
	marks := &model.Sensitive{}
	for _, path := range resource.Sensitive {
		values := sensitiveScalars(nil, attributes.At(path...))
		if len(values) > 0 {
			marks.Attributes = append(marks.Attributes, strings.Join(slices.DeleteFunc(slices.Clone(path), isIndex), "."))
		}
		for _, value := range values {
			if !value.Is(jsondoc.Bool) {
				marks.Values = append(marks.Values, strings.Clone(value.Text))
			}
		}
	}
	return marks
}

func isIndex(name string) bool {
	_, err := strconv.Atoi(name)
	return err == nil
}

// Masked reports whether a resource's sensitive values are not at hand. Its findings must then stay as they are.
func (e *Expectation) Masked(owner OwnerName) bool { return e.masked[owner] }

// marksAlong returns what is sensitive to the resources that declare a path, or a part of it, and to owner.
func (e *Expectation) marksAlong(path model.Path, owner *model.Owner) *model.Sensitive {
	var marks *model.Sensitive
	var seen []*model.Owner
	add := func(owner *model.Owner) {
		if owner == nil || owner.Sensitive == nil || slices.Contains(seen, owner) {
			return
		}
		if marks == nil {
			marks = &model.Sensitive{}
		}
		seen, marks.Values = append(seen, owner), append(marks.Values, owner.Sensitive.Values...)
	}
	add(owner)
	claim := e.Claims.Root()
	for _, step := range path {
		claim = claim.Child(step)
		if claim != nil {
			add(claim.Owner())
		}
	}
	return marks
}

// maskKeys returns a path in which the chosen keys are masks, and reports whether there was one.
func maskKeys(path model.Path, chosen func(at int, key string) bool) (masked model.Path, changed bool) {
	masked = slices.Clone(path)
	for at, step := range path {
		keys := step.Keys()
		for i, key := range keys {
			if step.Schema.Shape == model.List && chosen(at, key) {
				keys[i], changed = step.Schema.Mask(key), true
				masked[at] = step.Schema.Step(keys...)
			}
		}
	}
	return masked, changed
}

// MaskSensitive returns a tree with a mask in each leaf whose declared value is sensitive.
func (e *Expectation) MaskSensitive(tree model.Node) model.Node {
	for _, claim := range e.sensitive {
		for _, path := range []model.Path{claim.Path(), claim.Twin()} {
			if leaf := tree.At(path); len(path) > 0 && leaf.Exists() && leaf.Schema.Shape == model.Leaf {
				tree = tree.With(path.Parent(), leaf.Schema.Leaf(leaf.Schema.MaskValue(leaf.Value())))
			}
		}
	}
	return tree
}

// coverForeignMasks lists as gaps the declared leaves that a snapshot has masked under another key, since any value passes there.
// They need not be marked themselves: a snapshot also masks a leaf that only repeats a sensitive value.
func (e *Expectation) coverForeignMasks(claim *model.Claim, node model.Node) {
	if claim.Demand() == model.Valued && !node.Schema.Secret && node.Schema.IsForeignMask(node.Value()) {
		e.Coverage.Gaps = append(e.Coverage.Gaps, &pb.Gap{
			Resource: claim.Owner().Address, Attribute: claim.Attribute(), Reason: reasonMasked,
			Detail: "the snapshot masks this sensitive value under another key; give diff the --config that it was taken with",
		})
	}
	for _, child := range claim.Children() {
		if below := node.Child(child.Step()); below.Exists() {
			e.coverForeignMasks(child, below)
		}
	}
}

// showPath formats a path for people, with a mask for each key that is sensitive.
func (e *Expectation) showPath(path model.Path) string {
	if marks := e.marksAlong(path, nil); marks != nil {
		path, _ = maskKeys(path, func(_ int, key string) bool { return marks.FoundIn(key) })
	}
	return printable(e.Target.Platform.Format(path))
}

// hideSensitive takes out of a described finding all that would give a sensitive value away.
func (e *Expectation) hideSensitive(f model.Finding, finding *pb.Finding) {
	marks := e.marksAlong(f.Path, f.Owner)
	if marks == nil {
		return
	}
	isMarked := f.Owner != nil && f.Owner.Sensitive.Covers(f.Attribute) || marks.FoundIn(f.Expected) || marks.FoundIn(f.Actual)
	path, isNamed := maskKeys(f.Path, func(at int, key string) bool {
		isMarkedEntry := isMarked && at == len(f.Path)-1
		return isMarkedEntry || marks.FoundIn(key)
	})
	if isMarked {
		finding.Expected, finding.Actual = "", ""
	}
	if isNamed {
		finding.Path = printable(e.Target.Platform.Format(path))
	}
	for name, value := range finding.Context {
		if isNamed || marks.FoundIn(value) { // the context repeats the keys
			finding.Context[name] = model.Hidden
		}
	}
	fix := finding.Fix
	inEdit := func(edit *pb.Edit) bool { return marks.FoundIn(edit.Path) || marks.FoundIn(edit.Body) }
	isAround := holdsSensitive(f.Claim) || slices.ContainsFunc(fix.GetEdits(), inEdit) ||
		slices.ContainsFunc(slices.Concat(finding.Content, finding.Cli, fix.GetCli(), []string{finding.Hint}), marks.FoundIn)
	if !isMarked && !isNamed && !isAround {
		return
	}
	finding.Content, finding.Cli, finding.Hint = nil, nil, sensitiveHint
	if fix != nil {
		fix.Edits, fix.Cli, fix.Refusal = nil, nil, sensitiveRefusal
	}
	if finding.Origin == "" && (isMarked || isNamed) {
		finding.Origin = string(model.FromSecret)
	}
}

func holdsSensitive(top *model.Claim) bool {
	if top == nil {
		return false
	}
	for claim := range top.All() {
		if claim.IsSensitive() {
			return true
		}
	}
	return false
}

// showParty returns the value that one side of a conflict declares.
func showParty(party model.Party) string {
	if marks := party.Owner.Sensitive; marks.Covers(party.Attribute) || marks.FoundIn(party.Value) {
		return model.Hidden
	}
	value, _ := clip(party.Value)
	return value
}
