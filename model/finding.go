package model

// Kind says how the device differs from intent.
type Kind string

// The kinds of finding.
const (
	Changed   Kind = "changed"   // a declared value is different
	Missing   Kind = "missing"   // something declared is absent
	Stale     Kind = "stale"     // a declared collection holds more, or something withdrawn is still there
	Reordered Kind = "reordered" // an ordered collection is in another order
	Unmanaged Kind = "unmanaged" // something that no intent declares differs from the baseline
)

// Finding is one difference between a tree and its claims, or its baseline.
type Finding struct {
	Kind      Kind
	Path      Path   // for Reordered, its last step is the list without keys
	Owner     *Owner // nil for an Unmanaged one that lies below no resource
	Attribute string
	Expected  string
	Actual    string
	Origin    Origin

	// Claim is the claim on the node at Path, or nil if there is none.
	Claim *Claim
	// Order is, for Reordered, the declared order of the entries that are there.
	Order []Step
	// Before is, for Unmanaged, the baseline's node at Path. It is absent for an addition.
	Before Node

	// Includes counts the findings inside an absent node, where they are so many that this one stands for them.
	Includes int
	// Folded is set on each of those. It still holds, but need not be shown.
	Folded bool
}

// Identity is the same for two findings of one target exactly when they are about the same thing.
func (f Finding) Identity() string {
	identity := f.Path.Identity()
	if f.Kind == Missing && f.Claim.owner != f.Owner {
		// Each resource that shares an absent node has its own finding there.
		return identity + " " + f.Owner.Address
	}
	return identity
}
