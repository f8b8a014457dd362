package iosxe

import (
	"errors"
	"fmt"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// This file holds what the gNMI and NETCONF collectors need to know about IOS-XE.

var _ platform.CompletenessChecker = (*Platform)(nil)

// RequiredRoots returns the roots that every read asks for, whatever the intent names.
func (*Platform) RequiredRoots() []string { return []string{NativeRoot} }

// Subscribable reports whether a root holds only configuration. Cisco's own modules do.
// Others mix in counters, which would never stop changing.
func (*Platform) Subscribable(root string) bool { return strings.HasPrefix(root, "Cisco-IOS-XE-") }

// PushFilter returns the XPath of a yang-push subscription. The device takes only the module's own prefix.
func (*Platform) PushFilter() string { return "/ios:native" }

// CheckComplete fails for a tree without native/version, which every device states. A device that is starting,
// or whose access rules hide the tree, answers with success and nothing.
func (*Platform) CheckComplete(tree model.Node) error {
	const causes = "the device may still be starting, or this user may lack the right to read it"
	native := tree.Get("native")
	switch {
	case !native.Exists():
		return errors.New("the answer lacks native/version and all else of native: " + causes)
	case native.Get("version").Value() == "":
		return fmt.Errorf("the answer lacks native/version, so %w: %s", platform.ErrPartial, causes)
	}
	return nil
}
