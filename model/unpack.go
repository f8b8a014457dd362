package model

import "sort"

func (p *packedClaims) field(number, field int) int {
	return fieldAt(p.shape.Value(), number*fieldCount+field)
}

// children returns the number of a claim's first child, and how many it has.
func (p *packedClaims) children(number int) (first, count int) {
	first = p.field(number, firstChildField)
	return first, p.field(number+1, firstChildField) - first
}

// name returns a claim's kind, id and text.
func (p *packedClaims) name(number int) (kind *claimKind, id, text string) {
	kind, texts := &p.kinds[p.field(number, kindField)], p.texts.Value()
	text = texts[fieldAt(texts, number):fieldAt(texts, number+1)]
	switch {
	case kind.respelt:
		id, text = cutText(text)
	case kind.schema.Shape != Leaf:
		id = text
	}
	return kind, id, text
}

func (p *packedClaims) unpack(number int, parent *Claim) *Claim {
	kind, id, text := p.name(number)
	return &Claim{
		schema: kind.schema, id: id, text: text, parent: parent, owner: p.owners[p.field(number, ownerField)],
		attribute: kind.attribute, claimFlags: kind.claimFlags, packed: p, number: uint32(number),
	}
}

// search is Claim.search among the children of a packed claim.
func (p *packedClaims) search(number int, step Step) (int, bool) {
	first, count := p.children(number)
	return sort.Find(count, func(at int) int {
		kind, id, _ := p.name(first + at)
		return -compareToStep(kind.schema, id, step)
	})
}

// childAt returns a claim's child by its place among them.
func (c *Claim) childAt(at int) *Claim {
	if c.packed != nil && (c.children == nil || c.children[at] == nil) {
		first, count := c.packed.children(int(c.number))
		if c.children == nil {
			c.children = make([]*Claim, count)
		}
		c.children[at] = c.packed.unpack(first+at, c)
	}
	return c.children[at]
}

func (c *Claim) unpackChildren() {
	_, count := c.packed.children(int(c.number))
	for at := range count {
		c.childAt(at)
	}
	c.hasAllChildren = true
}

// relative returns the claim of that number in the trie of a packed claim.
func (c *Claim) relative(number int) *Claim {
	if number == 0 {
		for c.parent != nil {
			c = c.parent
		}
		return c
	}
	p := c.packed
	parent := sort.Search(p.count, func(n int) bool { return p.field(n+1, firstChildField) > number })
	return c.relative(parent).childAt(number - p.field(parent, firstChildField))
}

// unpackExtras reads what packer.appendExtras wrote, or returns nil.
func (c *Claim) unpackExtras() *rareClaim {
	p := c.packed
	offset := p.field(int(c.number), extrasField)
	if offset == 0 {
		return nil
	}
	rare, extras := &rareClaim{}, numberReader(p.shape.Value()[offset:])
	for range extras.next() {
		rare.coOwners = append(rare.coOwners, p.owners[extras.next()])
	}
	for range extras.next() {
		rare.dependents = append(rare.dependents, c.relative(extras.next()))
	}
	for range extras.next() {
		rare.twin = c.relative(extras.next())
	}
	for range extras.next() {
		rare.matcher = p.matchers[extras.next()]
	}
	first, _ := p.children(int(c.number))
	for range extras.next() {
		owner := p.owners[extras.next()]
		collection := p.collections[extras.next()]
		collection.Owner = owner
		for range extras.next() {
			kind, id, key := p.name(first + extras.next())
			collection.Order = append(collection.Order, Step{Schema: kind.schema, key: key, id: id})
		}
		rare.collections = append(rare.collections, &collection)
	}
	return rare
}

type numberReader string

func (r *numberReader) next() int {
	number, rest := cutNumber(string(*r))
	*r = numberReader(rest)
	return number
}
