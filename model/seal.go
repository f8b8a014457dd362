package model

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"strings"
)

// Opaque is the Scheme of a secret whose text says nothing of the clear secret, such as an encrypted one.
const Opaque = "x"

// Seal is what a tree or a claim holds in place of a secret leaf's value.
type Seal struct {
	// Mask is the keyed hash of the clear secret, or else of the text that the device shows for it.
	Mask string
	// Scheme is empty for a clear secret, Opaque, or the platform's name for a hash function with its salt.
	Scheme string
}

// ParseSeal reads the value of a secret leaf. It reports false for Hidden.
func ParseSeal(value string) (Seal, bool) {
	if len(value) < maskLen || !IsMask(value[:maskLen]) {
		return Seal{}, false
	}
	scheme, hasScheme := strings.CutPrefix(value[maskLen:], ":")
	if !hasScheme && scheme != "" {
		return Seal{}, false
	}
	return Seal{Mask: value[:maskLen], Scheme: scheme}, true
}

func (s Seal) String() string {
	if s.Scheme == "" {
		return s.Mask
	}
	return s.Mask + ":" + s.Scheme
}

// SharesKey reports whether two seals were made under one MaskKey. If not, they cannot be compared.
func (s Seal) SharesKey(other Seal) bool {
	const tagEnd = len(maskPrefix) + keyTagLen
	return s.Mask[:tagEnd] == other.Mask[:tagEnd]
}

// Seal returns what stands for a secret leaf's value: a Seal as text, or Hidden if the value tells nothing.
// encoding is the value of the Encoding leaf beside it, or "". A value that is sealed stays as it is.
func (s *Schema) Seal(value, encoding string) string {
	if _, isSealed := ParseSeal(value); isSealed {
		return value
	}
	if s.Encoding || value == Hidden {
		return Hidden
	}
	text, scheme := value, Opaque
	if s.ReadSecret != nil {
		text, scheme = s.ReadSecret(value, encoding)
	}
	if text == "" {
		return Hidden
	}
	return Seal{Mask: s.Mask(text), Scheme: scheme}.String()
}

// SealDeclared is Seal for a secret that intent declares. A clear one is kept in memory, where Recall finds it
// by its mask, since a device's salted hash can be checked in no other way.
func (s *Schema) SealDeclared(value, encoding string) string {
	sealed := s.Seal(value, encoding)
	seal, ok := ParseSeal(sealed)
	if !ok || seal.Scheme != "" || sealed == value {
		return sealed
	}
	// Of two values with one mask, the longer is an encoding of the shorter, and so gives both.
	if known, _ := s.Recall(seal.Mask); len(value) > len(known) {
		s.source.remembered.Store(seal.Mask, strings.Clone(value))
	}
	return sealed
}

// Remember keeps a text that must not be stored in this process's memory, and returns its mask.
func (s *Schema) Remember(text string) string {
	mask := s.Mask(text)
	s.source.remembered.Store(mask, text)
	return mask
}

// Recall returns what Remember or SealDeclared has kept under a mask since the root schema was made.
func (s *Schema) Recall(mask string) (string, bool) {
	kept, _ := s.source.remembered.Load(mask)
	text, ok := kept.(string)
	return text, ok
}

// sameSecret reports whether nothing shows that the values of a secret leaf differ.
func sameSecret(a, b string) bool {
	first, firstSealed := ParseSeal(a)
	second, secondSealed := ParseSeal(b)
	if firstSealed && secondSealed {
		return first.Mask == second.Mask || !first.SharesKey(second)
	}
	return firstSealed && b == Hidden || secondSealed && a == Hidden
}

// IsSecretLeaf reports whether the values of s are seals.
func (s *Schema) IsSecretLeaf() bool { return s != nil && s.Secret && s.Shape == Leaf && !s.Encoding }

// Verifies reports whether a declared value of a secret leaf can be compared with a device's.
func (s *Schema) Verifies(value string) bool {
	_, isSealed := ParseSeal(value)
	return isSealed && s.ReadSecret != nil
}

// Shown is Value for people: that of a secret leaf is Hidden.
func (n Node) Shown() string {
	if n.Schema.IsSecretLeaf() {
		return Hidden
	}
	return n.Value()
}

// Secrets yields the secret leaves below n. It passes over the branches of the schema that have none.
func (n Node) Secrets() iter.Seq[Node] {
	return func(yield func(Node) bool) { n.eachSecret(yield) }
}

func (n Node) eachSecret(yield func(Node) bool) bool {
	for child := range n.Children() {
		if child.Schema.IsSecretLeaf() && !yield(child) {
			return false
		}
		if child.Schema.aboveSecret.Load() && !child.eachSecret(yield) {
			return false
		}
	}
	return true
}

// DigestWithoutSecrets is Digest with every secret leaf taken as Hidden. Records of the first release hold such digests.
func (n Node) DigestWithoutSecrets() string { return n.digest(false) }

func (n Node) digest(withSecrets bool) string {
	if !n.Exists() {
		return ""
	}
	hash := sha256.New()
	n.writeCanonical(hash, withSecrets)
	return hex.EncodeToString(hash.Sum(nil)[:12])
}
