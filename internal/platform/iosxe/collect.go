package iosxe

import (
	"bytes"
	"encoding/xml"
	"errors"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

// This file holds what the gNMI and NETCONF collectors need to know about IOS-XE.

var _ platform.FileChecker = (*Platform)(nil)

// RequiredRoots returns the roots that every read asks for, whatever the intent names.
func (*Platform) RequiredRoots() []string { return []string{NativeRoot} }

// Subscribable reports whether a root holds only configuration. Cisco's own modules do.
// Others mix in counters, which would never stop changing.
func (*Platform) Subscribable(root string) bool { return strings.HasPrefix(root, "Cisco-IOS-XE-") }

// PushFilter returns the XPath of a yang-push subscription. The device takes only the module's own prefix.
func (*Platform) PushFilter() string { return "/ios:native" }

// IsOwnUser reports whether a name is one under which the device copies CLI edits into the APIs' database.
func (*Platform) IsOwnUser(name string) bool { return name == "yang_mgmt_infra" || name == "system" }

// CheckComplete fails for a tree without native/version, which every device states. A device that is starting,
// or whose access rules hide the tree, answers with success and nothing.
func (*Platform) CheckComplete(tree model.Node) error {
	const causes = "the device may still be starting, or this user may lack the right to read it"
	native := tree.Get("native")
	switch {
	case !native.Exists():
		return errors.New("the answer lacks native/version and all else of native: " + causes)
	case native.Get("version").Value() == "":
		return errors.New("the answer lacks native/version, so it is not the whole configuration: " + causes)
	}
	return nil
}

// CheckFile implements platform.FileChecker. An empty native leaves no node in the tree, so the text is asked whether
// the file has one. An XML reply that holds nothing else is the skeleton with which a device answers in place of data.
func (p *Platform) CheckFile(text []byte, tree model.Node) error {
	isCutOut := func(root string) bool { return tree.Get(root).Exists() }
	namesNative := bytes.Contains(text, []byte(`"`+NativeRoot+`"`)) || tree.HasChildren() && bytes.Contains(text, []byte("<native "))
	if namesNative || slices.ContainsFunc([]string{"native", "mdt-config-data", running.Root}, isCutOut) {
		return nil
	}
	return p.CheckComplete(tree)
}

// UnsavedPath returns the flag behind the question that reload asks. Older releases lack it.
func (*Platform) UnsavedPath() string {
	return "/Cisco-IOS-XE-device-hardware-oper:device-hardware-data/device-hardware/device-system-data/unsaved-config"
}

// SyncRequest returns the RPC that asks whether the APIs' copy of the configuration follows the CLI.
func (*Platform) SyncRequest() string { return `<is-syncing xmlns="http://cisco.com/yang/cisco-ia"/>` }

// CheckSync reads the reply to SyncRequest, and returns why the copy lags and what ends that, or nil.
// Older releases answer with a sentence and no flags, and so are never known to lag.
func (*Platform) CheckSync(reply []byte) error {
	var status struct {
		Syncing         bool `xml:"syncing"`
		Pending         bool `xml:"syncs-pending"`
		RunningLocked   bool `xml:"running-datastore-locked"`
		CandidateLocked bool `xml:"candidate-datastore-locked"`
		CandidateDirty  bool `xml:"candidate-datastore-dirty"`
	}
	_ = xml.Unmarshal(reply, &status) // A reply that cannot be read sets no flag.
	const lags = "changes made on the CLI do not reach the API, because "
	switch {
	case status.CandidateDirty:
		return errors.New(lags + "the candidate datastore holds uncommitted edits; send <commit/> or <discard-changes/> over NETCONF")
	case status.RunningLocked, status.CandidateLocked:
		return errors.New(lags + `a datastore is locked; find the session with "show netconf-yang datastores", and end it with "clear netconf-yang session ID"`)
	case status.Syncing, status.Pending:
		return errors.New(lags + `the device has not finished copying them; if that lasts, look for %DMI in "show logging"`)
	}
	return nil
}
