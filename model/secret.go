package model

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Hidden stands for a secret of which nothing is known, and for any secret that is shown to people.
const Hidden = "(secret)"

const (
	maskPrefix = "secret:"
	keyTagLen  = 6
	maskLen    = len(maskPrefix) + keyTagLen + 16
)

// MaskKey keys the hashes that replace secrets which identify an entry, such as an SNMP community.
// Masks are comparable only under one key, so an installation keeps its own.
type MaskKey [32]byte

// NewMaskKey returns a random key.
func NewMaskKey() MaskKey {
	var key MaskKey
	_, _ = rand.Read(key[:]) // never fails
	return key
}

func (k MaskKey) hash(text string) string {
	mac := hmac.New(sha256.New, k[:])
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}

// tag starts every mask of this key, so that masks of another key can be told apart.
func (k MaskKey) tag() string { return maskPrefix + k.hash("")[:keyTagLen] }

// Mask returns the keyed hash that stands for a secret. A mask stays as it is.
func (s *Schema) Mask(secret string) string {
	if len(secret) == maskLen && strings.HasPrefix(secret, maskPrefix) {
		return secret
	}
	key := s.source.maskKey
	return (key.tag() + key.hash(secret))[:maskLen]
}

// IsMask reports whether a text is one mask, and nothing else.
func IsMask(text string) bool { return len(text) == maskLen && findMask(text) == text }

// HoldsMask reports whether a text has a mask in it.
func HoldsMask(text string) bool { return findMask(text) != "" }

// IsForeignMask reports whether a text is a mask under another key, which cannot be compared with anything here.
func (s *Schema) IsForeignMask(text string) bool {
	return IsMask(text) && !strings.HasPrefix(text, s.source.maskKey.tag())
}

// Masked reports whether a key of the step holds a mask.
func (s Step) Masked() bool { return findMask(s.key) != "" }

// Masked reports whether a step of the path holds a mask.
func (p Path) Masked() bool {
	for _, step := range p {
		if step.Masked() {
			return true
		}
	}
	return false
}

// MaskedElsewhere reports whether the tree holds masks made under another key, as a snapshot may.
// Such entries cannot be matched with any intent.
func (n Node) MaskedElsewhere() bool {
	if n.Schema.HoldsForeignMask(n.key) {
		return true
	}
	for child := range n.Children() {
		if child.MaskedElsewhere() {
			return true
		}
	}
	return false
}

func findMask(text string) string {
	for {
		at := strings.Index(text, maskPrefix)
		if at < 0 || len(text) < at+maskLen {
			return ""
		}
		if strings.Trim(text[at+len(maskPrefix):at+maskLen], "0123456789abcdef") == "" {
			return text[at : at+maskLen]
		}
		text = text[at+len(maskPrefix):]
	}
}

// Scrubbed returns a value without the secrets inside it.
func (s *Schema) Scrubbed(value string) string {
	if s.Scrub == nil {
		return value
	}
	return string(s.Scrub([]byte(value)))
}

// MayHoldMask reports whether a mask or a seal could be anywhere in a text.
func MayHoldMask(text []byte) bool { return bytes.Contains(text, []byte(maskPrefix)) }
