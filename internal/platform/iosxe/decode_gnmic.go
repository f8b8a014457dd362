package iosxe

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// gnmicNotification is one element of the array that "gnmic get" prints.
type gnmicNotification struct {
	Source  string `json:"source"`
	Prefix  string `json:"prefix"`
	Updates []struct {
		Path   string                    `json:"Path"`
		Values map[string]jsontext.Value `json:"values"`
	} `json:"updates"`
}

const gnmicAdvice = "run: gnmic get --encoding json_ietf --path rfc7951:/" + NativeRoot

// isArrayOfObjects tells JSON from a terminal's log, which may begin with a bracket too.
func isArrayOfObjects(text []byte) bool {
	rest, isArray := bytes.CutPrefix(text, []byte("["))
	return isArray && bytes.HasPrefix(bytes.TrimSpace(rest), []byte("{"))
}

// decodeGNMIc reads the output of "gnmic get" for whole roots.
func (p *Platform) decodeGNMIc(data []byte) (model.Node, error) {
	var notifications []gnmicNotification
	err := json.Unmarshal(data, &notifications, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if _, isShape := errors.AsType[*json.SemanticError](err); isShape {
		return model.Node{}, errNotIOSXE
	}
	if err != nil {
		return model.Node{}, jsondoc.Locate(data, 0, err)
	}
	tree, updates := p.schema.Step().Empty(), 0
	for _, notification := range notifications {
		if notification.Source != notifications[0].Source {
			return model.Node{}, errors.New("this output of gnmic is from several devices; give that of one")
		}
		for _, update := range notification.Updates {
			for _, value := range update.Values {
				updates++
				tree, err = p.withGNMIcValue(tree, notification.Prefix+"/"+update.Path, value)
				if err != nil {
					return model.Node{}, fmt.Errorf("update %d of gnmic's output: %w", updates, err)
				}
			}
		}
	}
	if updates == 0 {
		return model.Node{}, fmt.Errorf("%w, or what gnmic prints; %s", errNotIOSXE, gnmicAdvice)
	}
	return tree, nil
}

func (p *Platform) withGNMIcValue(tree model.Node, path string, value []byte) (model.Node, error) {
	// gnmic writes the origin before the path, and a slash between them only at times.
	name := strings.Trim(strings.TrimPrefix(strings.Trim(path, "/"), "rfc7951:"), "/")
	if strings.ContainsAny(name, "/[") {
		return model.Node{}, errors.New("it is only a part of a configuration; " + gnmicAdvice)
	}
	if name != "" {
		value = fmt.Appendf(nil, "{%s:%s}", appendQuoted(nil, name), value)
	}
	roots, err := p.decodeJSON(value, true)
	return tree.Merge(roots), withoutPlace(err)
}
