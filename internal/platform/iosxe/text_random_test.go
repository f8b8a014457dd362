package iosxe

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

var mangledRounds = flag.Int("mangled", 150, "how many mangled texts to try")

// mangle returns some rows of a text, with words dropped, repeated or taken from elsewhere in it.
func mangle(random *rand.Rand, rows, words []string) string {
	var text strings.Builder
	for _, row := range rows[random.IntN(len(rows)):] {
		line := strings.Fields(row)
		switch at := random.IntN(len(line) + 1); random.IntN(8) {
		case 0:
			line = line[:at]
		case 1:
			line = append(line[:at], words[random.IntN(len(words))])
		case 2:
			line = append([]string{"no"}, line...)
		case 3:
			text.WriteString(row + "\n")
		}
		text.WriteString(row[:len(row)-len(strings.TrimLeft(row, " "))] + strings.Join(line, " ") + "\n")
	}
	return text.String()
}

// A baseline is stored as its encoded text, so a tree that came back different would be a false alarm after each restart.
func TestAnyTextSurvivesEncodingAndAnySnippetIsJudged(t *testing.T) {
	text := readFile(t, "testdata/switch.txt")
	rows := strings.Split(strings.NewReplacer("\nend\n", "\n", "^C", "", "banner", "").Replace(text), "\n")
	words := append(strings.Fields(strings.Join(rows, " ")), "key", "password", "*", "#", "_", "{{ a }}", "(secret)", "range", "seq", "sequence")
	random := rand.New(rand.NewPCG(17, 2))
	for range *mangledRounds {
		live, err := xe.DecodeText([]byte("hostname a\n" + mangle(random, rows, words) + "end\n"))
		if err != nil {
			continue
		}
		encoded, _ := xe.Encode(live)
		if again := decode(t, encoded); again.Digest() != live.Digest() {
			t.Fatalf("after encoding: %q", brief(sinceBaseline(live, again)))
		}
		snippet, err := xe.RedactSnippet(mangle(random, rows, words))
		if err != nil {
			continue
		}
		claims := model.NewClaims(xe.Schema(), xe)
		mode := []model.Mode{model.Merge, model.Exact, model.Absent}[random.IntN(3)]
		xe.DeclareSnippet(claims, &model.Owner{}, platform.Snippet{Text: snippet, Mode: mode}, live)
		for _, f := range compare.All(claims, live, compare.Options{}) {
			if lines := strings.Join(xe.Commands(f, live).Diff, "\n"); strings.Contains(lines, "secret:") {
				t.Fatalf("%s is shown as %q", f.Path, lines)
			}
		}
	}
}
