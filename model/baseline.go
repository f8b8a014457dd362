package model

import "strings"

// Maker says who makes a node, which decides what its coming and going means against a baseline.
type Maker uint8

// The makers.
const (
	// Operator is for ordinary configuration.
	Operator Maker = iota
	// Device is for what the device makes and changes by itself. Nothing at or below such a node is reported.
	Device
	// Scaffold is for a node that the device makes to hold others. Only the entries below it are reported.
	Scaffold
	// Factory is for what a device comes with, and an operator may edit. An empty baseline passes over it.
	Factory
	// Shared is for an entry of a list that several teams fill, such as a tenant. An empty baseline passes over it.
	Shared
	// Deliberate is for a leaf that a device always shows, so that it says something even at its model's default.
	Deliberate
)

// SaysNothing reports whether a node is absent, is the device's own, or is a leaf at its default.
func SaysNothing(policy BaselinePolicy, path Path, node Node) bool {
	if !node.Exists() {
		return true
	}
	maker := policy.MakerOf(path, node)
	return maker == Device || maker != Deliberate && node.Schema.Shape == Leaf && node.Schema.IsDefault(node.Value())
}

// BaselinePolicy is a platform's knowledge of what matters when two of its trees are compared.
// Each path leads to the node itself.
type BaselinePolicy interface {
	// Guarded reports whether a guarded area begins at path. All that lies below it is guarded too.
	Guarded(path Path) bool
	// MakerOf says who makes a node.
	MakerOf(path Path, node Node) Maker
	// Immaterial reports whether two whole trees say the same at path, although they differ there.
	// Where the entries of a list have moved, it is also asked of the list's step without keys.
	Immaterial(path Path, before, now Node) bool
	// Twins returns the other nodes under which a device may show the setting at path.
	// Where a twin is a list, its step has no keys.
	Twins(path Path) []Path
	// Manages reports whether a resource has a say at a path below its root. It is false for a resource that spans
	// a whole tree, where its type has no attribute, and for labels that other tools leave on a node.
	Manages(owner *Owner, path Path) bool
	// Version returns the software version that a tree shows, or "".
	Version(tree Node) string
}

// IsEcho reports whether the claim only tolerates the twin of a declared node.
func (c *Claim) IsEcho() bool { return c.echo }

// Owners returns all who own the node, first the one that Owner returns.
func (c *Claim) Owners() []*Owner {
	if c.owner == nil {
		return nil
	}
	return append([]*Owner{c.owner}, c.extras().coOwners...)
}

// DiffersByMaskKey reports whether two texts differ only in masks that were made under different keys.
// They may then stand for the same secrets.
func DiffersByMaskKey(a, b string) bool {
	const tagEnd = len(maskPrefix) + keyTagLen
	first, second := findMask(a), findMask(b)
	if first == "" || second == "" || first[:tagEnd] == second[:tagEnd] {
		return false
	}
	a, b = strings.Replace(a, first, "", 1), strings.Replace(b, second, "", 1)
	return a == b || DiffersByMaskKey(a, b)
}
