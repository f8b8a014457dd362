package config

import (
	"context"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"time"

	"go.yaml.in/yaml/v4"
)

const (
	// quietTime is how long an inventory file must stand still before a target that it lacks is removed.
	quietTime = 30 * time.Second
	// A loss is sudden if it is of at least minSuddenLoss targets, and more than one in suddenShare.
	minSuddenLoss = 3
	suddenShare   = 5

	maxSkippedShown = 10
)

// Listing is what an inventory gave, with the targets that are kept from its earlier answers.
type Listing struct {
	// Err says why the inventory could not be read, or is nil.
	Err error
	// Listed counts the targets of the latest answer, Kept those that are taken from an earlier one, and Skipped the bad rows.
	Listed, Kept, Skipped int
	// Awaited names the targets that are kept without their rows: those that a file lacks when the daemon starts.
	Awaited []string
	// Due is when to look at the inventory again. It is zero for a file, unless a removal waits.
	Due time.Time

	source     string // a digest of the settings that choose the rows
	remote     bool
	rows       []row
	shortSince time.Time // since when many targets have been absent
}

// row is a target as an inventory wrote it. It is resolved anew with each config, whose defaults may have changed.
type row struct {
	name string
	node *yaml.Node // nil for a row of which only the name was saved
}

func (r row) isOnlyName() bool { return r.node == nil }

// running is what a daemon adds to the loading of its config.
type running struct {
	ctx      context.Context
	previous *Listing // nil at the daemon's start
	stateDir *Path
}

// LoadRunning is Load for a daemon, whose targets must outlast a bad answer of the inventory.
// previous is the Listing of the config in force, or at the start nil, for the one that was saved.
func LoadRunning(ctx context.Context, path string, previous *Listing) (*Config, error) {
	return loadConfig(path, Full, &running{ctx: ctx, previous: previous})
}

// readInventory returns the inventory's targets, resolved. named holds the names that are taken.
func (f *Fleet) readInventory(d *Document, named map[string]place) []Target {
	in := &f.Inventory
	if !d.Given(in) {
		return nil
	}
	in.resolve(d)
	if len(d.mistakes) > 0 || in.isRemote() && d.mode == SyntaxOnly {
		return nil
	}
	source := sha256.Sum256(fmt.Appendf(nil, "%q%q%q%q%q", in.File, in.URL, in.Command, in.NetBox, in.Filter))
	listing := &Listing{source: fmt.Sprintf("%x", source[:8]), remote: in.isRemote()}
	ctx, previous := context.Background(), &Listing{}
	if d.running != nil {
		ctx, previous = d.running.ctx, d.running.lastListing(listing.source)
	}
	nodes, written, err := in.fetch(ctx, d)
	if err != nil && len(previous.whole().rows) == 0 {
		d.need(in, "inventory", func() error { return err })
		return nil
	}
	listing.Err, listing.shortSince = err, previous.shortSince
	if in.isRemote() {
		listing.Due = time.Now().Add(in.Interval)
	}

	rows := rowsOf(nodes)
	why := listing.guard(in, previous, rows, written)
	if why != "" && time.Since(written) < quietTime { // its last row may be cut short too
		if last := len(rows) - 1; last >= 0 && previous.index().has(rows[last]) {
			rows = rows[:last]
		}
		rows = slices.DeleteFunc(rows, previous.whole().index().has)
	}
	targets, resolved, skipped := f.resolveRows(d, rows, named)
	listing.Listed, listing.Skipped = len(targets), len(skipped)

	// A target whose row has gone bad stays as it was, and so does one that may only seem to be gone.
	listed := (&Listing{rows: rows}).index()
	earlier := slices.DeleteFunc(slices.Clone(previous.rows), func(r row) bool {
		_, isResolved := named[r.name]
		return isResolved || why == "" && !listed.has(r)
	})
	kept, keptRows, _ := f.resolveRows(d, (&Listing{rows: earlier}).whole().rows, named)
	for _, r := range earlier {
		if r.isOnlyName() {
			keptRows, listing.Awaited = append(keptRows, r), append(listing.Awaited, r.name)
		}
	}
	listing.Kept, listing.rows = len(keptRows), slices.Concat(resolved, keptRows)

	f.Listing = listing
	d.warnings = append(d.warnings, skipped[:min(len(skipped), maxSkippedShown)]...)
	if more := len(skipped) - maxSkippedShown; more > 0 {
		d.warnings = append(d.warnings, fmt.Sprintf("%s: %d more rows are skipped", in.name(), more))
	}
	if why != "" {
		d.warnings = append(d.warnings, fmt.Sprintf("%s, so no target of the inventory is removed", why))
	}
	return append(targets, kept...)
}

// guard returns why the targets that rows lack must not be removed now, or "".
func (l *Listing) guard(in *Inventory, previous *Listing, rows []row, written time.Time) string {
	listed := (&Listing{rows: rows}).index()
	lost := len(slices.DeleteFunc(slices.Clone(previous.rows), listed.has))
	isSudden := lost >= minSuddenLoss && lost*suddenShare > len(previous.rows)
	switch {
	case l.Err != nil:
		return l.Err.Error()
	case !isSudden:
		l.shortSince = time.Time{}
	case l.shortSince.IsZero():
		l.shortSince = time.Now()
	}
	switch {
	case lost == 0 || in.Hold == 0:
		return ""
	case len(rows) == 0:
		return in.name() + " lists nothing"
	case time.Since(written) < quietTime && time.Until(written) < quietTime:
		l.Due = written.Add(quietTime)
		return in.name() + " has lost targets and may still be being written"
	case isSudden && time.Since(l.shortSince) < in.Hold:
		end := l.shortSince.Add(in.Hold)
		if !in.isRemote() {
			l.Due = end
		}
		return fmt.Sprintf("%s has lost %d of %d targets at once; until %s that counts as a mistake",
			in.name(), lost, len(previous.rows), end.UTC().Format(time.RFC3339))
	}
	return ""
}

// whole returns a listing of the rows that have more than their names.
func (l *Listing) whole() *Listing {
	return &Listing{rows: slices.DeleteFunc(slices.Clone(l.rows), row.isOnlyName)}
}

// AwaitedTargets returns the Awaited of the config's inventory, if it has one.
func (f *Fleet) AwaitedTargets() []string {
	if f.Listing == nil {
		return nil
	}
	return f.Listing.Awaited
}

type nameSet map[string]bool

func (s nameSet) has(r row) bool { return s[r.name] }

func (l *Listing) index() nameSet {
	names := make(nameSet, len(l.rows))
	for _, r := range l.rows {
		names[r.name] = true
	}
	return names
}

func rowsOf(nodes []*yaml.Node) []row {
	rows := make([]row, len(nodes))
	for i, node := range nodes {
		rows[i].node = node
		for pair := range slices.Chunk(node.Content, 2) {
			if node.Kind == yaml.MappingNode && pair[0].Value == "name" {
				rows[i].name = pair[1].Value
			}
		}
	}
	return rows
}

// resolveRows returns the targets of the good rows, those rows, and what is wrong with each of the others.
func (f *Fleet) resolveRows(d *Document, rows []row, named map[string]place) (targets []Target, good []row, skipped []string) {
	in := &f.Inventory
	d.untrusted = in.isRemote()
	defer func() { d.untrusted = false }()
	for _, r := range rows {
		t := new(Target)
		d.decode(field{place{file: in.name()}, "a target", ""}, r.node, reflect.ValueOf(t).Elem())
		_, wasTaken := named[t.Name]
		if len(d.mistakes) == 0 {
			f.resolveTarget(d, t, named)
		}
		switch {
		case d.values > maxValues:
			return nil, nil, nil
		case len(d.mistakes) == 0:
			r.name = t.Name
			targets, good = append(targets, *t), append(good, r)
			continue
		case !wasTaken:
			delete(named, t.Name)
		}
		first := d.mistakes[0]
		if in.NetBox != "" {
			first.at.line = 0
		}
		skipped, d.mistakes = append(skipped, fmt.Sprintf("%s: %s; the row %q is skipped", first.at, first.text, r.name)), nil
	}
	return targets, good, skipped
}
