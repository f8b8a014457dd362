package suggest

import (
	"strings"
	"testing"
)

func TestInstead(t *testing.T) {
	keys := []string{"settle", "interval", "confirm"}
	for _, test := range []struct {
		word    string
		choices []string
		want    string
	}{
		{"Intervall", keys, `did you mean "interval"?`},
		{"colour", keys, "choose from confirm, interval, settle"},
		{"ｉｎｔｅｒｖａｌ", keys, "choose from confirm, interval, settle"},
		{"", keys, "choose from confirm, interval, settle"},
		{strings.Repeat("x", 1<<20), keys, "choose from confirm, interval, settle"},
		{"r1", nil, "there are none"},
		{"spine", strings.Split("abcdefghijklmnopqrstuv", ""), "s, t, and 2 more"},
	} {
		if got := Instead(test.word, test.choices); !strings.HasSuffix(got, test.want) {
			t.Errorf("%.20q gave %q, want %q", test.word, got, test.want)
		}
	}
}
