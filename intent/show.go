package intent

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/model"
)

// shownInstance is how `show -json` names an instance, in states and plans alike.
type shownInstance struct {
	Address  string `json:"address"`
	Mode     string `json:"mode"`
	Type     string `json:"type"`
	Provider string `json:"provider_name"`
}

func (s shownInstance) resource() model.Resource {
	resource := parseProvider(s.Provider, s.Type)
	resource.Address = s.Address
	return resource
}

// shownValues calls read for each resource of the root module and of all modules below it.
func (r *reader) shownValues(read func() error) error {
	var module func() error
	module = func() error {
		return r.members(func(name string) error {
			switch name {
			case "resources":
				return r.elements(read)
			case "child_modules":
				return r.elements(module)
			}
			return r.SkipValue()
		})
	}
	return r.member("root_module", module)
}

func (r *reader) keepShown() error {
	var shown struct {
		shownInstance
		Values    jsontext.Value `json:"values"`
		Sensitive jsontext.Value `json:"sensitive_values"`
		Tainted   bool           `json:"tainted"`
		Deposed   string         `json:"deposed_key"`
	}
	if err := r.decode(&shown); err != nil {
		return err
	}
	resource := shown.resource()
	if r.wantsData(shown.Mode, resource.Provider) {
		resource.Sensitive = sensitivePaths(shown.Sensitive, shown.Values)
		r.keepData(resource, shown.Values)
	}
	if !r.admit(shown.Mode, resource.Provider, shown.Deposed != "") {
		return nil
	}
	resource.Tainted = shown.Tainted
	resource.Sensitive = sensitivePaths(shown.Sensitive, shown.Values)
	return r.keep(resource, shown.Values)
}

func (r *reader) checkShownState() error {
	if !r.seen["values"] {
		return fmt.Errorf("%w: `show -json` prints this both when there is no state and when it is empty; pass the output of `state pull`", ErrAbsent)
	}
	if slices.ContainsFunc(r.doc.Resources, func(resource model.Resource) bool { return resource.Device == "" }) {
		r.warn("`show -json` leaves provider aliases out of a state; if they choose the device, pass the output of `state pull`")
	}
	return nil
}

// A mask has the shape of the value that it marks, with true at any depth.
func decodeMask(mask jsontext.Value) (decoded any) {
	_ = json.Unmarshal(mask, &decoded, jsontext.AllowDuplicateNames(true)) // an absent mask marks nothing
	return decoded
}

// markedPaths lists where a mask is true.
func markedPaths(paths [][]string, at []string, mask any) [][]string {
	if len(at) == maxAttributeDepth {
		mask = true // to hide too much is safe
	}
	switch mask := mask.(type) {
	case bool:
		if mask {
			paths = append(paths, slices.Clone(at))
		}
	case []any:
		for i, element := range mask {
			paths = markedPaths(paths, append(at, strconv.Itoa(i)), element)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(mask)) {
			paths = markedPaths(paths, append(at, name), mask[name])
		}
	}
	return paths
}

func sensitivePaths(mask, attributes jsontext.Value) [][]string {
	if mask.Kind() != 't' {
		return markedPaths(nil, nil, decodeMask(mask))
	}
	all, _ := decodeMask(attributes).(map[string]any)
	for name := range all {
		all[name] = true
	}
	return markedPaths(nil, nil, all)
}
