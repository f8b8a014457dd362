package collector_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

func TestAuthorsBetweenTwoReadsAreNamedTogether(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		c := collector.New(&device{}, nil, collector.Options{Interval: time.Hour})
		go c.Run(t.Context())
		for _, step := range []struct {
			authors []string
			want    string
		}{{[]string{"alice", "", "bob", "alice"}, "alice, bob"}, {[]string{"carol"}, "carol"}} {
			time.Sleep(time.Second)
			for _, author := range step.authors {
				c.NoteAuthor(author)
			}
			time.Sleep(time.Second)
			c.Refresh()
			synctest.Wait()
			if got := c.Latest().Author; got != step.want {
				t.Errorf("got %q, want %q", got, step.want)
			}
		}
	})
}
