package intent

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/model"
)

// setAttributes gives a resource a compact copy of its attributes, which must be valid JSON, and the device that they name.
func setAttributes(resource *model.Resource, attributes jsontext.Value) error {
	var named struct {
		Device any `json:"device"`
	}
	compact := withoutSpace(attributes)
	if attributes.Kind() != '{' || json.Unmarshal(deviceMember(compact), &named) != nil {
		return fmt.Errorf("%s: its attributes are not an object with distinct names", resource.Address)
	}
	resource.Attributes = compact
	resource.Device, _ = named.Device.(string)
	if resource.Device == model.Unknown {
		resource.Device = UnknownDevice
	}
	return nil
}

// deviceMember cuts a valid, compact object down to a member "device" that is a string, if its names plainly are distinct.
// Terraform sorts them, which proves that far sooner than the JSON library, with its sets of names, can.
// Any other object comes back whole.
func deviceMember(object []byte) []byte {
	lastNames := make([][]byte, 0, 8) // of each open object
	member := []byte("{}")
	for at := 0; at < len(object); at++ {
		switch object[at] {
		case '{':
			lastNames = append(lastNames, nil)
		case '}':
			lastNames = lastNames[:len(lastNames)-1]
		case '"':
			text := quotedAt(object, at)
			at += len(text) - 1
			if object[at+1] != ':' {
				continue
			}
			name, last := text[1:len(text)-1], &lastNames[len(lastNames)-1]
			if bytes.IndexByte(name, '\\') >= 0 || bytes.Compare(name, *last) <= 0 {
				return object
			}
			*last = name
			if len(lastNames) == 1 && string(name) == "device" && object[at+2] == '"' {
				member = fmt.Appendf(nil, `{"device":%s}`, quotedAt(object, at+2))
			}
		}
	}
	return member
}

// quotedAt returns the string of valid JSON that starts at an offset, with its quotes.
func quotedAt(text []byte, start int) []byte {
	for end := start + 1; ; end++ {
		end += bytes.IndexByte(text[end:], '"')
		escapes := 0
		for text[end-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return text[start : end+1]
		}
	}
}

// withoutSpace returns a compact copy of valid JSON. The library's Compact would check it all once more, at three times the cost.
func withoutSpace(text []byte) []byte {
	compact, start := make([]byte, 0, len(text)), 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at += len(quotedAt(text, at)) - 1
		case ' ', '\n', '\t', '\r':
			compact, start = append(compact, text[start:at]...), at+1
		}
	}
	compact = append(compact, text[start:]...)
	if len(compact) < len(text) {
		return bytes.Clone(compact)
	}
	return compact
}

// UnknownDevice is the Device of a resource whose device a plan does not know yet.
// It matches no target, where no name at all would fall to the default one.
const UnknownDevice = "(known after apply)"
