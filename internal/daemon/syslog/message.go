package syslog

import (
	"regexp"
	"strings"

	gosyslog "github.com/leodido/go-syslog/v4"
	"github.com/leodido/go-syslog/v4/ciscoios"
	"github.com/leodido/go-syslog/v4/rfc3164"
	"github.com/leodido/go-syslog/v4/rfc5424"
)

// mnemonic matches the tag of an IOS message, such as %SYS-5-CONFIG_I or, in a stack, %SYS-SW1-5-CONFIG_I.
var mnemonic = regexp.MustCompile(`%([A-Z0-9_]+)(?:-[A-Z0-9_]+)*?-[0-7]-([A-Z0-9_]+): *`)

const userName = `([\pL\pN_.@\\/+$-]{1,64})`

// authorPatterns holds, for each message that tells of a change, where its text names the user.
// Each pattern needs the words after the name, so that a message which was cut names nobody.
var authorPatterns = map[string]*regexp.Regexp{
	"SYS CONFIG_I":            regexp.MustCompile(`^Configured from \S+ by +` + userName + ` on `),
	"SYS CONFIG_P":            regexp.MustCompile(`^Configured programmatically .* as ` + userName + ` on `),
	"DMI CONFIG_I":            regexp.MustCompile(`Configured from \S+ by ` + userName + `, transaction`),
	"PARSER CFGLOG_LOGGEDCMD": regexp.MustCompile(`^User:` + userName + ` +logged command:`),
}

// terminalLine matches what IOS writes in place of a user where nobody has logged in.
var terminalLine = regexp.MustCompile(`^(console|(vty|tty|con|aux)\d+)$`)

// parseChange reports whether a message tells of a change of configuration, and returns its user or "".
// Nothing else of the text is kept, since a logged command can hold a secret.
func parseChange(message string) (author string, changed bool) {
	// Only the first tag counts. A later one is part of some other message's text.
	at := mnemonic.FindStringSubmatchIndex(message)
	if at == nil {
		return "", false
	}
	pattern, text := authorPatterns[message[at[2]:at[3]]+" "+message[at[4]:at[5]]], message[at[1]:]
	if pattern == nil || strings.Contains(text, "logged command:!exec") {
		return "", false
	}
	if match := pattern.FindStringSubmatch(text); match != nil && !terminalLine.MatchString(match[1]) {
		author = match[1]
	}
	return author, true
}

// hostNames returns what a message's header may give as its origin. IOS's own header has optional fields that
// look alike, so each layout is tried, beside those of RFC 5424 and RFC 3164 that a relay writes.
func hostNames(message string) (names []string) {
	for _, parser := range []gosyslog.Machine{
		rfc5424.NewMachine(rfc5424.WithBestEffort()),
		rfc3164.NewMachine(rfc3164.WithBestEffort(), rfc3164.WithRFC3339(), rfc3164.WithLenientDay()),
		rfc3164.NewMachine(rfc3164.WithBestEffort(), rfc3164.WithCiscoIOSComponents(ciscoios.All)),
		rfc3164.NewMachine(rfc3164.WithBestEffort(), rfc3164.WithCiscoIOSComponents(ciscoios.DisableSequenceNumber)),
	} {
		var name *string
		parsed, _ := parser.Parse([]byte(message)) // At best effort, the header comes back whatever follows it.
		switch parsed := parsed.(type) {
		case *rfc5424.SyslogMessage:
			name = parsed.Hostname
		case *rfc3164.SyslogMessage:
			name = parsed.Hostname
		}
		if name != nil {
			names = append(names, *name)
		}
	}
	return names
}
