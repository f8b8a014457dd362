package model

import (
	"cmp"
	"iter"
	"slices"
	"unique"
)

// Owner is the resource or rule that makes a claim.
type Owner struct {
	Intent   string // the name of the intent that holds it
	Document string // which of that intent's documents
	Address  string
	Type     string
	Release  string // of the provider, where releases map attributes differently
	Tainted  bool

	// Unapplied is set if the code or a plan wants the resource otherwise than the state has it, so that an apply writes it.
	Unapplied bool
	// Ignores holds the attributes whose nodes are tolerated, whatever is declared of them. It may be nil.
	Ignores *Attributes

	// Sensitive is what Terraform marks in the resource, which is compared and never shown.
	Sensitive *Sensitive
}

// Demand is what a claim asks of its node.
type Demand uint8

// The demands.
const (
	Passing   Demand = iota // nothing: the claim only leads to others
	Tolerated               // nothing, and all below it counts as declared
	Withheld                // as Tolerated, for a declared value that is secret or unknown
	Required                // the node exists
	Valued                  // the leaf has the claim's value
	Forbidden               // the flag is off
	Removed                 // the node is gone, or for a claim with a value, that value is
	Disputed                // nothing, since its owners disagree
)

// Positive reports whether the demand puts a node on the device.
func (d Demand) Positive() bool { return d == Required || d == Valued }

// Negative reports whether the demand keeps a node off the device.
func (d Demand) Negative() bool { return d == Forbidden || d == Removed }

// Policy is a platform's knowledge of the nodes that no intent declares. The path leads to the node itself.
// An answer may depend only on that path and on what lies below the node.
type Policy interface {
	// Foreign reports whether the device or another system made the node. It is then never stale or unmanaged.
	Foreign(path Path, node Node) bool
	// Reportable reports whether the node may be called unmanaged. If not, those below it still may.
	Reportable(path Path, node Node) bool
}

// Pairer is the Policy of a platform on which one setting can have several nodes.
type Pairer interface {
	// Pair calls Twin or Echo for the others. Cursor.Declare calls it for each node, once that has its demand.
	Pair(c Cursor)
}

// Claims is all that the intents of one target declare, merged into one trie.
type Claims struct {
	root      *Claim        // nil from Pack until it is asked for
	packed    *packedClaims // nil unless they have been packed, and not changed since
	policy    Policy
	conflicts []Conflict
}

// Conflict is a node on which two owners disagree. It is not compared.
type Conflict struct {
	Path    Path
	Parties [2]Party
}

// Party is one side of a Conflict. A flag's Value is "true" or "false".
type Party struct {
	Owner     *Owner
	Attribute string
	Value     string
}

// NewClaims returns claims that declare nothing.
func NewClaims(root *Schema, policy Policy) *Claims {
	return &Claims{root: &Claim{schema: root}, policy: policy}
}

// Root returns the claim on the root of the tree.
func (c *Claims) Root() *Claim {
	if c.root == nil {
		c.root = c.packed.unpack(0, nil)
	}
	return c.root
}

// Policy returns the policy of the platform that the claims were made for.
func (c *Claims) Policy() Policy { return c.policy }

// Conflicts returns the disagreements, in the order in which they were declared.
func (c *Claims) Conflicts() []Conflict { return c.conflicts }

// Claim is what is declared of one node.
type Claim struct {
	schema    *Schema
	id        string
	text      string // an entry's keys as spelt, or a leaf's value
	parent    *Claim
	children  []*Claim // sorted by schema index and id
	owner     *Owner
	attribute unique.Handle[string]
	rare      *rareClaim
	claimFlags

	// A claim that has been unpacked has a number in packed. Its children and extras are nil until they are reached.
	hasAllChildren, hasExtras bool
	number                    uint32
	packed                    *packedClaims
}

type claimFlags struct {
	demand   Demand
	top      bool // its owner's root
	optional bool
	exact    bool
	kept     bool
	echo     bool // tolerated only while it has no owner
}

// rareClaim holds what few claims have, so that the rest stay small.
type rareClaim struct {
	coOwners    []*Owner
	collections []*Collection
	twin        *Claim
	dependents  []*Claim
	matcher
}

// matcher holds a claim's own ways to compare. Either may be nil.
type matcher struct {
	equal   func(want, got string) bool
	respell func(claim *Claim, live Node) Node
}

// Collection is a list or leaf-list that an owner declares as a whole, or in an order.
type Collection struct {
	Schema    *Schema
	Owner     *Owner
	Attribute string
	Whole     bool                  // entries that nobody declares are stale
	Selects   func(entry Node) bool // if not nil, narrows Whole to some entries
	Order     []Step
	Unnamed   int // if not 0, there are this many entries beside the declared ones, and their keys are not known

	// WithForeign extends Whole to the entries that Policy.Foreign would spare.
	WithForeign bool

	withheld bool // which entries are declared is unknown, so none is stale, unmanaged or withdrawn
}

// Step names the claim's node below its parent's.
func (c *Claim) Step() Step {
	if c.schema.Shape == Leaf {
		return Step{Schema: c.schema}
	}
	return Step{Schema: c.schema, key: c.text, id: c.id}
}

// Path leads to the claim's node.
func (c *Claim) Path() Path {
	depth := 0
	for above := c.parent; above != nil; above = above.parent {
		depth++
	}
	if depth == 0 {
		return nil
	}
	path := make(Path, depth)
	for at := depth - 1; at >= 0; at, c = at-1, c.parent {
		path[at] = c.Step()
	}
	return path
}

// Parent returns nil for the root.
func (c *Claim) Parent() *Claim { return c.parent }

// Children returns the claims directly below. The caller must not change the slice.
func (c *Claim) Children() []*Claim {
	if c.packed != nil && !c.hasAllChildren {
		c.unpackChildren()
	}
	return c.children
}

// Child returns the claim at step, or nil. A nil claim has no children.
func (c *Claim) Child(step Step) *Claim {
	if c == nil {
		return nil
	}
	if at, ok := c.search(step); ok {
		return c.childAt(at)
	}
	return nil
}

// At returns the claim at path below c, or nil.
func (c *Claim) At(path Path) *Claim {
	for _, step := range path {
		c = c.Child(step)
	}
	return c
}

func (c *Claim) search(step Step) (int, bool) {
	if c.packed != nil && !c.hasAllChildren {
		return c.packed.search(int(c.number), step)
	}
	return slices.BinarySearchFunc(c.children, step, func(child *Claim, step Step) int {
		return compareToStep(child.schema, child.id, step)
	})
}

func compareToStep(schema *Schema, id string, step Step) int {
	if schema != step.Schema {
		return cmp.Or(cmp.Compare(schema.index, step.Schema.index), 1)
	}
	return cmp.Compare(id, step.id)
}

// All yields c and every claim below it, parents first.
func (c *Claim) All() iter.Seq[*Claim] {
	return func(yield func(*Claim) bool) { c.walk(yield) }
}

func (c *Claim) walk(yield func(*Claim) bool) bool {
	return yield(c) && !slices.ContainsFunc(c.Children(), func(child *Claim) bool { return !child.walk(yield) })
}

// Demand returns what the claim asks.
func (c *Claim) Demand() Demand { return c.demand }

// Owner returns who makes the demand, or owns the node. It is nil for a node that is only passed through.
func (c *Claim) Owner() *Owner { return c.owner }

// OwnedBy reports whether owner is among those who own the node.
func (c *Claim) OwnedBy(owner *Owner) bool {
	return c.owner == owner || slices.Contains(c.extras().coOwners, owner)
}

// IsTop reports whether the node is the root of a resource.
func (c *Claim) IsTop() bool { return c.top }

// IsSecret reports whether the claim wants a secret leaf to be there.
func (c *Claim) IsSecret() bool { return c != nil && c.schema.IsSecretLeaf() && c.demand.Positive() }

// IsExact reports whether everything undeclared below the node is stale.
func (c *Claim) IsExact() bool { return c.exact }

// Attribute returns the name of the attribute that makes the claim, or "".
func (c *Claim) Attribute() string {
	if c.attribute == (unique.Handle[string]{}) {
		return ""
	}
	return c.attribute.Value()
}

// Value returns the declared value of a leaf or a leaf-list entry, else "".
func (c *Claim) Value() string {
	return Node{Step: c.Step(), body: c.text}.Value()
}

// Accepts reports whether a live value is the declared one. A secret must be known to be.
func (c *Claim) Accepts(value string) bool {
	if c.schema.IsSecretLeaf() && c.extras().equal == nil {
		want, _ := ParseSeal(c.text)
		got, _ := ParseSeal(value)
		return want.Mask == got.Mask
	}
	if equal := c.extras().equal; equal != nil {
		return c.text == value || equal(c.text, value)
	}
	return c.schema.Equal(c.text, value)
}

// MayBeAbsent reports whether the claim holds although its node is absent.
func (c *Claim) MayBeAbsent() bool {
	return !c.demand.Positive() || c.optional || c.demand == Valued && c.schema.IsDefault(c.text)
}

// Collections returns the lists directly below that are declared whole or in order.
func (c *Claim) Collections() []*Collection { return c.extras().collections }

// Withholds reports whether it is unknown which entries of a list directly below are declared.
func (c *Claim) Withholds(list *Schema) bool {
	return c != nil && slices.ContainsFunc(c.Collections(), func(held *Collection) bool { return held.withheld && held.Schema == list })
}

// Twin returns the path of a node that stands in for this one when it is absent, or nil.
func (c *Claim) Twin() Path {
	if twin := c.extras().twin; twin != nil {
		return twin.Path()
	}
	return nil
}

// Dependents returns the siblings that have a twin at or below this claim.
func (c *Claim) Dependents() []*Claim { return c.extras().dependents }

var nothingRare rareClaim

func (c *Claim) extras() *rareClaim {
	if c.packed != nil && !c.hasExtras {
		c.rare, c.hasExtras = c.unpackExtras(), true
	}
	return cmp.Or(c.rare, &nothingRare)
}

func (c *Claim) editExtras() *rareClaim {
	if c.rare == nil {
		c.rare = &rareClaim{}
	}
	return c.rare
}

// Wanted returns the subtree that would satisfy all that owner declares at and below c.
// It is not complete if part of that is secret, unknown or disputed.
func (c *Claim) Wanted(owner *Owner) (node Node, complete bool) {
	if c.demand == Withheld || c.demand == Disputed || c.schema.Shape == Leaf && c.demand == Required || c.IsSecret() || c.Step().Masked() {
		return Node{}, false
	}
	if c.schema.Shape == Leaf {
		if c.demand != Valued {
			return Node{}, true
		}
		return c.schema.Leaf(c.text), true
	}
	var builder Builder
	builder.Start(c.Step())
	complete = !slices.ContainsFunc(c.Collections(), func(held *Collection) bool { return held.withheld && held.Owner == owner })
	for _, child := range c.inDeclaredOrder() {
		if child.OwnedBy(owner) {
			below, ok := child.Wanted(owner)
			builder.Add(below)
			complete = complete && ok
		}
	}
	node = builder.Finish()
	if !node.HasChildren() && (!c.demand.Positive() || c.schema.Shape == Container) {
		return Node{}, complete
	}
	return node, complete
}

func (c *Claim) inDeclaredOrder() []*Claim {
	rank := map[*Claim]int{}
	for _, collection := range c.Collections() {
		for i, step := range collection.Order {
			rank[c.Child(step)] = i
		}
	}
	return slices.SortedStableFunc(slices.Values(c.Children()), func(a, b *Claim) int { return rank[a] - rank[b] })
}
