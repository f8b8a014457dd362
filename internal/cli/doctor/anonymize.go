package doctor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/internal/cli/check"
)

var (
	// nameMember matches the JSON members that hold a name or free text, even if that is one word in lower case.
	nameMember = regexp.MustCompile(`(?i)name|descr|remark|banner|contact|location|alias|annotation|owner|mail|phone|domain|host|word|vrf|user|` +
		`comment|label|tag|serial|text|message|group|list|map|policy|acl|server|forwarding|signer|chain|trustpoint|profile|pool|` +
		`^(id|sn|in|out|input|output|key|value|match|class|zone|ip|line|cli)$`)
	// keywordMember matches the members whose values the decoders need.
	keywordMember = regexp.MustCompile(`(?i)(type|status|version)$|^(tCl|class|roles|roots|refused)$`)
	// keyword matches what a model's enumeration, an identity, an id or a masked secret looks like.
	keyword = regexp.MustCompile(`^([a-z0-9][a-z0-9-]*|(Cisco-IOS-XE-|ietf-|openconfig-)[\w-]+:[\w-]+)$`)
	// neutral matches what is kept in any member: text without a letter, an NDO id, a masked secret and a product's own names.
	neutral = regexp.MustCompile(`^(\PL*|[0-9a-f]{24}|secret:\S+|\(secret\)|default|common|infra|mgmt|admin|read-all|all|true|false|yes|no)$`)
	// rnName matches the name in one part of a DN, such as "tn-shop" or "rsdomAtt-[uni/phys-lab]".
	rnName = regexp.MustCompile(`((?:^|/|\[)[A-Za-z0-9]+-)([^/\[\]?]+)`)
)

// emptyText stands for a configuration in CLI text, where nothing tells a name from a keyword.
const emptyText = "version 0.0\nend\n"

// anonymizer replaces names and addresses, each always by the same stand-in, so that references still fit.
type anonymizer struct {
	names     map[string]string
	addresses addressMap
}

// Anonymize replaces the addresses and names in a recording of these subjects, and drops its free text.
func (r *Recording) Anonymize(subjects []check.Subject) error {
	a := &anonymizer{names: map[string]string{}, addresses: addressMap{}}
	for i, t := range r.Targets {
		t.Name = a.name(t.Name)
		a.name(subjects[i].Config.Username)
		// The first pass learns the names, so that the second finds them in any member.
		if _, err := a.document(t.Config); err != nil {
			return fmt.Errorf("anonymize target %s: %w", subjects[i].Config.Name, err)
		}
	}
	for _, t := range r.Targets {
		t.Config, _ = a.document(t.Config) // The first pass has read it.
		if t.Text != "" {
			t.Text = emptyText
		}
		for i, root := range t.Roots {
			t.Roots[i] = a.path(root)
		}
		for _, e := range t.Endpoints {
			a.endpoint(e)
		}
	}
	r.Anonymized = true
	return nil
}

func (a *anonymizer) endpoint(e *Endpoint) {
	host, port, _ := net.SplitHostPort(e.Address)
	e.Address = net.JoinHostPort(a.value("host", host), port)
	if e.Protocol == viaBackup {
		e.Address = ""
	}
	for i := range e.Steps {
		e.Steps[i].Detail, e.Steps[i].Cure = "", nil
	}
	for i, exchange := range e.Exchanges {
		// A message about the connection is this machine's own, and can name certificates, files and a jump host.
		if exchange.Status == "Unavailable" && !e.has(busy) {
			exchange.Message = ""
		}
		e.Exchanges[i].Message = a.sentence(exchange.Message)
	}
}

// sentence replaces the known names, and all addresses, in a device's own words.
func (a *anonymizer) sentence(text string) string {
	if text == "" {
		return ""
	}
	var pairs []string
	longestFirst := func(x, y string) int { return cmp.Compare(len(y), len(x)) }
	for _, name := range slices.SortedFunc(maps.Keys(a.names), longestFirst) {
		if len(name) > 2 && strings.Contains(text, name) {
			pairs = append(pairs, name, a.names[name])
		}
	}
	return a.addresses.replace(strings.NewReplacer(pairs...).Replace(text))
}

// document rewrites each string of a snapshot, knowing the member that holds it.
func (a *anonymizer) document(snapshot rawJSON) (rawJSON, error) {
	var out bytes.Buffer
	decoder, encoder := jsontext.NewDecoder(bytes.NewReader(snapshot), lenient), jsontext.NewEncoder(&out, lenient)
	members := map[int]string{} // by depth; an array has the member that holds it
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return bytes.TrimSpace(out.Bytes()), nil
		}
		if err != nil {
			return nil, err
		}
		depth := decoder.StackDepth()
		switch kind, count := decoder.StackIndex(depth); {
		case token.Kind() == '[':
			members[depth] = members[depth-1]
		case token.Kind() != '"':
		case kind == '{' && count%2 == 1:
			name := token.String()
			members[depth] = name[strings.LastIndexByte(name, ':')+1:]
		default:
			token = jsontext.String(a.value(members[depth], token.String()))
		}
		if err := encoder.WriteToken(token); err != nil {
			return nil, err
		}
	}
}

func (a *anonymizer) value(member, text string) string {
	switch {
	case isAddress(text), neutral.MatchString(text):
		return a.addresses.replace(text)
	case member == "roles":
		domain, role, _ := strings.Cut(text, "/")
		return a.name(domain) + "/" + a.name(role)
	case member == "rn", strings.HasPrefix(text, "uni/"), strings.HasPrefix(text, "topology/"), strings.HasPrefix(text, "/schemas/"):
		return a.path(text)
	case keywordMember.MatchString(member):
		return text
	case nameMember.MatchString(member), !keyword.MatchString(text):
		return a.name(text)
	}
	return cmp.Or(a.names[text], text)
}

// path replaces the names in a DN, in an NDO reference or in a root.
func (a *anonymizer) path(text string) string {
	switch {
	case strings.HasPrefix(text, "/schemas/"): // Kinds and names alternate.
		parts := strings.Split(text, "/")
		for i := 2; i < len(parts); i += 2 {
			parts[i] = a.name(parts[i])
		}
		return strings.Join(parts, "/")
	case strings.HasPrefix(text, "api/"): // A root has a name only in {SCHEMA/TEMPLATE}.
		return templateInRoot.ReplaceAllStringFunc(text, func(match string) string { return "/" + a.name(match[1:len(match)-1]) + "}" })
	case strings.Contains(text, ":") && !strings.ContainsAny(text, "/["): // A YANG module and its top node.
		return text
	}
	return a.addresses.replace(rnName.ReplaceAllStringFunc(text, func(match string) string {
		parts := rnName.FindStringSubmatch(match)
		return parts[1] + a.name(parts[2])
	}))
}

var templateInRoot = regexp.MustCompile(`/[^/{}]+}`)

// name returns the stand-in for a name.
func (a *anonymizer) name(text string) string {
	if neutral.MatchString(text) {
		return text
	}
	if a.names[text] == "" {
		a.names[text] = fmt.Sprint("name", len(a.names)+1)
	}
	return a.names[text]
}
