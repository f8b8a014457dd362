package iosxe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/text/suggest"
	"github.com/netdrift/netdrift/model"
)

// WirePath gives a path as gNMI's origin rfc7951 takes it: with a module's name wherever the module changes.
// Schema().ParsePath reads it back.
func (*Platform) WirePath(path model.Path) string { return wirePath(path) }

func wirePath(path model.Path) string {
	var text strings.Builder
	for _, step := range path {
		keys := strings.TrimPrefix(model.Path{step}.String(), "/"+step.Schema.Name)
		text.WriteString("/" + wireName(step.Schema) + keys)
	}
	return text.String()
}

// Subtree implements platform.Platform. A flag's content is true, [null] or {}.
func (p *Platform) Subtree(text string, content []byte) (model.Path, model.Node, error) {
	path, err := p.schema.ParsePath(text)
	if name, ok := errors.AsType[*model.NameError](err); ok {
		if name.Parent == p.schema && p.schema.Child("native").Child(name.Name) != nil {
			return nil, model.Node{}, errors.New("start the path with /native")
		}
		err = unknownName(name.Parent, name.Name)
	}
	if err != nil {
		return nil, model.Node{}, err
	}
	if len(path) == 0 {
		return nil, model.Node{}, errors.New("the path must name a node, such as /native")
	}
	step := path.Last()
	s := step.Schema
	switch {
	case s.IsKey():
		return nil, model.Node{}, fmt.Errorf("%s is a key, so end the path at its entry of %s", s.Name, s.Parent().Name)
	case len(content) == 0:
		return path, model.Node{}, nil
	case isList(s) && step.Keys() == nil:
		return nil, model.Node{}, fmt.Errorf("%s is a list: name one entry, or end the path above it and put %[1]s in the value", s.Name)
	}
	holder, err := p.decodeContent(step, content, true)
	if err != nil {
		return nil, model.Node{}, withoutPlace(err)
	}
	node := p.finish(p.schema.Step().Empty().With(path.Parent(), existingOrEmpty(holder, model.Path{step}))).At(path)
	if !node.Exists() {
		node = step.Empty()
	}
	return path, node, nil
}

// checkValue refuses what no device could hold, such as the "no" that other YAML readers take for false.
func checkValue(s *model.Schema, value string) error {
	t := typeOfLeaf(s)
	onlyNumbers := len(t.Members) > 0 && !slices.ContainsFunc(t.Members, func(member string) bool { return !isIntegerType(member) })
	switch {
	case t.isOnly("boolean") && value != "true" && value != "false":
		return fmt.Errorf("%s takes true or false", s.Name)
	case onlyNumbers && !isDigits(strings.TrimLeft(s.Canonical(value), "+-")):
		return fmt.Errorf("%s takes a whole number", s.Name)
	}
	return nil
}

// withoutPlace drops the line and column, which are those of JSON that the user never saw.
func withoutPlace(err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return cause
	}
	return err
}

func unknownName(parent *model.Schema, name string) error {
	_, local := splitName(name)
	return &model.NameError{Parent: parent, Name: name, Nearest: suggest.Nearest(local, childNames(parent))}
}
