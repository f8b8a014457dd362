package intent

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func FuzzCompactAttributesSayWhatTheWholeObjectDoes(f *testing.F) {
	for _, object := range []string{
		`{}`, "{ \"a b\" : [ 1 ],\r\n\t\"device\" : \"r 1\" }", `{"a":[{"device":"x"},{"a":"}:\""}],"device":"r\u0031","z":null}`, `{"device":{"device":"x"}}`, `{"device":null}`,
		`{"a":1,"a":2}`, `{"a":{"b":1,"b":2}}`, `{"a":{"z":1},"a":2}`, `{"b":1,"a":1,"b":2}`, `{"\u0061":1,"a":2}`, `{"":1,"":2}`, `{"d\u0065vice":"x"}`,
	} {
		f.Add([]byte(object))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		object := jsontext.Value(text).Clone()
		if !object.IsValid(jsontext.AllowDuplicateNames(true)) || object.Compact() != nil || object.Kind() != '{' {
			return
		}
		read := func(object []byte) (device string, ok bool) {
			var members map[string]jsontext.Value
			if json.Unmarshal(object, &members) != nil {
				return "", false
			}
			_ = json.Unmarshal(members["device"], &device)
			return device, true
		}
		compact, member := compactAttributes(text)
		if same := jsontext.Value(compact).Clone(); same.Compact() != nil || string(same) != string(object) || len(compact) > len(text) {
			t.Errorf("%s is compacted to %s", text, compact)
		}
		want, wantOK := read(object)
		if got, ok := read(member); got != want || ok != wantOK {
			t.Errorf("%s gives %q, %v; want %q, %v", object, got, ok, want, wantOK)
		}
	})
}
