package intent

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

type objectSchema struct {
	Required   []string
	Properties map[string]struct{ Enum []any }
}

// TestSchemaIsTrue holds the published schema to the parser's keys, modes and required members.
func TestSchemaIsTrue(t *testing.T) {
	text, err := os.ReadFile("../schemas/intent.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema struct {
		objectSchema
		Defs struct{ Rule objectSchema } `json:"$defs"`
	}
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}

	rule := map[string]any{"name": "n", "description": "d", "targets": "r1", "labels": map[string]int{"a": 1}, "path": "/a", "mode": "merge", "value": 1}
	file := map[string]any{"$schema": "s", "version": 1, "definitions": 1, "rules": []any{rule}}
	accepted := func() bool {
		text, err := json.Marshal(file)
		if err == nil {
			_, err = Parse(strings.NewReader(string(text)), Options{})
		}
		return err == nil
	}
	check := func(schema objectSchema, keys []string, full map[string]any) {
		if got, want := slices.Sorted(maps.Keys(schema.Properties)), slices.Sorted(slices.Values(keys)); !slices.Equal(got, want) {
			t.Errorf("the schema has the keys %v, the parser %v", got, want)
		}
		for _, key := range keys {
			value, isGiven := full[key]
			delete(full, key)
			if required := slices.Contains(schema.Required, key) || key == "path"; accepted() == required {
				t.Errorf("the parser disagrees that %s is required: %v", key, required)
			}
			for _, full[key] = range schema.Properties[key].Enum {
				delete(rule, "value")
				if full[key] != "absent" {
					rule["value"] = 1
				}
				if !accepted() {
					t.Errorf("the parser refuses %s: %v", key, full[key])
				}
			}
			full[key], rule["value"] = value, 1
			if !isGiven {
				delete(full, key)
			}
		}
	}
	check(schema.objectSchema, fileKeys, file)
	check(schema.Defs.Rule, ruleKeys, rule)
	if got := schema.Defs.Rule.Properties["mode"].Enum; len(got) != len(modes) {
		t.Errorf("the schema has the modes %v, the parser %v", got, modes)
	}
}
