package assess

import (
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
}

// RuleNode is one end of a rule's subtree.
type RuleNode struct {
	Path  string `json:"path"`
	Value string `json:"value,omitempty"`
}

func (r Rule) declare(claims *model.Claims, owner *model.Owner, p platform.Platform) error {
	root := p.Schema()
	path, err := root.ParseExact(r.Path)
	if err != nil {
		return err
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

	parent := claims.For(owner).Walk(path.Parent())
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
		parent.Whole(list, nil)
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
