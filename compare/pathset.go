package compare

import "github.com/netdrift/netdrift/model"

// pathSet is a set of paths that answers for a path in time proportional to its length.
type pathSet struct {
	members map[string]bool
	above   map[string]bool // the paths that lead on to a member
}

func newPathSet(paths ...model.Path) pathSet {
	set := pathSet{map[string]bool{}, map[string]bool{}}
	for _, path := range paths {
		set.add(path)
	}
	return set
}

func (s pathSet) add(path model.Path) {
	s.members[path.Identity()] = true
	for depth := range path {
		s.above[path[:depth].Identity()] = true
	}
}

func (s pathSet) has(path model.Path) bool { return len(s.members) > 0 && s.members[path.Identity()] }

// overlaps reports whether a member lies at, above or below path.
func (s pathSet) overlaps(path model.Path) bool {
	if len(s.members) == 0 {
		return false
	}
	for depth := range len(path) + 1 {
		if s.has(path[:depth]) {
			return true
		}
	}
	return s.above[path.Identity()]
}
