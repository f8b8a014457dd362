package apic

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// Scope says which objects a query returns, starting from its DN.
type Scope string

// The scopes of a query.
const (
	Self     Scope = ""
	Children Scope = "children"
	Subtree  Scope = "subtree"
)

// Query selects managed objects: those in Scope of DN, or without a DN all of Class.
type Query struct {
	DN    string
	Scope Scope
	Class string

	Nested     bool   // each object comes with everything below it
	ConfigOnly bool   // leave out what the APIC derives
	Filter     string // such as eq(fvBD.name,"web")
	OrderBy    string // such as fvBD.dn; without it pages repeat and lose objects

	Page, PageSize int // a PageSize of 0 asks for everything
}

func (q Query) request(more ...string) request {
	path := "/api/mo/" + q.DN
	if q.DN == "" {
		path = "/api/class/" + q.Class
	}
	var options []string
	option := func(set bool, name, value string) {
		if set {
			options = append(options, name+"="+escape(value))
		}
	}
	option(q.Scope != Self, "query-target", string(q.Scope))
	option(q.Scope != Self && q.DN != "" && q.Class != "", "target-subtree-class", q.Class)
	option(q.Filter != "", "query-target-filter", q.Filter)
	option(q.Nested, "rsp-subtree", "full")
	option(q.ConfigOnly, "rsp-prop-include", "config-only")
	option(q.OrderBy != "", "order-by", q.OrderBy)
	option(q.PageSize > 0, "page", strconv.Itoa(q.Page))
	option(q.PageSize > 0, "page-size", strconv.Itoa(q.PageSize))

	target := escape(path) + ".json"
	options = append(options, more...)
	if len(options) > 0 {
		target += "?" + strings.Join(options, "&")
	}
	return request{method: http.MethodGet, target: target, paged: q.PageSize > 0, optional: q.DN == ""}
}

// escape percent-encodes as little as it can. The APIC checks a signature against the decoded URL,
// and the fewer escapes there are, the less that can differ between releases.
func escape(text string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if c <= ' ' || c >= 0x7f || strings.IndexByte(`"#%&+;<>?\`, c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}
