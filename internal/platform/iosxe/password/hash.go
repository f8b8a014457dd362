package password

import (
	"bytes"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"slices"

	"golang.org/x/crypto/scrypt"
)

const (
	cryptAlphabet = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	keyLength     = 32
)

var (
	cryptBase64 = base64.NewEncoding(cryptAlphabet).WithPadding(base64.NoPadding)

	// hashFunctions go by the number between a hash's first dollar signs.
	hashFunctions = map[string]func(secret, salt []byte) string{"1": md5Crypt, "8": type8, "9": type9}
)

func type8(secret, salt []byte) string {
	key, _ := pbkdf2.Key(sha256.New, string(secret), salt, 20000, keyLength) // the parameters are valid
	return cryptBase64.EncodeToString(key)
}

func type9(secret, salt []byte) string {
	key, _ := scrypt.Key(secret, salt, 16384, 1, 1, keyLength) // the parameters are valid
	return cryptBase64.EncodeToString(key)
}

// md5Crypt is the password hash of FreeBSD, which IOS calls type 5.
func md5Crypt(secret, salt []byte) string {
	alternate := md5.Sum(slices.Concat(secret, salt, secret))
	padding := bytes.Repeat(alternate[:], len(secret)/md5.Size+1)[:len(secret)]
	input := slices.Concat(secret, []byte("$1$"), salt, padding)
	for bits := len(secret); bits > 0; bits >>= 1 {
		if bits&1 == 1 {
			input = append(input, 0)
		} else {
			input = append(input, secret[0])
		}
	}
	sum := md5.Sum(input)
	for round := range 1000 {
		first, last := sum[:], secret
		if round%2 == 1 {
			first, last = last, first
		}
		input = append(input[:0], first...)
		if round%3 != 0 {
			input = append(input, salt...)
		}
		if round%7 != 0 {
			input = append(input, secret...)
		}
		sum = md5.Sum(append(input, last...))
	}
	return encodeMD5Crypt(sum)
}

// encodeMD5Crypt writes the bytes in md5crypt's own order, six bits at a time from the lowest.
func encodeMD5Crypt(sum [md5.Size]byte) string {
	var text []byte
	for _, group := range [][]int{{0, 6, 12}, {1, 7, 13}, {2, 8, 14}, {3, 9, 15}, {4, 10, 5}, {11}} {
		bits := 0
		for _, index := range group {
			bits = bits<<8 | int(sum[index])
		}
		for range len(group) + 1 {
			text = append(text, cryptAlphabet[bits&63])
			bits >>= 6
		}
	}
	return string(text)
}
