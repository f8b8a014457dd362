package model

// MixedLists is the BaselinePolicy of a platform on which one list can hold settings of many kinds, as lines of text do.
type MixedLists interface {
	// KindOf returns what the entry at a path has in common with those that are like it, or "" if its list is not mixed.
	KindOf(path Path) string
}
