package netdriftv1

import (
	"cmp"
	"strings"
)

// Kind returns the second token of the event's type, such as drift or change.
func (e *Event) Kind() string {
	kind, _, _ := strings.Cut(strings.TrimPrefix(e.GetType(), "netdrift."), ".")
	return kind
}

// Actor returns who did what the event tells of: who accepted, silenced or repaired, or else who changed the device.
// It is empty where that is not known, as for whoever made a finding go away.
func (e *Event) Actor() string {
	if e.GetType() == TypeResolved {
		return e.GetAuthor()
	}
	return cmp.Or(e.GetAuthor(), e.GetFinding().GetChangedBy(), e.GetChange().GetChangedBy())
}

// Actors returns everybody whom the event names, one by one.
func (e *Event) Actors() (actors []string) {
	for _, names := range []string{e.GetAuthor(), e.GetFinding().GetChangedBy(), e.GetChange().GetChangedBy()} {
		if names != "" {
			actors = append(actors, strings.Split(names, ", ")...)
		}
	}
	return actors
}
