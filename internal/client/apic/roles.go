package apic

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// Roles returns the account's roles as the latest login gave them, sorted, each as DOMAIN/ROLE.
// It returns none before a login, and none for signed requests, which need no login.
func (c *Client) Roles() []string {
	to := c.controllers[c.current.Load()]
	to.mu.Lock()
	defer to.mu.Unlock()
	return to.session.roles
}

// loginObject is the answer to a login, or an object below that, by its class.
type loginObject map[string]struct {
	Attributes map[string]scalar `json:"attributes"`
	Children   []loginObject     `json:"children"`
}

// rolesIn reads a login's answer. A role that may write may also read, so both kinds count.
func rolesIn(login Object) (roles []string) {
	var top loginObject
	if json.Unmarshal(login, &top, lenient) != nil {
		return nil
	}
	var walk func(object loginObject, domain string)
	walk = func(object loginObject, domain string) {
		for class, body := range object {
			names := ""
			switch class {
			case "aaaUserDomain":
				domain, names = string(body.Attributes["name"]), string(body.Attributes["rolesR"]+","+body.Attributes["rolesW"])
			case "role":
				names = string(body.Attributes["name"])
			}
			for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ',' || r == ' ' }) {
				roles = append(roles, domain+"/"+name)
			}
			for _, child := range body.Children {
				walk(child, domain)
			}
		}
	}
	walk(top, "")
	slices.Sort(roles)
	return slices.Compact(roles)
}
