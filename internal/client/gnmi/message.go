package gnmi

import (
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
)

// Message is a Get reply or one message of a subscription. It points into the received bytes:
// unmarshalling them would cost more than all that netdrift does with a leaf.
type Message struct {
	// Changes are in the order in which they apply.
	Changes []Change
	// Synced marks the end of a subscription's initial values.
	Synced bool
}

// Change is an update or a delete.
type Change struct {
	Prefix, Path Path
	Deleted      bool
	// JSON is the node's content. It is nil for a delete, and for a value in another encoding.
	JSON []byte
}

// Path is an encoded gnmi.Path.
type Path []byte

// Elem is one element of a path.
type Elem struct {
	Name []byte
	raw  []byte
}

// These are field numbers from gnmi.proto.
const (
	responseNotification, responseSynced                       = 1, 3
	notificationPrefix, notificationUpdate, notificationDelete = 2, 4, 5
	updatePath, updateValue                                    = 1, 3
	valueJSON, valueJSONIETF                                   = 10, 11
	pathElem                                                   = 3
	elemName, elemKey                                          = 1, 2
	keyName, keyValue                                          = 1, 2
)

var errMalformed = errors.New("the message is not valid protobuf")

// Elems calls use for each element, until it fails.
func (p Path) Elems(use func(Elem) error) error {
	path := fields{rest: p}
	for path.next() {
		if path.number != pathElem {
			continue
		}
		elem := fields{rest: path.bytes}
		found := Elem{raw: path.bytes}
		for elem.next() {
			if elem.number == elemName {
				found.Name = elem.bytes
			}
		}
		if elem.err != nil {
			return elem.err
		}
		if err := use(found); err != nil {
			return err
		}
	}
	return path.err
}

// Keys yields the names and values of the element's keys, in no fixed order.
func (e Elem) Keys(yield func(name, value []byte) bool) {
	for elem := (fields{rest: e.raw}); elem.next(); {
		if elem.number != elemKey {
			continue
		}
		var name, value []byte
		for key := (fields{rest: elem.bytes}); key.next(); {
			switch key.number {
			case keyName:
				name = key.bytes
			case keyValue:
				value = key.bytes
			}
		}
		if !yield(name, value) {
			return
		}
	}
}

// reset lets go of the received bytes, and keeps room for a few changes.
func (m *Message) reset() {
	clear(m.Changes)
	if cap(m.Changes) > 16 {
		m.Changes = nil
	}
	*m = Message{Changes: m.Changes[:0]}
}

// parse reads a GetResponse or a SubscribeResponse: both keep notifications in their first field.
func (m *Message) parse(data []byte) error {
	response := fields{rest: data}
	for response.next() {
		switch response.number {
		case responseNotification:
			if err := m.parseNotification(response.bytes); err != nil {
				return err
			}
		case responseSynced:
			m.Synced = response.varint != 0
		}
	}
	return response.err
}

func (m *Message) parseNotification(data []byte) error {
	// Deletes apply before updates, and the prefix may follow both.
	first := len(m.Changes)
	var prefix Path
	notification := fields{rest: data}
	for notification.next() {
		switch notification.number {
		case notificationPrefix:
			prefix = notification.bytes
		case notificationDelete:
			m.Changes = append(m.Changes, Change{Path: notification.bytes, Deleted: true})
		}
	}
	if notification.err != nil {
		return notification.err
	}
	for i := range m.Changes[first:] {
		m.Changes[first+i].Prefix = prefix
	}
	for notification = (fields{rest: data}); notification.next(); {
		if notification.number != notificationUpdate {
			continue
		}
		change := Change{Prefix: prefix}
		if err := change.parseUpdate(notification.bytes); err != nil {
			return err
		}
		m.Changes = append(m.Changes, change)
	}
	return nil
}

func (c *Change) parseUpdate(data []byte) error {
	update := fields{rest: data}
	for update.next() {
		switch update.number {
		case updatePath:
			c.Path = update.bytes
		case updateValue:
			value := fields{rest: update.bytes}
			for value.next() {
				if value.number == valueJSONIETF || value.number == valueJSON {
					c.JSON = value.bytes
				}
			}
			if value.err != nil {
				return value.err
			}
		}
	}
	return update.err
}

// fields steps through an encoded protobuf message.
type fields struct {
	rest []byte
	err  error

	number protowire.Number
	bytes  []byte
	varint uint64
}

func (f *fields) next() bool {
	if len(f.rest) == 0 {
		return false
	}
	number, kind, n := protowire.ConsumeTag(f.rest)
	if n >= 0 {
		f.number, f.bytes, f.varint, f.rest = number, nil, 0, f.rest[n:]
		switch kind {
		case protowire.BytesType:
			f.bytes, n = protowire.ConsumeBytes(f.rest)
		case protowire.VarintType:
			f.varint, n = protowire.ConsumeVarint(f.rest)
		default:
			n = protowire.ConsumeFieldValue(number, kind, f.rest)
		}
	}
	if n < 0 {
		f.rest, f.err = nil, errMalformed
		return false
	}
	f.rest = f.rest[n:]
	return true
}
