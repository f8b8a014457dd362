package ndo

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/internal/text/suggest"
	"github.com/netdrift/netdrift/model"
)

// Subtree reads a rule's path, and its content in the form of NDO's documents.
func (p *Platform) Subtree(text string, content []byte) (model.Path, model.Node, error) {
	path, err := p.parsePath(text)
	if err != nil || len(content) == 0 {
		return path, model.Node{}, err
	}
	v, err := jsondoc.Parse(content)
	if err != nil {
		return nil, model.Node{}, err
	}
	hideURLPasswords(v)
	last := path.Last()
	d := decoder{rule: true}
	d.Start(last.Schema.Parent().Step())
	switch shape := last.Schema.Shape; {
	case shape == model.List && last.Keys() != nil:
		err = d.object(last, v)
	case shape == model.LeafList && last.Keys() != nil:
		d.Add(last.Empty())
	case shape == model.List || shape == model.LeafList:
		err = fmt.Errorf("give the list %s as a member of the value of its parent, or name one entry in the path", shapeOf(last.Schema).member)
	default:
		err = d.member(last.Schema, v)
	}
	if err != nil {
		return nil, model.Node{}, err
	}
	return path, d.Finish().Child(last), nil
}

func (p *Platform) parsePath(text string) (model.Path, error) {
	elements, err := model.SplitPath(text)
	if err != nil {
		return nil, err
	}
	schema := p.schema
	for i, element := range elements {
		s := shapeOf(schema)
		child := s.find(element.Name, sorted(element.Keys))
		if child == nil {
			child = s.anyView(element.Name)
		}
		if child == nil || strings.HasPrefix(element.Name, "@") {
			return nil, unknownName(schema, element.Name)
		}
		elements[i].Name, schema = child.Name, schema.Child(child.Name)
	}
	path, err := p.schema.Resolve(elements)
	if err != nil {
		return nil, err
	}
	if len(path) > 0 {
		if _, document := documentOf(path[0]); document != "" {
			return path, nil
		}
	}
	return nil, errors.New("start the path with one document and its id, as in /schemas[id=ID]")
}

// viewFor chooses how a rule's entries are identified, where there are several ways: by the keys they have.
func (s *shape) viewFor(member string, entry *jsondoc.Value) *shape {
	var chosen *shape
	for _, child := range s.children {
		if child.member == member && (chosen == nil || child.hasKeys(entry) && (!child.positional() || !chosen.hasKeys(entry))) {
			chosen = child
		}
	}
	return chosen
}

func (s *shape) hasKeys(entry *jsondoc.Value) bool {
	return s.positional() || slices.ContainsFunc(s.Keys, func(key string) bool { return entry.At(strings.Split(key, "/")...).IsSet() })
}

// checkNames refuses a member that the table lacks, which could not be compared, and an entry without its key.
func checkNames(schema *model.Schema, object *jsondoc.Value) error {
	s := shapeOf(schema)
	for member := range object.All() {
		inKey := slices.ContainsFunc(s.Keys, func(key string) bool { return strings.HasPrefix(key, member.Name+"/") })
		child := s.viewFor(member.Name, member.Get("0"))
		if child == nil && !inKey {
			return unknownName(schema, member.Name)
		}
		if member.Is(jsondoc.Null) {
			return fmt.Errorf("%s has no value", member.Name)
		}
		for entry := range member.All() {
			if child != nil && child.Shape == model.List && member.Is(jsondoc.Array) && !child.hasKeys(entry) {
				return fmt.Errorf("an entry of %s lacks its %s", member.Name, strings.Join(child.Keys, " and "))
			}
		}
	}
	return nil
}

func unknownName(parent *model.Schema, name string) error {
	var members []string
	for _, child := range shapeOf(parent).children {
		if !strings.HasPrefix(child.member, "@") {
			members = append(members, child.member)
		}
	}
	return &model.NameError{Parent: parent, Name: name, Nearest: suggest.Nearest(name, slices.Values(members))}
}
