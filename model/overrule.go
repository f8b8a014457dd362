package model

// Overrule drops what other owners demand of this one node, so that this owner's next demand stands and its findings
// name this owner. It is for two kinds of resource that speak of the same node, where one is the better to name.
func (c Cursor) Overrule() Cursor {
	c.claim.demand = Passing
	c.takeOver()
	return c
}

// WholeWithForeign is Whole for an owner that speaks for the other system, so that Policy.Foreign spares no entry.
func (c Cursor) WholeWithForeign(list *Schema, selects func(entry Node) bool) {
	c.collect(&Collection{Schema: list, Whole: true, WithForeign: true, Selects: selects})
}
