// Package password reads the forms in which IOS-XE shows a secret.
//
//	type 0  clear text
//	type 7  clear text under a fixed, public key
//	type 5  $1$SALT$HASH, md5crypt
//	type 8  $8$SALT$HASH, PBKDF2 with SHA-256
//	type 9  $9$SALT$HASH, scrypt
//	type 6  AES under the device's master key, which cannot be read
package password

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/model"
)

var (
	saltedHash = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\$(?:(1)\$([^$]{1,8})\$[./0-9A-Za-z]{22}|([89])\$([^$]{1,32})\$[./0-9A-Za-z]{43})$`)
	})
	// unreadable matches any other hash, and type 6, which is written with the 41 characters from A to i.
	unreadable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\$\d+\$|^[A-i]{18,}$`) })
	// mask matches what is shown in place of a secret.
	mask = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\*+|#+|x{4,}|<(?:removed|hidden|masked|redacted)>)$`)
	})

	encryptedTypes = []string{"4", "5", "6", "7", "8", "9", "encrypted"}
)

// Read is a model.Definition's ReadSecret. encoding is the type that stands beside the value, if any does.
// The scheme of a hash holds its salt, which is of no use without the hash.
func Read(value, encoding string) (text, scheme string) {
	if mask().MatchString(value) {
		return "", ""
	}
	if parts := saltedHash().FindStringSubmatch(value); parts != nil {
		return value, parts[1] + parts[3] + "-" + hex.EncodeToString([]byte(parts[2]+parts[4]))
	}
	readings := Readings(value)
	text = readings[len(readings)-1]
	switch {
	case len(readings) > 1 && (encoding == "7" || encoding == ""), encoding == "0":
		return text, ""
	case slices.Contains(encryptedTypes, encoding), unreadable().MatchString(value):
		return text, model.Opaque
	}
	return text, ""
}

// Readings returns a value and, for as long as it has the form of type 7, what that decodes to.
// A clear secret such as 123456 has that form too. Since the last reading is the same for it and for its
// type 7, comparing by that needs no type beside the value, which an update of one leaf does not bring.
func Readings(value string) []string {
	readings := []string{value}
	for {
		decoded, ok := decodeType7(readings[len(readings)-1])
		if !ok {
			return readings
		}
		readings = append(readings, decoded)
	}
}

const type7Key = "dsfd;kfoA,.iyewrkldJKDHSUBsgvca69834ncxv9873254k;fg87"

// decodeType7 reads two decimal digits, which say where in the key to begin, and then a hex byte for each character.
func decodeType7(value string) (string, bool) {
	if len(value) < 4 {
		return "", false
	}
	offset, err := strconv.ParseUint(value[:2], 10, 8)
	if err != nil || int(offset) >= len(type7Key) {
		return "", false
	}
	text, err := hex.DecodeString(value[2:])
	if err != nil {
		return "", false
	}
	for i := range text {
		text[i] ^= type7Key[(int(offset)+i)%len(type7Key)]
	}
	return string(text), true
}

// Hash returns what a device shows for a secret under a scheme that Read gave, or "" for any other scheme.
func Hash(secret, scheme string) string {
	function, saltHex, _ := strings.Cut(scheme, "-")
	salt, err := hex.DecodeString(saltHex)
	hash := hashFunctions[function]
	if err != nil || hash == nil {
		return ""
	}
	return "$" + function + "$" + string(salt) + "$" + hash([]byte(secret), salt)
}
