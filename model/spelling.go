package model

// Case is one alternative of a choice, of which a device holds at most one.
type Case struct{ Choice, Name string }

// Excludes reports whether two siblings are in different cases of one choice.
func (s *Schema) Excludes(sibling *Schema) bool {
	for _, own := range s.Cases {
		for _, other := range sibling.Cases {
			if own.Choice == other.Choice && own.Name != other.Name {
				return true
			}
		}
	}
	return false
}

// Displaces reports whether n has a child that excludes the node of that schema. That node then has no default.
func (n Node) Displaces(schema *Schema) bool {
	if len(schema.Cases) == 0 {
		return false
	}
	for child := range n.Children() {
		if schema.Excludes(child.Schema) && child.Value() != "false" {
			return true
		}
	}
	return false
}

// RestsOnDefault reports whether the claim wants a setting that a device has, without showing it, while its node is absent.
func (c *Claim) RestsOnDefault() bool {
	isOff := c.demand == Valued && (c.text == "false" || c.text == "")
	return c.demand.Positive() && c.MayBeAbsent() && !isOff
}

// Respelling compares what is declared below the node with what respell makes of the live node.
// It takes the place of the schema's Respell.
func (c Cursor) Respelling(respell func(claim *Claim, live Node) Node) {
	c.claim.editExtras().respell = respell
}

// Respelt returns the live node as it is to be compared with the claim. It reports false, and returns live itself,
// where nothing respells that node. Otherwise any part of the node may bear on any finding below it.
func (c *Claim) Respelt(live Node) (Node, bool) {
	switch respell := c.extras().respell; {
	case respell != nil:
		return respell(c, live), true
	case c.schema.Respell == nil:
		return live, false
	case c.isSpeltAs(live):
		return live, true
	}
	return c.schema.Respell(live, c.declared()), true
}

// isSpeltAs reports whether a node has just the declared nodes and values, as nearly all have.
func (c *Claim) isSpeltAs(live Node) bool {
	if c.demand == Valued {
		return c.Accepts(live.Value())
	}
	unmatched := 0
	for range live.Children() {
		unmatched++
	}
	for _, child := range c.Children() {
		node := live.Child(child.Step())
		switch {
		case !node.Exists() && child.demand.Positive(), node.Exists() && !child.isSpeltAs(node):
			return false
		case node.Exists():
			unmatched--
		}
	}
	return unmatched == 0 && (c.demand.Positive() || len(c.Children()) > 0)
}

// declared returns what all owners together want at and below c, as far as that is known.
func (c *Claim) declared() Node {
	if c.schema.Shape == Leaf {
		if c.demand != Valued {
			return Node{}
		}
		return Node{Step: c.Step(), body: c.text}
	}
	var builder Builder
	builder.Start(c.Step())
	for _, child := range c.Children() {
		if node := child.declared(); child.demand.Positive() || node.HasChildren() {
			builder.Add(node)
		}
	}
	return builder.Finish()
}
