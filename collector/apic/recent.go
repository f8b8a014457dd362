package apic

import (
	"sync"
	"time"

	apicclient "github.com/netdrift/netdrift/internal/client/apic"
	"github.com/netdrift/netdrift/model"
)

// recentFor is how long a page of the audit log is used again.
const recentFor = 3 * time.Second

// recentRecords is the newest page of the audit log. A finding opens a few seconds after its change, so on a busy
// fabric the page that was read for one finding already has the records of the next few.
type recentRecords struct {
	mu      sync.Mutex
	asked   time.Time
	since   time.Time // from when on the page has records
	records []apicclient.Object
	touched map[string]bool // the DNs of the events since it was asked for, which may have newer records
}

// reset must be called before the page is asked for, so that no event falls between the two.
func (r *recentRecords) reset(since time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asked, r.since, r.records, r.touched = time.Now(), since, nil, map[string]bool{}
}

func (r *recentRecords) keep(records []apicclient.Object) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.records = records
}

func (r *recentRecords) touch(dn string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.asked) < recentFor {
		r.touched[dn] = true
	}
}

// authors returns an author for every path, or nil if the log has to be asked.
func (r *recentRecords) authors(since time.Time, paths []model.Path) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.asked) >= recentFor || since.Sub(r.since).Abs() > 2*recentFor {
		return nil
	}
	search := newAuthorSearch(paths)
	for dn := range r.touched {
		if search.atOrBelow[dn] != nil {
			return nil
		}
	}
	search.takeAll(r.records)
	if search.unanswered > 0 {
		return nil
	}
	return search.authors
}
