package model

import (
	"slices"
	"strconv"
	"strings"
	"unique"
)

// Cursor declares one owner's claims. It is a value: moving it leaves the original where it was.
//
// Every node that a cursor reaches counts as declared, and so is neither stale nor unmanaged.
// Move it only to where there is something to say.
type Cursor struct {
	claims    *Claims
	claim     *Claim
	owner     *Owner
	owning    bool
	attribute string
}

// For returns a cursor at the root of the tree. It undoes Pack.
func (c *Claims) For(owner *Owner) Cursor {
	c.unpackAll()
	return Cursor{claims: c, claim: c.root, owner: owner}
}

// Claim returns the claim under the cursor.
func (c Cursor) Claim() *Claim { return c.claim }

// Schema returns that of the node under the cursor.
func (c Cursor) Schema() *Schema { return c.claim.schema }

// As names the attribute that makes the claims from here on.
func (c Cursor) As(attribute string) Cursor {
	c.attribute = attribute
	return c
}

// Child moves one step down.
func (c Cursor) Child(step Step) Cursor {
	parent := c.claim
	at, ok := parent.search(step)
	if !ok {
		parent.children = slices.Insert(parent.children, at, &Claim{schema: step.Schema, id: step.id, text: step.key, parent: parent})
	}
	c.claim = parent.children[at]
	if c.owning {
		c.share()
	}
	return c
}

// Walk moves down a path.
func (c Cursor) Walk(path Path) Cursor {
	for _, step := range path {
		c = c.Child(step)
	}
	return c
}

// Up moves to the parent.
func (c Cursor) Up() Cursor {
	c.claim = c.claim.parent
	return c
}

// Own makes this node the root of the resource, which then owns it and all that the cursor reaches below.
// What is absent is reported at the topmost node that its resource owns, and only below an owned node
// is anything unmanaged. Own does not Require the node.
func (c Cursor) Own() Cursor {
	c.owning = true
	if c.claim.top || c.claim.demand != Passing {
		c.share()
	} else {
		c.takeOver()
	}
	c.claim.top = true
	return c
}

// Want declares a leaf's value, or for a secret its Seal. A value that cannot be compared is withheld,
// and a key needs no claim.
func (c Cursor) Want(value string) Cursor {
	switch s := c.claim.schema; {
	case s.IsKey():
	case value == Unknown, s.Secret && !s.Verifies(value):
		c.Withhold()
	default:
		c.demand(Valued, value)
	}
	return c
}

// Require declares that the node exists: an entry of a list or leaf-list, or a flag that is on.
func (c Cursor) Require() Cursor { return c.demand(Required, "") }

// Forbid declares that the flag is off. If it is there, it has changed from false to true.
func (c Cursor) Forbid() Cursor { return c.demand(Forbidden, "") }

// Remove declares that the node is gone. If it is there, it is stale.
func (c Cursor) Remove() Cursor { return c.demand(Removed, "") }

// Tolerate accepts the node, with all below it, whether it is there or not.
func (c Cursor) Tolerate() Cursor { return c.demand(Tolerated, "") }

// Withhold is Tolerate for a declared value that cannot be compared. What holds one cannot be written back whole.
func (c Cursor) Withhold() Cursor { return c.demand(Withheld, "") }

// Optional makes the node's absence no finding.
func (c Cursor) Optional() Cursor {
	c.claim.optional = true
	return c
}

// Using compares the leaf by equal in place of its schema. Call it before Want, so that conflicts are judged by it too.
func (c Cursor) Using(equal func(want, got string) bool) Cursor {
	c.claim.editExtras().equal = equal
	return c
}

// Keep marks this one node as left on the device by design when it is no longer declared.
// What is declared below it is still withdrawn, unless it is kept too.
func (c Cursor) Keep() Cursor {
	c.claim.kept = true
	return c
}

// Exactly makes everything undeclared below the node stale.
func (c Cursor) Exactly() Cursor {
	c.claim.exact = true
	return c
}

// Whole declares all entries of a list or leaf-list directly below, so that those which nobody declares are stale.
// If selects is not nil, only the entries that it selects can be.
func (c Cursor) Whole(list *Schema, selects func(entry Node) bool) {
	c.collect(&Collection{Schema: list, Whole: true, Selects: selects})
}

// WithholdAll is Withhold for the undeclared entries of a list directly below, where a plan does not know their keys.
func (c Cursor) WithholdAll(list *Schema) { c.collect(&Collection{Schema: list, withheld: true}) }

// Unnamed is Whole for a list of which some entries have lost their keys, so that only their number can be compared.
func (c Cursor) Unnamed(list *Schema, count int, selects func(entry Node) bool) {
	c.Child(list.Step()).Withhold()
	c.collect(&Collection{Schema: list, Selects: selects, Unnamed: count, withheld: true})
}

// InOrder declares the order of entries of one Ordered list directly below.
func (c Cursor) InOrder(entries []Step) {
	if len(entries) > 1 {
		c.collect(&Collection{Schema: entries[0].Schema, Order: entries})
	}
}

func (c Cursor) collect(collection *Collection) {
	if c.ignores() {
		c.Child(collection.Schema.Step()).Tolerate()
		collection = &Collection{Schema: collection.Schema, withheld: true}
	}
	collection.Owner, collection.Attribute = c.owner, c.attribute
	rare := c.claim.editExtras()
	rare.collections = append(rare.collections, collection)
}

// Echo tolerates a node, given by its path from the root, that a device shows along with this one.
// That ends once anybody declares the node in its own right. A list without keys stands for all its entries.
func (c Cursor) Echo(path Path) *Claim {
	claim := c.claims.For(c.owner).Walk(path).claim
	if claim.owner == nil && claim.demand == Passing {
		claim.demand, claim.echo = Tolerated, true
	}
	return claim
}

// Twin names, by its path from the root, another node for the same setting. It is tolerated, and is compared
// in this one's place when this one is absent: child by child of the same name, or leaf with leaf.
// Any other twin of a leaf satisfies it by being there.
func (c Cursor) Twin(path Path) {
	twin := c.Echo(path)
	c.claim.editExtras().twin = twin

	own := c.claim.Path()
	fork := 0
	for fork < min(len(own), len(path)) && own[fork].Is(path[fork]) {
		fork++
	}
	if fork == len(own) || fork == len(path) {
		return
	}
	for range len(path) - fork - 1 {
		twin = twin.parent
	}
	if rare, dependent := twin.editExtras(), twin.parent.Child(own[fork]); !slices.Contains(rare.dependents, dependent) {
		rare.dependents = append(rare.dependents, dependent)
	}
}

// Declare claims node, which lies under the cursor, and all below it, with the order of its ordered lists.
func (c Cursor) Declare(node Node) {
	switch {
	case node.Schema.Shape == Leaf:
		c.Want(node.body)
	case node.Schema.Shape != Container:
		c.Require()
	}
	if policy, ok := c.claims.policy.(Pairer); ok {
		policy.Pair(c)
	}
	children := node.Sorted()
	c.makeRoom(children)
	var order []Step
	for i, child := range children {
		c.Child(child.Step).Declare(child)
		if child.Schema.Ordered {
			order = append(order, child.Step)
		}
		if i+1 == len(children) || children[i+1].Schema != child.Schema {
			c.InOrder(order)
			order = nil
		}
	}
}

// makeRoom gives a claim without children one for each node at once, since inserting many one by one takes quadratic time.
func (c Cursor) makeRoom(nodes []Node) {
	if len(c.claim.children) > 0 || len(nodes) == 0 {
		return
	}
	claims := make([]Claim, len(nodes))
	c.claim.children = make([]*Claim, len(nodes))
	for i, node := range nodes {
		claims[i] = Claim{schema: node.Schema, id: node.id, text: node.key, parent: c.claim}
		c.claim.children[i] = &claims[i]
	}
	slices.SortFunc(c.claim.children, func(a, b *Claim) int {
		if a.schema != b.schema {
			return a.schema.index - b.schema.index
		}
		return strings.Compare(a.id, b.id)
	})
}

// RequireSecrets follows Declare where node is a device's own configuration, which shows that the device
// gives its secret leaves back. They must then be there, with any value.
func (c Cursor) RequireSecrets(node Node) {
	if node.Schema.IsSecretLeaf() {
		c.Require()
	}
	for child := range node.Children() {
		if child.Schema.IsSecretLeaf() || !child.eachSecret(func(Node) bool { return false }) {
			c.Child(child.Step).RequireSecrets(child)
		}
	}
}

func (c Cursor) share() {
	if c.claim.owner == nil {
		c.takeOver()
	} else if !c.claim.OwnedBy(c.owner) {
		rare := c.claim.editExtras()
		rare.coOwners = append(rare.coOwners, c.owner)
	}
}

func (c Cursor) takeOver() {
	claim := c.claim
	if claim.echo {
		claim.demand, claim.echo = Passing, false
	}
	if previous := claim.owner; previous != nil && previous != c.owner {
		rare := claim.editExtras()
		rare.coOwners = append(slices.DeleteFunc(rare.coOwners, func(o *Owner) bool { return o == c.owner }), previous)
	}
	claim.owner, claim.attribute = c.owner, unique.Handle[string]{}
}

func (c Cursor) demand(demand Demand, value string) Cursor {
	if c.ignores() || demand == Withheld && c.ignoresAnElement() {
		demand, value = Tolerated, ""
	}
	claim := c.claim
	if demand < Required && claim.demand >= demand || claim.demand == Disputed {
		return c
	}
	if claim.demand >= Required {
		agree := claim.demand.Positive() == demand.Positive() && (demand != Valued || claim.Accepts(value))
		if agree || claim.owner == c.owner && claim.demand.Positive() {
			return c
		}
		if claim.owner != c.owner {
			c.dispute(claim, claim.party(), c.party(demand, value))
			return c
		}
	}
	if demand > Tolerated {
		c.takeOver()
		claim.attribute = unique.Make(c.attribute)
	}
	claim.demand = demand
	if claim.schema.Shape == Leaf {
		claim.text = value
	}
	c.settleWithRelatives()
	return c
}

// settleWithRelatives handles a node that is to be absent while something below it is to be present.
func (c Cursor) settleWithRelatives() {
	if c.claim.demand.Positive() {
		for above := c.claim.parent; above != nil; above = above.parent {
			if above.demand.Negative() {
				c.settle(above, c.claim)
			}
		}
	} else if c.claim.demand.Negative() {
		for below := range c.claim.All() {
			if below.demand.Positive() {
				c.settle(c.claim, below)
				return
			}
		}
	}
}

func (c Cursor) settle(absent, present *Claim) {
	if absent.owner == present.owner {
		absent.demand = Passing // the child brings its parent with it
		return
	}
	c.dispute(absent, absent.party(), present.party())
}

func (c Cursor) dispute(claim *Claim, first, second Party) {
	claim.demand = Disputed
	c.claims.conflicts = append(c.claims.conflicts, Conflict{claim.Path(), [2]Party{first, second}})
}

func (c *Claim) party() Party {
	return Cursor{owner: c.owner, attribute: c.Attribute()}.party(c.demand, c.text)
}

func (c Cursor) party(demand Demand, value string) Party {
	if demand != Valued {
		value = strconv.FormatBool(demand.Positive())
	} else if _, isSealed := ParseSeal(value); isSealed {
		value = Hidden
	}
	return Party{c.owner, c.attribute, value}
}
