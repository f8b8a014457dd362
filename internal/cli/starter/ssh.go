package starter

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
)

const sshConfig = `# netdrift's config. Relative paths start at this file, and ${NAME} is read from the environment.

state_dir: ./.netdrift      # baselines, findings, history and keys; it keeps itself out of git

# With no intent, each device is compared with its configuration as it is first read.
# To add lines that every device must have: intents: [{name: golden, source: golden.cfg}]
intents: []

# The account needs privilege 15. It is only ever sent show and terminal commands.
defaults:
  password: ${NETDRIFT_PASSWORD}    # or password_file, or key_file
  known_hosts: ~/.ssh/known_hosts

targets:
`

var sshLogin = regexp.MustCompile(`^([^\s:]+)@([\w.:\[\]-]+)$`)

// ForSSH returns a config that watches devices over SSH against their baselines. Each is given as USER@HOST or USER@HOST:PORT.
func ForSSH(devices []string) ([]byte, error) {
	text := []byte(sshConfig)
	for _, device := range devices {
		parts := sshLogin.FindStringSubmatch(device)
		if parts == nil { // it may hold a password, so it is not repeated
			return nil, errors.New("write each device as USER@HOST, with no password")
		}
		name, _, err := net.SplitHostPort(parts[2])
		if err != nil {
			name = strings.Trim(parts[2], "[]")
		}
		text = fmt.Appendf(text, "  - {name: %q, username: %q, ssh: {address: %q}}\n", name, parts[1], parts[2])
	}
	return text, nil
}
