package login

import (
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

const (
	mask = "<secret>"
	// shortSecret is the length below which a secret also turns up by chance inside other words.
	shortSecret = 4
)

// Redact takes secrets out of a text from a server, which may quote them as they are or escaped.
// Call it before the text is shortened, or the start of a secret could remain.
func Redact(text string, secrets ...string) string {
	for _, secret := range secrets {
		if secret == "" {
			continue
		}
		if len(secret) < shortSecret {
			word := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(secret, "?")) + `($|\W)`)
			text = word.ReplaceAllString(text, "${1}"+mask+"${2}")
			continue
		}
		inJSON, _ := json.Marshal(secret) // A string always marshals.
		var pairs []string
		for _, form := range []string{unquote(string(inJSON)), unquote(strconv.Quote(secret)), html.EscapeString(secret), url.QueryEscape(secret), secret} {
			pairs = append(pairs, form, mask)
		}
		text = strings.NewReplacer(pairs...).Replace(text)
	}
	return text
}

func unquote(quoted string) string { return quoted[1 : len(quoted)-1] }
