package iosxe

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/platform/iosxe/password"
	"github.com/netdrift/netdrift/model"
)

// Cisco's published models mark no secret, and the provider marks only those that it manages.
// So any text is also taken for a secret by its name, or by that of its container.
var (
	secretParts = []string{
		"password", "passwd", "passphrase", "pass-str", "secret", "pwd", "psk", "key-string", "pre-shared-key",
		"community-string", "community-or-user", "authpass", "privpass", "newpass", "oldpass",
	}
	secretPlaces = []string{
		"key", "key-0", "key-4", "key-6", "key-7", "ak-0", "ak-6", "ak-7", "key-value", "key-hash-value",
		"auth-key", "auth-string", "api-key", "activation-key", "clear-key", "encryption-key", "join-key", "private-key",
		"server-key", "shared-key", "unencryt-key", "authentication-key", "md5", "sha", "pin", "token", "cak", "pmk",
		"key/hex", "key/string", "key-opts/ascii", "nhrp/authentication", "encrypted/name", "attribute/encrypted", "user-pass/name",
		"authentication/string", "authentication/text", "authentication/word", "authentication/text/word",
		"pre-shared-key/*/hex", "shared-secret/*/word", "auth-key/range/word", "auth-option/spi/hex-val", "fallback/LINE", "for/LINE/LINE",
		"pem/*/des", "pk-3des", "url-3des", "key/import/*/terminal",
		"snmp-server/community/name", "community-config/name", "community-map-list/name", "context_word/community/name",
	}
	secretContainers = []string{"server-key", "authentication-key", "gateway-key", "pmk", "bind-pass"}
	// ciphers hold their keys as hex-string, a name that elsewhere means no secret.
	ciphers   = []string{"md5", "sha1", "des", "encrypt-3des", "aes-128", "aes-192", "aes-256", "encrypted", "unencypted"}
	notSecret = []string{
		"username", "user", "level", "description", "password-prompt", "passwd-prompt", "key-chain", "prefix-list", "access",
		"context/retrieve/key", "context/save/key",
	}

	// qualifiers say how the secret beside them is encrypted. A device changes them when it re-encrypts.
	encodingNames = []string{"encryption", "encryption-type", "encrypt-type", "enctype", "auth-type", "type"}
	qualifiers    = append([]string{"key"}, encodingNames...)

	// neverShown names the nodes whose secrets are not in the running configuration as they were given:
	// a device keeps the VTP password in vlan.dat, and of an SNMP user only the localised keys.
	neverShown = []string{"vtp", "snmp-server"}
)

func hasSecretPart(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(secretParts, func(part string) bool { return strings.Contains(name, part) })
}

func (p place) looksSecret() bool {
	switch {
	case p.isAny(notSecret):
		return false
	case hasSecretPart(p.name) || p.isAny(secretPlaces), p.name == "hex-string" && slices.Contains(ciphers, p.parent.Name):
		return true
	}
	return !p.isKey() && (hasSecretPart(p.parent.Name) || slices.Contains(secretContainers, p.parent.Name))
}

// mayBeSecret is for a node that no model has. Nobody has reviewed such nodes, so it errs on the side of a secret.
func (p place) mayBeSecret() bool {
	if p.isAny(notSecret) {
		return false
	}
	for above := p.parent; above != nil; above = above.Parent() {
		if hasSecretPart(above.Name) {
			return true
		}
	}
	ends := func(end string) bool { return strings.HasSuffix(strings.ToLower(p.name), end) }
	return p.looksSecret() || p.parent.Name == "key" || slices.ContainsFunc([]string{"key", "token", "community", "credential", "-pass"}, ends)
}

func holdsSecret(at place, leaf catalog.Node) bool {
	if leaf.Type == 0 {
		return false
	}
	t := typeOf(leaf.Type)
	return leaf.Flags.Has(catalog.Secret) || (t.has("string") || t.has("binary")) && !t.has("ipv4") && at.looksSecret()
}

// secretReader returns the ReadSecret of a secret leaf.
func secretReader(at place) func(value, encoding string) (text, scheme string) {
	if slices.ContainsFunc(neverShown, at.isBelow) {
		return nil
	}
	return password.Read
}

// HidesSecrets implements platform.SecretReader. An account that may not see secrets is shown none, or one mask for all.
func (*Platform) HidesSecrets(tree model.Node) bool {
	var first model.Seal
	shown, masked, opaque := 0, 0, false
	for leaf := range tree.Get("native").Secrets() {
		seal, ok := model.ParseSeal(leaf.Value())
		switch {
		case leaf.Schema.ReadSecret == nil:
			continue
		case !ok:
			masked++
			continue
		case shown == 0:
			first = seal
		case seal.Mask != first.Mask:
			return false
		}
		shown++
		opaque = opaque || seal.Scheme == model.Opaque
	}
	if shown > 0 {
		// Equal secrets are salted apart when they are encrypted, so one ciphertext for all is a mask.
		return shown > 1 && opaque
	}
	return masked > 0 || hasUsers(tree)
}

func hasUsers(tree model.Node) bool {
	for child := range tree.Get("native").Children() {
		if child.Schema.Name == "username" {
			return true
		}
	}
	return false
}

// CheckHash implements platform.SecretReader. Devices that were set up from one text share their hashes, so it keeps its answers.
func (p *Platform) CheckHash(hash platform.Hash) (same, known bool) {
	if answer, ok := p.hashes.Load(hash); ok {
		return answer == true, true
	}
	declared, known := p.schema.Recall(hash.Declared.Mask)
	if !known {
		return false, false
	}
	same = slices.ContainsFunc(password.Readings(declared), func(secret string) bool {
		return p.schema.Mask(password.Hash(secret, hash.Live.Scheme)) == hash.Live.Mask
	})
	p.hashes.Store(hash, same)
	return same, true
}

// qualifiesSecret reports whether a leaf only tells the encryption of a secret beside it.
func qualifiesSecret(at place) bool {
	if at.isKey() || !slices.Contains(qualifiers, at.name) {
		return false
	}
	for sibling := range refOf(at.parent).Children() {
		if node := sibling.Node(); holdsSecret(place{at.parent, node.Name}, node) {
			return true
		}
	}
	return false
}

// encodingOf returns the leaf that says how a secret is encoded, or nil.
func encodingOf(secret *model.Schema) *model.Schema {
	for _, name := range qualifiers {
		if s := secret.Parent().Child(name); s != nil && s.Encoding {
			return s
		}
	}
	return nil
}

// involvesSecret reports whether a secret lies at or below a node.
func involvesSecret(node model.Node) bool {
	if node.Exists() && (node.Schema.Secret || node.Masked()) {
		return true
	}
	for child := range node.Children() {
		if involvesSecret(child) {
			return true
		}
	}
	return false
}
