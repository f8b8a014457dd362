package jsondoc_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

func parse(t *testing.T, text string) *jsondoc.Value {
	t.Helper()
	value, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestNumbersAndOrderAreKept(t *testing.T) {
	const text = `{"z":18446744073709551617,"a":[1.10,1e3,true,null,"é\n"],"":{}}`
	if got := parse(t, " "+text+"\r\n").JSON(); string(got) != text {
		t.Errorf("got %s", got)
	}
}

func TestLookUpsPassThroughWhatIsAbsent(t *testing.T) {
	v := parse(t, `{"list": [{"name": "a"}], "later": "\u0000unknown"}`)
	if got := v.At("list", "0", "name").String(); got != "a" {
		t.Errorf("got %q", got)
	}
	for _, path := range [][]string{{"list", "1", "name"}, {"list", "-1"}, {"list", "name"}, {"none", "0"}, {"later"}} {
		if found := v.At(path...); found.IsSet() || found.String() != "" {
			t.Errorf("%v is set", path)
		}
	}
}

func TestConcealLeavesOnlyTheShape(t *testing.T) {
	v := parse(t, `{"keys": [{"id": 7, "text": "CANARY", "none": null}]}`)
	changed := v.Conceal()
	if got, want := string(v.JSON()), `{"keys":[{"id":"\u0000unknown","text":"\u0000unknown","none":null}]}`; !changed || got != want {
		t.Errorf("got %s", got)
	}
}

func TestErrorsGiveThePlaceAndNoContent(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "line 1, column 1: the JSON ends too early",
		`{"a": "CANARY`:                       "the JSON ends too early",
		"{\n  \"CANARY\": CANARY}":            "line 2, column 13: this is not valid JSON",
		`{} "CANARY"`:                         "line 1, column 3: more text follows the JSON value",
		strings.Repeat("[", model.MaxDepth+1): "nested more than 128 deep",
	} {
		if _, err := jsondoc.Parse([]byte(text)); err == nil || !strings.HasSuffix(err.Error(), want) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

// FuzzParse holds Parse to encoding/json: both take the same texts, and mean the same by them.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,"x\u00e9\ud83d",null,true],"a":{}}`, `"\u0000unknown"`, "[\"\xff\"]", `[1,]`, `{"a" 1}`, "1\v", "[}"} {
		f.Add([]byte(seed))
	}
	decode := func(data []byte) (value any) {
		_ = json.Unmarshal(data, &value) // a failure shows as a difference
		return value
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		given := bytes.Clone(data)
		value, err := jsondoc.Parse(given)
		if !bytes.Equal(given, data) {
			t.Fatal("it changed its input")
		}
		if err != nil && strings.Contains(err.Error(), "nested more") {
			return
		}
		if valid := json.Valid(data); valid != (err == nil) {
			t.Fatalf("valid is %t, and the error %v", valid, err)
		}
		if err != nil {
			return
		}
		if again := value.JSON(); !utf8.Valid(again) || !reflect.DeepEqual(decode(again), decode(data)) {
			t.Fatalf("it came back as %q", again)
		}
	})
}

func TestALongArrayOrObjectHasNoSpareRoom(t *testing.T) {
	const count = 10_000
	for _, text := range []string{"[" + strings.Repeat(`[1,{"a":2}],`, count-1) + "3]", "{" + strings.Repeat(`"a":[1],`, count-1) + `"b":3}`} {
		outer, err := jsondoc.Parse([]byte(`{"before":1,"long":` + text + `,"after":2}`))
		if long := outer.Get("long"); err != nil || string(long.JSON()) != text || cap(long.Items) != count || len(outer.Items) != 3 {
			t.Errorf("%.20s… came back otherwise, or with room for %d: %v", text, cap(long.Items), err)
		}
	}
}

func TestASparseDocumentKeepsItsOutline(t *testing.T) {
	parse := func(text string) (string, uint64) {
		value, outline, err := jsondoc.ParseSparse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return string(value.JSON()), outline
	}
	text, outline := parse(`{"a":null,"b":[null,{"c":null,"d":1}]}`)
	_, same := parse(`{"a":1,"b":[{"c":2,"d":null}]}`)
	_, other := parse(`{"c":null,"b":[{"a":null,"d":1}]}`)
	if text != `{"b":[null,{"d":1}]}` || outline != same || outline == other {
		t.Errorf("got %s, and the outlines %d, %d and %d", text, outline, same, other)
	}
}
