package platform

import "github.com/netdrift/netdrift/model"

// The reasons that follow from Terraform's code.
const (
	IgnoreChanges Reason = "ignored"     // the block has it under ignore_changes
	NotCreated    Reason = "not_created" // the state lacks the resource, and the code does not spell out where it would be
)

// A Synonymist is a Platform whose provider has several attributes for one setting, such as a current and a deprecated one.
// A state holds them all, and the code writes one.
type Synonymist interface {
	// Synonyms returns the other top-level attributes that set something which this one sets.
	Synonyms(resourceType, attribute string) []string
}

// Synonyms returns none for a platform that is no Synonymist.
func Synonyms(p Platform, resourceType, attribute string) []string {
	if synonymist, ok := p.(Synonymist); ok {
		return synonymist.Synonyms(resourceType, attribute)
	}
	return nil
}

// A Linker is a Platform that can work out the id of a resource before that is created.
type Linker interface {
	// Link fills in the unknown attributes that locate a resource, where its References lead to another of the resources.
	Link(resources []model.Resource)
}
