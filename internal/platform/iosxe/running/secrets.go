package running

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// keyword says where a word is followed by a secret.
type keyword struct {
	in     []string // only in lines that hold one of these; none is every line
	notIn  []string // not in lines that begin with one of these
	unless []string // and not before one of these words
}

var redundancyProtocols = []string{"standby ", "vrrp ", "glbp ", "nhrp "}

var keywords = map[string]keyword{
	"password": {
		notIn: []string{"ip ssh ", "aaa password ", "mpls ldp password required", "password encryption aes"},
	},
	"secret": {}, "passwd": {}, "passphrase": {}, "domain-password": {}, "area-password": {}, "password-encrypt": {},
	"key-string": {}, "server-key": {}, "set-key": {}, "wpa-psk": {}, "api-key": {}, "auth-key": {}, "shared-secret": {},
	"pmk": {}, "cak": {}, "idtoken": {}, "community-map": {}, "community-string": {},
	"token":              {notIn: []string{"crypto pki token"}},
	"psk":                {unless: []string{"set-key"}},
	"pre-shared-key":     {unless: []string{"address", "hostname", "key-chain"}},
	"authentication-key": {notIn: []string{"ntp "}},
	"key": {
		notIn:  []string{"crypto key ", "ntp server ", "ntp peer ", "ntp broadcast ", "tunnel key "},
		unless: []string{"chain", "config-key"},
	},
	"community": {in: []string{"snmp"}},
	"trap":      {in: []string{"rmon event "}},
	"auth":      {in: []string{"snmp-server user "}},
	"priv":      {in: []string{"snmp-server user "}},
	"authentication": {
		in:     redundancyProtocols,
		unless: []string{"md5", "key-chain"},
	},
	"text":          {in: []string{"authentication text "}},
	"md5":           {in: hashKeys, unless: []string{"key-chain", "key-string"}},
	"sha1":          {in: hashKeys},
	"sha2":          {in: hashKeys},
	"hmac-sha1":     {in: hashKeys},
	"hmac-sha2-256": {in: hashKeys},
	"cmac-aes-128":  {in: hashKeys},
	"hmac-sha-256":  {in: []string{"authentication mode "}},
	"esp":           {in: []string{"ipsec spi "}, unless: []string{"null"}},
	"ah":            {in: []string{"session-key "}},
	"cipher":        {in: []string{"session-key "}},
	"authenticator": {in: []string{"session-key "}},
}

var (
	hashKeys = []string{"message-digest-key ", "authentication-key ", "ipsec spi "}

	// qualifiers stand between a keyword and its secret. The number of words that each takes follows it.
	qualifiers = map[string]int{
		"level": 2, "peer": 2, "vrf": 2, "aes": 2, "aes-cbc": 2, "sha-2": 2, "local": 1, "remote": 1, "ascii": 1, "hex": 1, "text": 1,
		"encrypted": 1, "unencrypted": 1, "clear": 1, "md5": 1, "sha": 1, "des": 1, "3des": 1,
	}

	// oneWord lists the commands that go on after their secret. In any other, clear text runs to the end of the line.
	oneWord = []string{
		"crypto", "snmp-server", "snmp", "ntp", "standby", "vrrp", "glbp", "isis", "domain-password", "area-password", "area",
		"etr", "sap", "mgmtuser", "rmon", "set", "ospfv3", "ipv6", "license",
	}

	// removed is what backup tools write in place of a secret.
	removed = strings.NewReplacer("<secret hidden>", model.Hidden, "<configuration removed>", model.Hidden, "<removed>", model.Hidden)

	secretVariable = lazyRegexp(`(?i)^event manager environment \S*(pass|pw|secret|key|token|community)`)
	assignment     = lazyRegexp(`(?i)((?:password|passwd|pass|pwd|secret|key|token)=)[^\s"&]+`)
	bareLogin      = lazyRegexp(`((?:^|[\s"])[\w.-]+:)[^\s/]\S*@`)
	type7          = lazyRegexp(`^[0-5]\d([0-9A-F]{2}){3,}$`)
	seals          = lazyRegexp(`secret:[0-9a-f]{22}(:[0-9a-z-]+)?|\(secret\)`)
)

// Sealer is model.Schema.Seal or SealDeclared. The encoding is the type that stands beside the secret, or "".
type Sealer func(secret, encoding string) string

// sealSecrets returns a line with a seal in place of each secret and its type. It may be applied twice.
func sealSecrets(text, parent string, seal Sealer) string {
	if strings.ContainsAny(text, "@=<") {
		text = platform.WithoutURLPasswords(removed.Replace(text))
		text = assignment().ReplaceAllString(text, "${1}"+model.Hidden)
		if !isProse(text) {
			text = bareLogin().ReplaceAllString(text, "${1}"+model.Hidden+"@")
		}
	}
	if !maySecretFollow(text) || isProse(text) {
		return text
	}
	line := sealedLine{text: text, words: strings.Fields(text), seal: seal}
	command := line.words[0]
	if command == "no" && len(line.words) > 1 {
		command = line.words[1]
	}
	line.oneWord = slices.Contains(oneWord, command)
	if strings.HasPrefix(text, "event ") && secretVariable().MatchString(text) {
		line.hide(4)
	}
	for i := 0; i < len(line.words); i++ {
		word := strings.TrimLeft(line.words[i], `"`)
		switch {
		case word == "key" && startsWith(parent, "key chain"): // it numbers a key
		case line.leadsToSecret(i, word):
			i = line.hide(line.skipQualifiers(i + 1))
		case word == "host" && i > 0 && strings.HasSuffix(line.words[i-1], "snmp-server"):
			i = line.hideCommunityOfHost(i + 2)
		case isHash(word):
			line.words[i] = seal(word, "")
		case word == "7" && i+1 < len(line.words) && type7().MatchString(line.words[i+1]):
			i = line.hide(i)
		}
	}
	return strings.Join(line.words, " ")
}

// maySecretFollow is a quick test that most lines fail.
func maySecretFollow(text string) bool {
	for word := range strings.SplitSeq(text, " ") {
		word = strings.TrimPrefix(word, `"`)
		if word != "7" && (len(word) < 2 || leadingDigits(word[:1]) > 0) {
			continue
		}
		if _, ok := keywords[word]; ok || word == "7" || word == "snmp-server" || word == "environment" || word[0] == '$' {
			return true
		}
	}
	return false
}

// isHash reports whether a word begins as IOS's hashes do, such as with $9$.
func isHash(word string) bool {
	kind, rest, _ := strings.Cut(strings.TrimPrefix(word, "$"), "$")
	return strings.HasPrefix(word, "$") && isNumber(kind) && rest != ""
}

type sealedLine struct {
	text    string
	words   []string
	oneWord bool
	seal    Sealer
}

func (l *sealedLine) leadsToSecret(i int, word string) bool {
	k, ok := keywords[word]
	holds := func(part string) bool { return strings.Contains(l.text, part) }
	begins := func(start string) bool { return strings.HasPrefix(strings.TrimPrefix(l.text, "no "), start) }
	if !ok || i+1 == len(l.words) || slices.Contains(k.unless, l.words[i+1]) {
		return false
	}
	return (k.in == nil || slices.ContainsFunc(k.in, holds)) && !slices.ContainsFunc(k.notIn, begins)
}

func (l *sealedLine) skipQualifiers(i int) int {
	if l.words[i-1] == "ah" && i+1 < len(l.words) {
		return i + 1 // its index
	}
	if strings.HasPrefix(l.words[i-1], "community") {
		return i // a community may well be called "local"
	}
	for n := qualifiers[l.words[i]]; n > 0 && i+n < len(l.words); n = qualifiers[l.words[i]] {
		i += n
	}
	return i
}

// hide seals the secret at i, which may begin with its type, and returns the index of the seal.
func (l *sealedLine) hide(i int) int {
	if i >= len(l.words) || isSealed(l.words[i]) {
		return i
	}
	kind, start, end := "", i, i+1
	switch {
	case isType(l.words[i]) && end < len(l.words) && !l.isAccess(end):
		kind, start, end = l.words[i], i+1, i+2
	case l.words[0] == "ntp" && end < len(l.words) && isType(l.words[end]): // only here the type comes last
		kind = l.words[end]
		l.words = slices.Delete(l.words, end, end+1)
	}
	if (kind == "" || kind == "0") && !l.oneWord && !isSealed(l.words[start]) {
		end = len(l.words)
	}
	l.words = slices.Replace(l.words, i, end, l.seal(strings.Join(l.words[start:end], " "), kind))
	return i
}

func isSealed(word string) bool {
	_, ok := model.ParseSeal(word)
	return ok || word == model.Hidden
}

// isAccess reports whether the word at i gives a community its rights, so that the digit before it is the community.
func (l *sealedLine) isAccess(i int) bool {
	return strings.EqualFold(l.words[i], "ro") || strings.EqualFold(l.words[i], "rw")
}

func isType(word string) bool {
	return slices.Contains([]string{"0", "4", "5", "6", "7", "8", "9", "14"}, word)
}

// hideCommunityOfHost takes the words after a trap receiver's address. With version 3 they name a user, which is no secret.
func (l *sealedLine) hideCommunityOfHost(i int) int {
	for i < len(l.words) {
		switch l.words[i] {
		case "traps", "informs":
			i++
		case "vrf", "version":
			if i+1 < len(l.words) && l.words[i] == "version" && l.words[i+1] == "3" {
				return len(l.words)
			}
			i += 2
		default:
			return l.hide(i)
		}
	}
	return i
}

// Shown returns a text with model.Hidden in place of each seal, which tells a reader nothing.
func Shown(text string) string {
	if !holdsSecret(text) {
		return text
	}
	return seals().ReplaceAllString(text, model.Hidden)
}

func holdsSecret(text string) bool {
	return (strings.Contains(text, "secret:") || platform.Hides(text)) && seals().MatchString(text)
}
