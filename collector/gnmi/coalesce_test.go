package gnmi

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	gnmiclient "github.com/netdrift/netdrift/internal/client/gnmi"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

// coalescing notes each push as "path=value path=value", and reuses the bytes that it gives, as a stream does.
type coalescing struct {
	coalescer
	pushes []string
}

func coalesce(t *testing.T, test func(*testing.T, *coalescing)) {
	testenv.Bubble(t, func(t *testing.T) {
		g := &coalescing{}
		g.push = func(changes []gnmiclient.Change) {
			var texts []string
			for _, change := range changes {
				texts = append(texts, fmt.Sprintf("%s%s=%s", change.Prefix, change.Path, change.JSON))
			}
			g.pushes = append(g.pushes, strings.Join(texts, " "))
		}
		defer g.close()
		test(t, g)
	})
}

func (g *coalescing) send(texts ...string) {
	for _, text := range texts {
		data := []byte(text)
		at := strings.Index(text, "=")
		g.add([]gnmiclient.Change{{Prefix: data[:1], Path: data[1:at], JSON: data[at+1:], Deleted: at+1 == len(data)}})
		clear(data)
	}
}

func (g *coalescing) after(d time.Duration) []string {
	time.Sleep(d)
	synctest.Wait()
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.pushes)
}

func TestGatheringKeepsTheOutcome(t *testing.T) {
	for name, c := range map[string]struct{ sent, now, later string }{
		"a lone change does not wait":        {"/a=1", "/a=1", "/a=1"},
		"the last value counts, in its turn": {"/a=1 /b=1 /c=1 /b=2", "/a=1", "/a=1|/c=1 /b=2"},
		"a delete overtakes nothing":         {"/a=1 /b=1 /b= /b=2", "/a=1|/b=1|/b=", "/a=1|/b=1|/b=|/b=2"},
		"nor does an object":                 {"/a=1 /b/c=1 /b={}", "/a=1|/b/c=1|/b={}", "/a=1|/b/c=1|/b={}"},
	} {
		coalesce(t, func(t *testing.T, g *coalescing) {
			g.send(strings.Fields(c.sent)...)
			if now, later := strings.Join(g.after(0), "|"), strings.Join(g.after(firstPause), "|"); now != c.now || later != c.later {
				t.Errorf("%s: pushed %q and then %q, want %q and then %q", name, now, later, c.now, c.later)
			}
		})
	}
}

func TestAFloodIsPushedInFewBatchesAndThenForgotten(t *testing.T) {
	coalesce(t, func(t *testing.T, g *coalescing) {
		for i := range 2000 {
			g.send(fmt.Sprint("/a=", i))
			g.after(time.Millisecond)
		}
		if pushes := g.after(longestPause); len(pushes) > 20 || pushes[len(pushes)-1] != "/a=1999" {
			t.Errorf("pushed %q", pushes)
		}
		g.after(longestPause)
		g.send("/b=1")
		if pushes := g.after(0); pushes[len(pushes)-1] != "/b=1" {
			t.Error("a change after the flood had to wait")
		}
	})
}

func TestWhatIsHeldIsBoundedAndOutlastsTheStream(t *testing.T) {
	coalesce(t, func(t *testing.T, g *coalescing) {
		for i := range 1 + maxHeld + 1 {
			g.send(fmt.Sprintf("/%d=1", i))
		}
		early := len(g.after(0))
		g.close()
		if early != 2 || len(g.after(0)) != 3 {
			t.Errorf("%d pushes came before the end, and %d in all", early, len(g.pushes))
		}
	})
}
