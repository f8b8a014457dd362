package shell_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/internal/text/shell"
)

func TestAShellReadsTheWordsBack(t *testing.T) {
	words := []string{"r1.lab", "", "a b", `x["it's"]`, "$(echo no)", "`echo no`", "*", "~", "a\nb", `\`, "é;|&"}
	line := shell.Join(append([]string{"printf", "<%s>"}, words...)...)
	got, err := exec.CommandContext(t.Context(), testenv.Program(t, "sh"), "-c", line).Output()
	if want := "<" + strings.Join(words, "><") + ">"; err != nil || string(got) != want {
		t.Errorf("%s printed %q, %v; want %q", line, got, err, want)
	}
}
