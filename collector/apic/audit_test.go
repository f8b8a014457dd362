package apic_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/netdrift/netdrift/collector"
	sim "github.com/netdrift/netdrift/internal/sim/apic"
	"github.com/netdrift/netdrift/model"
)

func (r *rig) path(t *testing.T, text string) model.Path {
	t.Helper()
	path, _, err := r.platform.Subtree(text, nil)
	must(t, err)
	return path
}

func TestTheAuthorIsWhoChangedThatProperty(t *testing.T) {
	const epg = "uni/tn-t0/ap-p/epg-e0"
	r := newRig(t, sim.Options{}, 2, 2)
	since := time.Now()
	must(t, errors.Join(
		r.Set("alice", epg, "descr", "first"), r.Set("bob", epg, "descr", "second"), r.Set("carol", epg, "nameAlias", "descr"),
		r.Set("carol", "uni/tn-t0/ap-p", "descr", "above"), r.Delete("dave", "uni/tn-t1"),
		r.Post("erin", epg, `{"fvRsCons":{"attributes":{"tnVzBrCPName":"c"}}}`), r.Set("carol", epg+"/rscons-c", "prio", "level1"),
	))
	for i := range 600 { // these push the records above past the first page
		must(t, r.Set("robot", "uni/tn-t0", "ownerTag", fmt.Sprint(i)))
	}
	var paths []model.Path
	for _, text := range []string{
		"/fvAEPg[dn=" + epg + "]/descr", "/fvAEPg[dn=" + epg + "]/prio", "/fvAEPg[dn=uni/tn-t0/ap-p/epg-e1]/descr",
		"/fvAEPg[dn=uni/tn-t1/ap-p/epg-e0]", "/fvRsCons[dn=" + epg + "/rscons-c]",
	} {
		paths = append(paths, r.path(t, text))
	}
	auditor := r.source.(collector.Auditor)
	if got, err := auditor.Authors(t.Context(), since, paths); err != nil || !slices.Equal(got, []string{"bob", "", "", "dave", "erin"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := auditor.Authors(t.Context(), since.Add(time.Hour), paths[:1]); err != nil || got[0] != "" {
		t.Errorf("of a later time: got %q, %v", got, err)
	}
}
