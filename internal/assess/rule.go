package assess

import (
	"errors"
	"slices"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// Rule is a rule of an intent file after a platform has read it, which leaves no secret in it.
type Rule struct {
	Name  string     `json:"name"`
	Mode  model.Mode `json:"mode"`
	Path  string     `json:"path"`            // exact
	Nodes []RuleNode `json:"nodes,omitempty"` // those with nothing below them, in order
	Bare  bool       `json:"bare,omitempty"`  // it has no value

	// OnlyEntries says that a rule about a whole list is exact in which entries there are, and not in what they hold.
	OnlyEntries bool `json:"only_entries,omitempty"`

	Severity string   `json:"severity,omitempty"`
	Pattern  string   `json:"pattern,omitempty"`
	Globs    *Globs   `json:"globs,omitempty"` // nil for a rule about one node
	CLI      *Snippet `json:"cli,omitempty"`   // in place of Path
}

// RuleNode is one end of a rule's subtree.
type RuleNode struct {
	Path  string `json:"path"`
	Value string `json:"value,omitempty"`
}

// declare adds the rule's claims, and lists what it leaves out. live is absent where no device was read.
func (r Rule) declare(claims *model.Claims, owner *model.Owner, p platform.Platform, live model.Node) platform.Coverage {
	var gaps platform.Coverage
	path, err := p.Schema().ParseExact(r.Path)
	switch {
	case err != nil:
	case r.CLI != nil:
		gaps, err = r.declareSnippet(claims, owner, p, live)
	case cannotJudge(p, path, live) != "":
		err = errors.New(cannotJudge(p, path, live))
	case r.Globs != nil:
		gaps, err = r.declareMany(claims, owner, p, live)
	default:
		err = r.declareOne(claims, owner, p, live)
	}
	if err != nil {
		return platform.Coverage{{Reason: platform.Unsupported, Detail: err.Error()}}
	}
	return append(gaps, r.gaps(p.Schema())...)
}

func cannotJudge(p platform.Platform, path model.Path, live model.Node) string {
	if cli, ok := p.(platform.CLI); ok {
		return cli.CannotJudge(path, live)
	}
	return ""
}

func (r Rule) declareOne(claims *model.Claims, owner *model.Owner, p platform.Platform, live model.Node) error {
	root := p.Schema()
	path, err := root.ParseExact(r.Path)
	if err != nil {
		return err
	}
	if r.Pattern != "" {
		return r.declarePattern(claims, owner, path, live)
	}
	tree := root.Step().Empty()
	for _, end := range r.Nodes {
		at, err := root.ParseExact(end.Path)
		if err != nil {
			return err
		}
		if len(at) == 0 {
			continue
		}
		node := at.Last().Empty()
		if node.Schema.Shape == model.Leaf {
			node = node.Schema.Leaf(end.Value)
		}
		tree = tree.With(at.Parent(), node)
	}

	parent := walkPaired(claims.For(owner), path.Parent(), p)
	if !isWholeList(path) {
		top := parent.Child(path.Last()).Own()
		r.declareNode(top, tree.At(path))
		r.requireEntryAround(top)
		if twin := twinOf(p, path); twin != nil && r.Mode == model.Absent {
			claims.For(owner).Walk(twin).Own().Remove()
		}
		return nil
	}
	// The rule is about all entries of a list. Those it holds came as siblings.
	list := path.Last().Schema
	if r.Mode != model.Merge {
		parent.Whole(list, r.mayBeStale(p, path))
	}
	if r.OnlyEntries {
		r.Mode = model.Merge
	}
	var order []model.Step
	for _, entry := range tree.At(path.Parent()).Sorted() {
		r.declareNode(parent.Child(entry.Step).Own(), entry)
		order = append(order, entry.Step)
	}
	if list.Ordered {
		parent.InOrder(order)
	}
	return nil
}

// mayBeStale exempts a device's factory entries from a rule that is only about the entries of a list.
func (r Rule) mayBeStale(p platform.Platform, list model.Path) func(entry model.Node) bool {
	policy, ok := p.(model.BaselinePolicy)
	if !ok || !r.OnlyEntries {
		return nil
	}
	return func(entry model.Node) bool {
		maker := policy.MakerOf(list.Parent().Append(entry.Step), entry)
		return maker == model.Operator || maker == model.Shared
	}
}

func (r Rule) declareNode(cursor model.Cursor, node model.Node) {
	if r.Mode == model.Absent {
		cursor.Remove()
		return
	}
	if r.Mode == model.Exact {
		cursor.Exactly()
	}
	if node.Exists() {
		cursor.Declare(node)
	} else if shape := cursor.Schema().Shape; r.Bare || shape != model.Container && shape != model.Leaf {
		cursor.Require()
	}
}

// twinOf returns the other node under which a device may show the same setting, or nil.
func twinOf(p platform.Platform, path model.Path) model.Path {
	pairer, ok := p.(model.Pairer)
	if !ok {
		return nil
	}
	trial := model.NewClaims(p.Schema(), p).For(&model.Owner{}).Walk(path).Require()
	pairer.Pair(trial)
	return trial.Claim().Twin()
}

// requireEntryAround keeps a rule that wants only defaults from passing where the entry that it is about does not exist.
func (r Rule) requireEntryAround(top model.Cursor) {
	hasDefaults := false
	for claim := range top.Claim().All() {
		if !claim.MayBeAbsent() {
			return
		}
		hasDefaults = hasDefaults || claim.Demand() == model.Valued
	}
	for at := top; hasDefaults && at.Claim().Parent() != nil; at = at.Up() {
		if at.Schema().Shape == model.List {
			at.Require()
			return
		}
	}
}

// gaps lists the secrets that a rule gives and that cannot be compared.
func (r Rule) gaps(root *model.Schema) (gaps platform.Coverage) {
	for _, end := range r.Nodes {
		path, _ := root.ParseExact(end.Path) // declare reports a path that cannot be read
		leaf := path.Last().Schema
		if leaf.IsSecretLeaf() && !leaf.Verifies(end.Value) || leaf != nil && !leaf.Secret && platform.Hides(end.Value) {
			gaps = append(gaps, platform.Gap{Attribute: leaf.Name, Reason: platform.WriteOnly})
		}
	}
	return slices.Compact(gaps)
}
