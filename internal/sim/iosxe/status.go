package iosxe

import (
	"fmt"
	"strconv"

	pb "github.com/openconfig/gnmi/proto/gnmi"
)

// This file holds what a device tells about itself, as opposed to its configuration.

const hardwareModule = "Cisco-IOS-XE-device-hardware-oper"

// Save copies the running configuration to startup, as "write memory" does.
func (d *Device) Save() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.unsaved = false
}

func (d *Device) isUnsaved() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.unsaved
}

// getUnsaved answers a gNMI Get of the flag for unsaved configuration, and is nil for any other request.
func (d *Device) getUnsaved(request *pb.GetRequest, quirks Quirks) *pb.GetResponse {
	if len(request.GetPath()) != 1 || request.GetType() == pb.GetRequest_CONFIG {
		return nil
	}
	path := request.GetPath()[0]
	elems := path.GetElem()
	if len(elems) != 4 || elems[0].GetName() != hardwareModule+":device-hardware-data" || elems[3].GetName() != "unsaved-config" {
		return nil
	}
	value := strconv.FormatBool(d.isUnsaved())
	if quirks.OldRelease {
		value = `""`
	}
	update := &pb.Update{Path: path, Val: &pb.TypedValue{Value: &pb.TypedValue_JsonIetfVal{JsonIetfVal: []byte(value)}}}
	return &pb.GetResponse{Notification: []*pb.Notification{{Update: []*pb.Update{update}}}}
}

// get answers NETCONF's get, of which it knows only the flag for unsaved configuration.
func (s *session) get(filter *element, quirks Quirks) string {
	const namespace = "http://cisco.com/ns/yang/" + hardwareModule
	flag := filter.child("device-hardware-data").child("device-hardware").child("device-system-data").child("unsaved-config")
	if flag == nil || flag.Name.Space != namespace || quirks.OldRelease {
		return "<data/>"
	}
	return fmt.Sprintf(`<data><device-hardware-data xmlns=%q><device-hardware><device-system-data><unsaved-config>%t</unsaved-config>`+
		`</device-system-data></device-hardware></device-hardware-data></data>`, namespace, s.device.isUnsaved())
}

func (s *netconfServer) isSyncing(quirks Quirks) string {
	const namespace = "http://cisco.com/yang/cisco-ia"
	reply := fmt.Sprintf(`<result xmlns=%q>No sync in progress</result>`, namespace)
	if quirks.OldRelease {
		return reply
	}
	flag := func(name string, value bool) {
		reply += fmt.Sprintf(`<%s xmlns=%q>%t</%[1]s>`, name, namespace, value)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	flag("syncing", false)
	flag("syncs-pending", false)
	flag("running-datastore-locked", quirks.Locked || s.locks["running"] != nil)
	if s.device.options.Candidate || quirks.DirtyCandidate {
		flag("candidate-datastore-locked", s.locks["candidate"] != nil)
		flag("candidate-datastore-dirty", quirks.DirtyCandidate || len(s.pending) > 0)
	}
	return reply
}
