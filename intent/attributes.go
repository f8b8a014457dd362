package intent

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/model"
)

// setAttributes gives a resource its attributes, which must be valid JSON and are not changed afterwards, and the device that they name.
func setAttributes(resource *model.Resource, attributes jsontext.Value) error {
	var named struct {
		Device any `json:"device"`
	}
	compact, member := compactAttributes(attributes)
	if attributes.Kind() != '{' || json.Unmarshal(member, &named) != nil {
		return fmt.Errorf("%s: its attributes are not an object with distinct names", resource.Address)
	}
	resource.Attributes = compact
	resource.Device, _ = named.Device.(string)
	if resource.Device == model.Unknown {
		resource.Device = UnknownDevice
	}
	return nil
}

// compactAttributes returns valid JSON without its white space. The library's Compact would check it all once more.
//
// It also cuts an object down to a member "device" that is a string, if its names plainly are distinct. Terraform sorts them,
// which proves that far sooner than the library, with its sets of names, can. Any other object is its own member.
func compactAttributes(text []byte) (compact, member []byte) {
	member = []byte("{}")
	lastNames := make([][]byte, 0, 8) // of each open object
	var quoted []byte                 // the latest string
	isSorted, copied := true, 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '{':
			lastNames = append(lastNames, nil)
		case '}':
			lastNames = lastNames[:len(lastNames)-1]
		case '"':
			quoted = quotedAt(text, at)
			at += len(quoted) - 1
		case ':':
			name, last := quoted[1:len(quoted)-1], &lastNames[len(lastNames)-1]
			isSorted, *last = isSorted && bytes.Compare(name, *last) > 0 && bytes.IndexByte(name, '\\') < 0, name
			if len(lastNames) == 1 && string(name) == "device" {
				if value := bytes.TrimLeft(text[at+1:], whitespace); value[0] == '"' {
					member = fmt.Appendf(nil, `{"device":%s}`, quotedAt(value, 0))
				}
			}
		case ' ', '\n', '\t', '\r':
			if compact == nil {
				compact = make([]byte, 0, len(text))
			}
			compact, copied = append(compact, text[copied:at]...), at+1
		}
	}
	if copied > 0 {
		text = bytes.Clone(append(compact, text[copied:]...))
	}
	if !isSorted {
		return text, text
	}
	return text, member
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

// UnknownDevice is the Device of a resource whose device a plan does not know yet.
// It matches no target, where no name at all would fall to the default one.
const UnknownDevice = "(known after apply)"
