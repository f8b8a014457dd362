package model

// Withdrawal is something that an intent declared and no longer does.
type Withdrawal struct {
	Path      Path
	Value     string // of a leaf; with "", any value is withdrawn
	Owner     *Owner // in the earlier claims
	Attribute string
}

// Withdrawn returns what before declares and c does not, each at its topmost node. It leaves out
// what is kept by design, what only moved because another release of the provider wrote the resource,
// and what is sensitive, since a withdrawal is stored and nothing marks it any longer.
func (c *Claims) Withdrawn(before *Claims) []Withdrawal {
	var withdrawn []Withdrawal
	var upgrades *upgrades
	var walk func(old, now *Claim)
	walk = func(old, now *Claim) {
		if now == nil && !old.kept && (old.demand.Positive() || old.top && old.demand == Passing) {
			if upgrades == nil {
				upgrades = findUpgrades(c)
			}
			if !upgrades.moved(old) && !old.IsSensitive() {
				withdrawn = append(withdrawn, Withdrawal{old.Path(), old.leafValue(), old.owner, old.Attribute()})
			}
			return
		}
		if now != nil && (now.demand == Tolerated || now.demand == Withheld || now.demand.Negative()) {
			return
		}
		for _, child := range old.Children() {
			if next := now.Child(child.Step()); next != nil || !now.Withholds(child.schema) {
				walk(child, next)
			}
		}
	}
	walk(before.Root(), c.Root())
	return withdrawn
}

// Withdraw makes the node stale while the device still has it. It reports false, and does nothing,
// if the claims already speak of that node. Withdraw shorter paths first.
func (c *Claims) Withdraw(w Withdrawal) bool {
	claim := c.Root()
	for _, step := range w.Path {
		claim = claim.Child(step)
		if claim != nil && claim.demand.Negative() {
			return false
		}
	}
	if claim != nil {
		return false
	}
	c.For(w.Owner).Walk(w.Path).As(w.Attribute).demand(Removed, w.Value)
	return true
}

func (c *Claim) leafValue() string {
	if c.demand != Valued || c.IsSecret() {
		return ""
	}
	return c.text
}

// upgrades knows what each resource declares now, to tell a moved attribute from a dropped one.
type upgrades struct {
	releases map[Owner]string // by name
	declared map[declaration]bool
}

type declaration struct {
	owner            Owner
	attribute, value string
}

// name is what an owner keeps from one version of its document to the next.
func (o *Owner) name() Owner {
	return Owner{Intent: o.Intent, Document: o.Document, Address: o.Address}
}

func findUpgrades(now *Claims) *upgrades {
	u := &upgrades{releases: map[Owner]string{}, declared: map[declaration]bool{}}
	for claim := range now.Root().All() {
		if claim.demand.Positive() && claim.owner.Release != "" {
			name := claim.owner.name()
			u.releases[name] = claim.owner.Release
			u.declared[declaration{owner: name, attribute: claim.Attribute()}] = true
			u.declared[declaration{owner: name, value: claim.text}] = true
		}
	}
	return u
}

// moved reports whether another release now declares the same attribute, or the same value, elsewhere.
func (u *upgrades) moved(old *Claim) bool {
	name := old.owner.name()
	if release, ok := u.releases[name]; !ok || release == old.owner.Release {
		return false
	}
	if old.text == "" || old.top {
		return old.top || u.declared[declaration{owner: name, attribute: old.Attribute()}]
	}
	return u.declared[declaration{owner: name, value: old.text}]
}
