package platform

import (
	"errors"

	"github.com/netdrift/netdrift/model"
)

// CompletenessChecker is a Platform that can tell a whole configuration from an answer that only looks like one.
type CompletenessChecker interface {
	// CheckComplete fails for a tree that cannot be a device's whole configuration.
	CheckComplete(tree model.Node) error
}

// ErrPartial marks a tree that holds a part of a configuration, as opposed to none of it.
var ErrPartial = errors.New("it is not the whole configuration")

// CheckLiveFile refuses a live file that says nothing of the device. Unlike a read, a file may be a part
// of the configuration, since people cut out the part that their intent is about.
func CheckLiveFile(p Platform, tree model.Node) error {
	checker, ok := p.(CompletenessChecker)
	if !ok {
		return nil
	}
	if err := checker.CheckComplete(tree); !errors.Is(err, ErrPartial) {
		return err
	}
	return nil
}
