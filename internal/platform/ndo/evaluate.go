package ndo

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// scope is where the table's values find their attributes: in a resource, or in an entry of one of its lists.
//
// Each evaluation gives a text and whether there is one. The text is model.Unknown if it depends on what is not known.
type scope struct {
	*declaration

	attributes *jsondoc.Value
	outer      *scope
	prefix     string // of the attributes' names in findings
	position   int
}

// own returns an attribute of this scope alone.
func (s *scope) own(name string) *jsondoc.Value {
	v := s.attributes
	for part := range strings.SplitSeq(name, ".") {
		if part != "" && !v.Is(jsondoc.Unknown) {
			v = v.Get(part)
		}
	}
	// The provider writes this for a member that NDO left out.
	if v.String() == "{}" {
		return nil
	}
	return v
}

// find returns an attribute of the innermost scope that has one of that name.
func (s *scope) find(name string) *jsondoc.Value {
	switch name {
	case "@position":
		return new(quoted(strconv.Itoa(s.position)))
	case "@number":
		return new(quoted(strconv.Itoa(s.position + 1)))
	case "@major":
		return new(quoted(fact(s.live, "major")))
	case "@standalone":
		return new(quoted(fact(s.live, "standalone", s.find("id").String())))
	}
	if values, ok := s.resource.Let[name]; ok {
		_, text, _ := s.choose(values)
		return new(quoted(text))
	}
	if first, _, _ := strings.Cut(name, "."); first != "" && s.attributes.Get(first) == nil && s.outer != nil {
		return s.outer.find(name)
	}
	return s.own(name)
}

func scalar(v *jsondoc.Value) (string, bool) {
	if v.Is(jsondoc.Unknown) {
		return model.Unknown, true
	}
	return v.String(), v.IsScalar()
}

// fill replaces the placeholders in a text. It gives none if one of them is empty.
func (s *scope) fill(template string) (string, bool) {
	var text strings.Builder
	unknown := false
	for {
		before, after, more := strings.Cut(template, "{")
		text.WriteString(before)
		if !more {
			break
		}
		var names, part string
		names, template, _ = strings.Cut(after, "}")
		for name := range strings.SplitSeq(names, "|") {
			part, _ = scalar(s.find(name))
			if part != "" {
				break
			}
		}
		if part == "" {
			return "", false
		}
		unknown = unknown || part == model.Unknown
		text.WriteString(part)
	}
	if unknown {
		return model.Unknown, true
	}
	return text.String(), true
}

// holds reports whether a guard may hold, and whether that is certain.
func (s *scope) holds(g guard) (holds, certain bool) {
	certain = true
	for name, c := range g {
		v := s.find(name)
		if v.Is(jsondoc.Unknown) {
			certain = false
		} else if !c.accepts(v) {
			return false, true
		}
	}
	return true, certain
}

func (c condition) accepts(v *jsondoc.Value) bool {
	switch {
	case c.state != "":
		return (c.state == "unset") == (len(itemsOf(v)) == 0 && isEmpty(v))
	case c.Not != nil:
		return !slices.Contains(c.Not, v.String())
	case c.Prefix != "":
		return strings.HasPrefix(v.String(), c.Prefix)
	}
	return v.IsScalar() && slices.Contains(c.oneOf, v.String())
}

func itemsOf(v *jsondoc.Value) []jsondoc.Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// choose returns the first value that is not empty, or else the first that is.
func (s *scope) choose(values choice) (chosen value, text string, ok bool) {
	for _, v := range values {
		if candidate, given := s.evaluate(v); candidate != "" {
			return v, candidate, true
		} else if given && !ok {
			chosen, ok = v, true
		}
	}
	return chosen, "", ok
}

func (s *scope) evaluate(v value) (text string, ok bool) {
	holds, certain := s.holds(v.When)
	switch {
	case !holds:
		return "", false
	case v.Is != "":
		text, ok = v.Is, true
	case strings.Contains(v.From, "{"):
		text, ok = s.fill(v.From)
	case strings.HasPrefix(v.From, "@"):
		text, ok = scalar(s.find(v.From))
	default:
		text, ok = scalar(s.own(v.From))
	}
	if ok && !certain {
		return model.Unknown, true
	}
	if spelt, differs := v.Values[text]; differs {
		return spelt, ok
	}
	if v.Lookup != "" && text != "" && text != model.Unknown {
		return s.lookUp(v, text), true
	}
	return text, ok
}

// lookUp returns the id of the object of that name. If NDO has none, the name stays, and so matches nothing.
func (s *scope) lookUp(v value, name string) string {
	words, document := []string{v.Lookup}, nodeTypesPath
	if v.Lookup != "service_node_type" {
		schema, template := s.find("schema_id").String(), s.find("template_name").String()
		words = append(words, fact(s.live, "tenant", schema, template))
		document = fmt.Sprintf("%s?type=%s&tenant-id={%s/%s}&include-common=true", objectsPath, v.Lookup, schema, template)
		if words[1] == "" { // the template is gone, and all in it
			s.reads = append(s.reads, document)
			return name
		}
	}
	s.reads = append(s.reads, document)
	if s.live.Exists() && fact(s.live, words...) == "" {
		s.gap(s.nameOf(v), platform.Unsupported, "the documents lack the list that gives the id of a "+v.Lookup)
		return model.Unknown
	}
	return cmp.Or(fact(s.live, append(words, name)...), name)
}

// nameOf returns the attribute that findings name for a value.
func (s *scope) nameOf(v value) string {
	name := v.From
	if strings.Contains(name, "{") {
		name = name[strings.LastIndex(name, "{")+1 : strings.LastIndex(name, "}")]
		name, _, _ = strings.Cut(name, "|")
	}
	return strings.TrimSuffix(s.prefix+strings.TrimPrefix(name, "."), ".")
}
