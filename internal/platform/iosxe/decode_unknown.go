package iosxe

import (
	"strings"

	"github.com/netdrift/netdrift/model"
)

// jsonReader is the elementReader of one member's value. It gives the elements that XML would have for that.
type jsonReader struct {
	*jsonDecoder
	name    string
	started bool
	open    []openValue // the objects and arrays that have not ended
}

type openValue struct {
	name    string
	isArray bool
}

func (r *jsonReader) next() (element, bool, error) {
	for {
		name, ok, err := r.nextValue()
		if err != nil || !ok {
			return element{}, false, err
		}
		switch kind := r.tokens.PeekKind(); {
		case strings.HasPrefix(name, "@"): // an annotation is no configuration
			err = r.tokens.SkipValue()
		case kind == '[' || kind == '{':
			r.open = append(r.open, openValue{name, kind == '['})
			err = r.descend()
			if kind == '{' {
				return r.object(name, err)
			}
		case kind == 'n':
			return element{name: name}, true, r.skip()
		default:
			text, err := r.scalar()
			return element{name: name, text: string(text)}, true, err
		}
		if err != nil {
			return element{}, false, err
		}
	}
}

func (r *jsonReader) descend() error {
	if r.tokens.StackDepth() >= model.MaxDepth || r.Depth()+len(r.open) > model.MaxDepth {
		return errTooDeep
	}
	return r.skip()
}

// object returns the element of an object that has just been entered, which is no parent if it ends at once.
func (r *jsonReader) object(name string, err error) (element, bool, error) {
	if err != nil || r.tokens.PeekKind() != '}' {
		return element{name: name, isParent: true}, true, err
	}
	r.open = r.open[:len(r.open)-1]
	return element{name: name}, true, r.skip()
}

// nextValue moves to the next value of the innermost object, and returns its name. It reports false as that object ends.
func (r *jsonReader) nextValue() (name string, ok bool, err error) {
	if !r.started {
		r.started = true
		return r.name, true, nil
	}
	for len(r.open) > 0 {
		innermost := r.open[len(r.open)-1]
		switch kind := r.tokens.PeekKind(); {
		case kind == ']' || kind == '}':
			r.open = r.open[:len(r.open)-1]
			if err := r.skip(); err != nil || !innermost.isArray {
				return "", false, err
			}
		case innermost.isArray:
			return innermost.name, true, nil
		default:
			text, err := r.scalar()
			return string(text), true, err
		}
	}
	return "", false, nil
}
