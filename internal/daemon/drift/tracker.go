// Package drift decides when a difference between a target and its intent opens as a finding, why it arose, and how it ends.
//
// A Tracker has no goroutine, channel, clock or I/O. It is given the time, and asks for things by returning them.
//
// The device and the intent never move in one step. A fresh tree is first compared with the intent that is applied,
// so whatever changes is the device's doing. The same tree is then compared with the new intent, so whatever
// changes is the intent's. Causes and absorbed findings follow from which step it was.
package drift

import (
	"cmp"
	"slices"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/baseline"
	"github.com/netdrift/netdrift/internal/daemon/drift/checkpoint"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Record is where a Tracker keeps its findings and its checkpoint.
type Record interface {
	Update(now time.Time, update func(*alerts.Tx))
}

// Options hold what stays the same for a Tracker's life.
type Options struct {
	Target assess.Target
	Record Record
	// Instance names the daemon in a cluster.
	Instance string
	// Release is netdrift's version, and Strict is the target's setting as text.
	// When either differs from the checkpoint's, a new finding may have been there all along.
	Release, Strict string
}

// Policy holds the settings that a reload may change.
type Policy struct {
	// Confirm is how long a drift must last before it opens.
	Confirm time.Duration
	// Settle is how long after the device moved a new state still counts as the apply that moved it.
	Settle time.Duration
	// ResolveAbsorbed resolves a finding that would be absorbed.
	ResolveAbsorbed bool
	// Ignores reports whether a finding is never to be reported.
	Ignores       func(*pb.Finding) bool
	IgnoresChange func(*pb.Change) bool
	// Grade gives a finding that has its cause and its default severity the final one.
	Grade func(*pb.Finding)
	// MaxFindings is how many findings of one flood open.
	MaxFindings int
	// TerraformUsers holds globs for the accounts under which Terraform changes the target. It is empty if they are not known.
	TerraformUsers []string
}

// Tracker owns one target's applied snapshot, compared tree, claims, baseline, drifts, withdrawals and checkpoint.
// Only that target's worker calls it.
type Tracker struct {
	Options
	policy     Policy
	checkpoint checkpoint.Checkpoint

	// applied is the intent that the findings stand against.
	applied     intentcache.Snapshot
	linesMoved  bool // The code has other line numbers than the findings give.
	intents     intentcache.Status
	claims      *assess.Expectation
	coverage    *pb.Coverage
	conflicts   []*pb.Conflict
	withdrawals []model.Withdrawal

	reading    collector.Reading // The latest, which may be a failure.
	tree       model.Node        // The latest that was compared.
	comparedAt time.Time         // When the read of that tree began.
	compared   bool
	// environment sums up what the claims looked up in the tree, as environmentOf gives it.
	environment   string
	environmentOf func(model.Node) string

	baseline         baseline.Keeper
	baselineFindings map[string]model.Finding // By id, as the latest comparison found them.
	// unsavedBaseline and changes wait for Commit, which stores them together.
	unsavedBaseline []byte
	changes         []*Change
	start           start

	secrets  secrets
	drifts   driftSet
	absorbed map[string]absorbed
	// heldBack is set while a drift waits for an intent that cannot be read.
	heldBack bool
	reported *pb.Target
}

// New returns a Tracker that goes on where the record's checkpoint left off.
func New(now time.Time, options Options, policy Policy) *Tracker {
	t := &Tracker{Options: options, policy: policy, drifts: newDriftSet(), absorbed: map[string]absorbed{}}
	t.Record.Update(now, func(tx *alerts.Tx) {
		tx.Resume()
		t.restore(tx)
		t.coverage, t.conflicts = tx.Status().GetCoverage(), tx.Status().GetConflicts()
		t.report(tx)
	})
	return t
}

// Applied returns the intent that the findings stand against.
func (t *Tracker) Applied() intentcache.Snapshot { return t.applied }

// Roots returns what must be read to compare the target with the applied intent, and with a staged one.
func (t *Tracker) Roots(staged intentcache.Snapshot) []string {
	roots := slices.Concat(t.Target.Platform.Roots(nil, nil), t.checkpoint.Roots)
	for _, snapshot := range []intentcache.Snapshot{t.applied, staged} {
		for _, document := range snapshot.Documents {
			roots = append(roots, document.Roots...)
		}
	}
	for i, root := range roots {
		roots[i] = t.Target.Platform.Schema().Unmask(root)
	}
	slices.Sort(roots)
	// A root that is still masked is known again when its intent has been read.
	return slices.DeleteFunc(slices.Compact(roots), model.HoldsMask)
}

// ObserveIntents takes in what the intents now say. It reports whether that is news, which ApplyIntent must then be given.
func (t *Tracker) ObserveIntents(offered intentcache.Snapshot, status intentcache.Status) (differs bool) {
	t.intents = status
	if !offered.Same(t.applied) {
		return true
	}
	t.linesMoved = t.linesMoved || len(t.drifts.all) > 0 && !offered.SamePlaces(t.applied)
	if t.claims != nil {
		offered.UpdatePlaces(t.claims)
	}
	t.applied = offered // Its serials may be newer.
	return false
}

// Reconfigure takes on a reloaded policy.
func (t *Tracker) Reconfigure(now time.Time, policy Policy, rulesChanged bool) {
	t.policy = policy
	if !t.compared {
		return
	}
	if rulesChanged {
		t.compareAll(now)
	}
	t.Record.Update(now, t.openCapped)
}

// describe turns the findings of a comparison into drifts.
func (t *Tracker) describe(findings []model.Finding) []*Drift {
	drifts := make([]*Drift, len(findings))
	for i, f := range findings {
		finding := t.expectation().Outline(f, t.tree)
		drifts[i] = &Drift{
			Finding: finding, Path: f.Path, onlyInCode: t.expectation().Pending(f),
			digest: assess.ContentDigest(finding, t.tree.At(f.Path)), severity: finding.Severity, folded: f.Folded,
			undecided: t.expectation().Undecided(f, t.tree), found: f,
		}
		if f.Claim != nil {
			drifts[i].found.Claim, drifts[i].claimPath = nil, append(model.Path{}, f.Claim.Path()...)
		}
	}
	return drifts
}

// complete gives a drift its fix and its lines of the CLI, which it needs only once it is shown.
func (t *Tracker) complete(d *Drift, e *assess.Expectation) *pb.Finding {
	f := d.found
	if d.claimPath != nil {
		f.Claim = e.Claims.Root().At(d.claimPath)
	}
	if d.claimPath != nil && f.Claim == nil {
		d.Finding.Fix = cmp.Or(d.Finding.Fix, &pb.Fix{Refusal: "its intent has changed since it was found"})
	}
	e.Complete(f, t.tree, d.Finding)
	if d.Finding.Hint == outdatedState {
		d.Finding.Fix = &pb.Fix{Refusal: "the device is right, and the state is out of date", Terraform: "terraform apply -refresh-only"}
	}
	return d.Finding
}

// upsert records a drift as open.
func (t *Tracker) upsert(tx *alerts.Tx, d *Drift) {
	tx.Upsert(t.complete(d, t.claims), t.storedNode(d), d.digest)
}

// grade gives a drift the severity that follows from its cause and the policy.
func (t *Tracker) grade(d *Drift) {
	d.Finding.Severity = d.severity
	t.policy.Grade(d.Finding)
}

// Tree returns the latest tree that was compared. It is absent before the first.
func (t *Tracker) Tree() model.Node { return t.tree }

// Storable returns that tree as it may be stored. It reports false while it is not known which values are sensitive.
func (t *Tracker) Storable() (assess.Storable, bool) {
	return t.expectation().Storable(t.tree), len(t.secrets.missing) == 0
}
