package model

import (
	"encoding/binary"
	"slices"
	"strings"
	"unique"
)

// packedClaims is a trie of claims without its pointers. The claims are numbered level by level,
// so the children of each one are a run of numbers.
//
// Its two strings are interned. Targets that declare the same nodes share the shape, and those that also
// declare the same values share the texts.
type packedClaims struct {
	count int
	// shape holds the fields of each claim and of one more that ends the last run, and then the claims' extras.
	shape unique.Handle[string]
	// texts holds the offset of each claim's text and of the end of the last, and then the texts.
	texts unique.Handle[string]

	// The shape refers to these by index.
	kinds       []claimKind
	owners      []*Owner
	collections []Collection // without their owners
	matchers    []matcher
}

// The fields of a claim in the shape.
const (
	firstChildField = iota
	kindField
	ownerField
	extrasField // an offset in the shape, or 0
	fieldCount

	fieldSize = 4
)

// claimKind is what many claims have in common.
type claimKind struct {
	schema    *Schema
	attribute unique.Handle[string]
	claimFlags
	// respelt is set if the claim's text starts with its id, because that is not the same.
	respelt bool
}

// Pack keeps the claims in a fifth of the memory. They read as before, and each is unpacked when it is reached,
// so they are no longer safe across goroutines. Packing again is cheap, and frees what has been unpacked.
// A Claim from before Pack stays valid, but is not the pointer that the same path leads to afterwards.
func (c *Claims) Pack() {
	if c.packed == nil {
		c.packed = pack(c.root)
	}
	c.root = nil
}

// unpackAll lets the claims be changed.
func (c *Claims) unpackAll() {
	if c.packed == nil {
		return
	}
	for claim := range c.Root().All() {
		claim.extras()
	}
	for claim := range c.root.All() {
		claim.packed = nil
	}
	c.packed = nil
}

// numbering gives each distinct value its index in a table.
type numbering[T comparable] struct {
	values  []T
	indexes map[T]int
}

func (n *numbering[T]) of(value T) int {
	index, known := n.indexes[value]
	if !known {
		if n.indexes == nil {
			n.indexes = map[T]int{}
		}
		index = len(n.values)
		n.values, n.indexes[value] = append(n.values, value), index
	}
	return index
}

type packer struct {
	*packedClaims
	owners numbering[*Owner]
}

func pack(root *Claim) *packedClaims {
	claims := []*Claim{root}
	for i := 0; i < len(claims); i++ {
		claims[i].number = uint32(i)
		claims = append(claims, claims[i].children...)
	}
	p := packer{packedClaims: &packedClaims{count: len(claims)}}
	var kinds numbering[claimKind]
	shape := make([]byte, (len(claims)+1)*fieldCount*fieldSize)
	texts := make([]byte, (len(claims)+1)*fieldSize, len(claims)*20)
	firstChild := 1
	for i, claim := range claims {
		kind := claimKind{claim.schema, claim.attribute, claim.claimFlags, claim.schema.Shape != Leaf && claim.id != claim.text}
		fields := i * fieldCount
		putField(shape, fields+firstChildField, firstChild)
		putField(shape, fields+kindField, kinds.of(kind))
		putField(shape, fields+ownerField, p.owners.of(claim.owner))
		if claim.rare != nil {
			putField(shape, fields+extrasField, len(shape))
			shape = p.appendExtras(shape, claim)
		}
		firstChild += len(claim.children)

		putField(texts, i, len(texts))
		if kind.respelt {
			texts = append(appendNumber(texts, len(claim.id)), claim.id...)
		}
		texts = append(texts, claim.text...)
	}
	putField(shape, len(claims)*fieldCount+firstChildField, firstChild)
	putField(texts, len(claims), len(texts))
	p.shape, p.texts = unique.Make(string(shape)), unique.Make(string(texts))
	p.kinds, p.packedClaims.owners = slices.Clone(kinds.values), slices.Clone(p.owners.values)
	return p.packedClaims
}

func putField(table []byte, index, value int) {
	binary.LittleEndian.PutUint32(table[index*fieldSize:], uint32(value))
}

func fieldAt(table string, index int) int {
	return int(binary.LittleEndian.Uint32([]byte(table[index*fieldSize:][:fieldSize])))
}

// appendExtras writes four lists of numbers, each after its length, and then the collections.
func (p *packer) appendExtras(to []byte, claim *Claim) []byte {
	rare := claim.rare
	var coOwners, dependents, twin, matchers []int
	for _, owner := range rare.coOwners {
		coOwners = append(coOwners, p.owners.of(owner))
	}
	for _, dependent := range rare.dependents {
		dependents = append(dependents, int(dependent.number))
	}
	if rare.twin != nil {
		twin = []int{int(rare.twin.number)}
	}
	if rare.equal != nil || rare.respell != nil {
		matchers, p.matchers = []int{len(p.matchers)}, append(p.matchers, rare.matcher)
	}
	for _, numbers := range [][]int{coOwners, dependents, twin, matchers} {
		to = appendNumbers(to, numbers)
	}
	to = appendNumber(to, len(rare.collections))
	for _, collection := range rare.collections {
		to = p.appendCollection(to, claim, *collection)
	}
	return to
}

// appendCollection writes the owner, the index of the rest, and the order as places among the claim's children.
func (p *packer) appendCollection(to []byte, claim *Claim, collection Collection) []byte {
	to = appendNumber(to, p.owners.of(collection.Owner))
	var order []int
	for _, step := range collection.Order {
		if at, ok := claim.search(step); ok && claim.children[at].Step() == step {
			order = append(order, at)
		}
	}
	if len(order) == len(collection.Order) {
		collection.Order = nil
	} else {
		order = nil // An entry has no claim, so the order stays as it is.
	}
	// Few collections differ, and those that are alike lie near each other.
	const reach = 32
	start := max(len(p.collections)-reach, 0)
	index := slices.IndexFunc(p.collections[start:], collection.isLike)
	if index < 0 {
		collection.Owner, collection.Attribute = nil, strings.Clone(collection.Attribute)
		index, p.collections = len(p.collections)-start, append(p.collections, collection)
	}
	return appendNumbers(appendNumber(to, start+index), order)
}

// isLike reports whether two collections are known to differ at most in their owners.
func (c *Collection) isLike(other Collection) bool {
	return c.Selects == nil && other.Selects == nil && c.Order == nil && other.Order == nil &&
		c.Schema == other.Schema && c.Attribute == other.Attribute && c.Whole == other.Whole &&
		c.Unnamed == other.Unnamed && c.WithForeign == other.WithForeign && c.withheld == other.withheld
}

func appendNumbers(to []byte, numbers []int) []byte {
	to = appendNumber(to, len(numbers))
	for _, number := range numbers {
		to = appendNumber(to, number)
	}
	return to
}
