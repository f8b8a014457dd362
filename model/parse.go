package model

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// MaxDepth bounds the steps of a path. Decoders hold trees to it too.
const MaxDepth = 128

// Element is one step of a path as text, before a schema has seen it.
type Element struct {
	Name string
	Keys map[string]string
}

// NameError reports a name that a schema does not have.
type NameError struct {
	Parent  *Schema
	Name    string
	Nearest string // the closest valid name, where the platform has filled it in
}

func (e *NameError) Error() string {
	text := fmt.Sprintf("unknown name %q", e.Name)
	if e.Parent != nil && e.Parent.Name != "" {
		text += " below " + e.Parent.Name
	}
	if e.Nearest != "" {
		text += fmt.Sprintf("; did you mean %q?", e.Nearest)
	}
	return text
}

// SplitPath reads the gNMI string form, in which a backslash escapes ] and itself in a key.
func SplitPath(text string) ([]Element, error) {
	var elements []Element
	for rest := strings.TrimPrefix(text, "/"); rest != ""; rest = strings.TrimPrefix(rest, "/") {
		end := strings.IndexAny(rest, "/[")
		if end < 0 {
			end = len(rest)
		}
		element := Element{Name: rest[:end]}
		if element.Name == "" {
			return nil, fmt.Errorf("element %d of the path has no name", len(elements)+1)
		}
		for rest = rest[end:]; strings.HasPrefix(rest, "["); {
			var err error
			rest, err = element.readKey(rest[1:])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", element.Name, err)
			}
		}
		if rest != "" && rest[0] != '/' {
			return nil, fmt.Errorf(`%s: text follows its keys; write \] for a bracket inside a key`, element.Name)
		}
		elements = append(elements, element)
		if len(elements) > MaxDepth {
			return nil, fmt.Errorf("the path has more than %d elements", MaxDepth)
		}
	}
	return elements, nil
}

func (e *Element) readKey(text string) (rest string, err error) {
	name, text, ok := strings.Cut(text, "=")
	if !ok || name == "" || strings.Contains(name, "]") {
		return "", errors.New("write a key as [name=value]")
	}
	var value strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == ']' {
			if e.Keys == nil {
				e.Keys = map[string]string{}
			}
			e.Keys[name] = value.String()
			return text[i+1:], nil
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		value.WriteByte(text[i])
	}
	return "", fmt.Errorf("key %s lacks its closing bracket", name)
}

// ParsePath reads the gNMI string form, starting below s.
func (s *Schema) ParsePath(text string) (Path, error) {
	elements, err := SplitPath(text)
	if err != nil {
		return nil, err
	}
	return s.Resolve(elements)
}

// ParseExact reads back what Path.Exact wrote. Unlike ParsePath it also finds adopted nodes.
func (s *Schema) ParseExact(text string) (Path, error) {
	elements, err := SplitPath(text)
	if err != nil {
		return nil, err
	}
	return s.resolve(elements, (*Schema).childOrAdopted)
}

// childOrAdopted prefers, of the adopted children that share a name, one that has the element's keys.
func (s *Schema) childOrAdopted(element Element) *Schema {
	found := s.Child(element.Name)
	if found != nil {
		return found
	}
	for _, child := range s.children.Load().byIndex {
		if child.Name != element.Name {
			continue
		}
		isList := child.Shape == List || child.Shape == LeafList
		if _, err := child.keyedStep(element.Keys); err == nil || !isList && len(element.Keys) == 0 {
			return child
		}
		found = cmp.Or(found, child)
	}
	return found
}

// Resolve finds elements below s. Only the last may be a list without its keys. An unknown name gives a *NameError.
func (s *Schema) Resolve(elements []Element) (Path, error) {
	return s.resolve(elements, func(s *Schema, element Element) *Schema { return s.Child(element.Name) })
}

func (s *Schema) resolve(elements []Element, find func(*Schema, Element) *Schema) (Path, error) {
	path := make(Path, 0, len(elements))
	for i, element := range elements {
		child := find(s, element)
		if child == nil {
			return nil, &NameError{Parent: s, Name: element.Name}
		}
		step := child.Step()
		if len(element.Keys) > 0 || child.Shape == List && i < len(elements)-1 {
			var err error
			step, err = child.keyedStep(element.Keys)
			if err != nil {
				return nil, err
			}
		}
		path, s = append(path, step), child
	}
	return path, nil
}

func (s *Schema) keyedStep(given map[string]string) (Step, error) {
	if s.Shape != List && s.Shape != LeafList {
		return Step{}, fmt.Errorf("%s is not a list, so it takes no keys", s.Name)
	}
	names := s.Keys
	if len(names) == 0 {
		names = []string{valueKey}
	}
	keys := make([]string, len(names))
	for i, name := range names {
		var ok bool
		keys[i], ok = given[name]
		if !ok || len(given) != len(names) {
			return Step{}, fmt.Errorf("write an entry of %s as %s[%s=…]", s.Name, s.Name, strings.Join(names, "=…]["))
		}
	}
	return s.Step(keys...), nil
}
