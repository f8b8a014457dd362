package corpus

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/platform"
)

// exception names the runs of one case and live file whose expectation netdrift does not share.
type exception struct{ folder, live string }

func (r Run) exception() exception { return exception{r.Case, r.Live} }

// exceptions reads testdata/except.txt, which CI also gives to the corpus's own scorer.
func exceptions(t testing.TB) map[exception]bool {
	t.Helper()
	listed := map[exception]bool{}
	for line := range strings.Lines(string(read(t, filepath.Join(testdata(), "except.txt")))) {
		text, reason, _ := strings.Cut(line, "#")
		fields := strings.Fields(text)
		if len(fields) == 0 {
			continue
		}
		if len(fields) != 2 || strings.TrimSpace(reason) == "" {
			t.Fatalf("except.txt: want a folder, a live file and a reason, got %q", line)
		}
		listed[exception{fields[0], fields[1]}] = true
	}
	return listed
}

// Verify fails the test for each run whose findings are wrong and that except.txt does not list,
// for each line of except.txt whose runs all pass, and for each secret that leaks.
func Verify(t testing.TB, p platform.Platform, runs []Run) {
	t.Helper()
	needed := map[exception]bool{}
	exact := 0
	for _, run := range runs {
		err := run.Check(run.Assess(t, p, run.Tree(t, p)))
		switch {
		case err == nil:
			exact++
		case run.Excepted:
			needed[run.exception()] = true
		default:
			t.Error(err)
		}
	}
	for _, run := range runs {
		if run.Excepted && !needed[run.exception()] {
			t.Errorf("%s: passes, so take it out of except.txt", run)
		}
	}
	t.Logf("%d of %d runs are exact", exact, len(runs))
}
