package intentcache

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/registry"
)

// splitting bounds the documents that all pollers split at once.
var splitting = make(chan struct{}, runtime.GOMAXPROCS(0))

// fetching takes in the results of one poll. It makes new documents, and leaves the old ones as they are.
type fetching struct {
	*poller
	fleet    *assess.Fleet
	old, now map[string]*document
	splits   sync.WaitGroup
}

// fetchAll reads every document that the source lists. If it cannot list them, the old ones stay.
func (p *poller) fetchAll(ctx context.Context, old *state, fleet *assess.Fleet) (map[string]*document, error) {
	f := &fetching{poller: p, fleet: fleet, old: old.documents, now: make(map[string]*document, len(old.documents))}
	if source, ok := p.source.(backend.Separable); ok && !old.isPolled() {
		p.saved = p.cache.savedVersionsOf(p.settings, fleet)
		f.old = p.saved.load(fleet)
		for name, d := range f.old {
			source.Resume(name, d.savedAs, d.digest)
		}
	}
	listErr := p.source.Fetch(ctx, func(result backend.Result) {
		if !old.isPolled() {
			p.cache.noteProgress()
			if !result.Unchanged {
				delete(f.old, result.Name) // A saved version counts only once the source has confirmed it.
			}
		}
		f.take(result)
	})
	f.splits.Wait()
	if listErr != nil {
		for name, d := range old.documents {
			f.now[name] = new(*d)
		}
		return f.now, listErr
	}
	for name := range f.old {
		if f.now[name] == nil {
			p.saved.remove(name)
		}
	}
	return f.now, nil
}

// take may return before a new document has been split.
func (f *fetching) take(result backend.Result) {
	d := &document{}
	if was := f.old[result.Name]; was != nil {
		*d = *was
	}
	f.now[result.Name] = d
	isNew := result.Document != nil && (d.version == nil || d.digest != result.Document.Digest)
	if !isNew {
		if result.Document != nil {
			d.refused = nil
		}
		f.conclude(d, result)
		return
	}
	splitting <- struct{}{}
	f.splits.Go(func() {
		defer func() { <-splitting }()
		split, err := f.split(result, f.fleet)
		if err == nil {
			d.version, d.savedAs = split, ""
		}
		d.refused = err
		f.conclude(d, result)
	})
}

func (f *fetching) conclude(d *document, result backend.Result) {
	d.err = result.Err
	if d.err == nil {
		d.err = d.refused
	}
	if d.err == nil && d.version != nil && d.savedAs != result.Version {
		f.saved.save(result.Name, result.Version, d.version, f.fleet)
		d.savedAs = result.Version
	}
}

func (p *poller) split(result backend.Result, fleet *assess.Fleet) (*version, error) {
	parsed, route := result.Document, registry.Route(p.settings)
	route.Document = result.Name
	parts, report, err := fleet.Split(parsed, route)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", result.Name, err)
	}
	isTerraform := parsed.Kind == intent.KindState || parsed.Kind == intent.KindPlan
	selectsTargets := func(rule intent.Rule) bool { return !route.Confines(rule) }
	v := &version{
		digest: parsed.Digest, lineage: parsed.Lineage, serial: parsed.Serial, report: report,
		byTarget:        make(map[string]PackedIntent, len(parts)),
		lockIsElsewhere: isTerraform && parsed.Lineage == "",
		mayGainTargets:  len(report.Unassigned) > 0 || len(parsed.Before) > 0 || slices.ContainsFunc(parsed.Rules, selectsTargets),
	}
	holdsMasks := false
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		p := fleet.Target(name).Platform
		v.byTarget[name], err = Pack(parts[name], p)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", result.Name, err)
		}
		_, deploysToSites := p.(platform.Orchestrator)
		v.mayGainTargets = v.mayGainTargets || deploysToSites
		holdsMasks = holdsMasks || v.byTarget[name].holdsMasks
	}
	v.canBeSaved = parsed.Kind == intent.KindState && !v.mayGainTargets && !holdsMasks
	return v, nil
}
