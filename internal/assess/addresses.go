package assess

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

var (
	// instanceKey matches the for_each key of a module or a resource in an address.
	instanceKey = regexp.MustCompile(`\[("(?:[^"\\]|\\.)*")\]`)
	// secretAttribute tells a secret from what a platform removes only because it does not compare it.
	secretAttribute = regexp.MustCompile(`(?i)passw|passphrase|pwd|secret|psk|token|community|key$`)
)

// secretKeys maps the for_each keys of one document that are secrets, in brackets, to what replaces them.
type secretKeys map[string]string

// learn notes the keys in a resource's address that equal a value which redaction took out as a secret.
func (keys secretKeys) learn(p platform.Platform, resource, redacted model.Resource) {
	hidesAny := bytes.Contains(redacted.Attributes, []byte(`"secret:`)) || bytes.Contains(redacted.Attributes, []byte(`\u0000`))
	if !hidesAny {
		return
	}
	for _, match := range instanceKey.FindAllStringSubmatch(resource.Address, -1) {
		key, err := strconv.Unquote(match[1])
		if err != nil || key == "" || bytes.Contains(redacted.Attributes, []byte(match[1])) {
			continue
		}
		mask := p.Schema().Mask(key)
		if bytes.Contains(redacted.Attributes, []byte(mask)) || holdsAsSecret(resource, key) {
			keys[match[0]] = `["` + mask + `"]`
		}
	}
}

// holdsAsSecret reports whether a text is the value of an attribute that is marked as sensitive, or named as a secret.
func holdsAsSecret(resource model.Resource, text string) bool {
	var holds func(value *jsondoc.Value, isSecret bool) bool
	holds = func(value *jsondoc.Value, isSecret bool) bool {
		for item := range value.All() {
			if holds(item, isSecret || secretAttribute.MatchString(item.Name)) {
				return true
			}
		}
		return isSecret && value.String() == text
	}
	attributes, _ := jsondoc.Parse(resource.Attributes) // what cannot be read holds nothing
	for _, path := range resource.Sensitive {
		if holds(attributes.At(path...), true) {
			return true
		}
	}
	return holds(attributes, false)
}

func (keys secretKeys) mask(address string) string {
	if len(keys) == 0 || !strings.Contains(address, `["`) {
		return address
	}
	return instanceKey.ReplaceAllStringFunc(address, func(key string) string {
		if masked, ok := keys[key]; ok {
			return masked
		}
		return key
	})
}

// maskIn masks the keys in all addresses of a target's intent, since other resources may be made for the same keys.
func (keys secretKeys) maskIn(part *TargetIntent) {
	for _, resources := range [][]model.Resource{part.Resources, part.Before} {
		for i := range resources {
			resources[i].Address = keys.mask(resources[i].Address)
		}
	}
}
