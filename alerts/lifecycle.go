package alerts

import (
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	recordpb "github.com/netdrift/netdrift/alerts/internal/record"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxTraces bounds the resolved findings that a record remembers in case they flap.
const maxTraces = 1000

// SameDrift reports whether two findings of one id say the same about the device and the intent.
func SameDrift(a, b *pb.Finding) bool {
	return a.Kind == b.Kind && a.Expected == b.Expected && a.Actual == b.Actual
}

// Upsert says that a finding holds at a node, which opens or updates it if that is news.
// It reports false, and does nothing, if the target already has as many findings as it may.
func (tx *Tx) Upsert(finding *pb.Finding, node string) bool {
	old := tx.record.entries[finding.Id]
	if old.GetAccepted() && SameDrift(old.Finding, finding) {
		return true
	}
	if !isShown(old) && tx.policy.MaxFindings > 0 && tx.record.shown >= tx.policy.MaxFindings {
		return false
	}
	f := proto.CloneOf(finding)
	f.Status = tx.statusOf(f)
	entry := &recordpb.Entry{Finding: f, Node: []byte(node), Changes: old.GetChanges()}
	if !isShown(old) {
		f.FirstSeen = timestamppb.New(tx.now)
		tx.noteMove(entry)
		tx.emitFinding(entry, pb.TypeOpened, "")
		return true
	}

	was := old.Finding
	f.FirstSeen, f.Seq, f.Flapping, entry.MovedAt = was.FirstSeen, was.Seq, was.Flapping, old.MovedAt
	moved := old.Gone || !SameDrift(was, f)
	if moved {
		tx.noteMove(entry)
		f.Flapping = f.Flapping || tx.flaps(entry)
	} else {
		f.ChangedBy, f.IntentSerial = was.ChangedBy, was.IntentSerial
	}
	news := f.Status != was.Status || f.Flapping != was.Flapping ||
		!was.Flapping && (moved || f.Cause != was.Cause || f.Resource != was.Resource || f.Intent != was.Intent)
	if news {
		tx.emitFinding(entry, pb.TypeUpdated, "")
	} else if !proto.Equal(old, entry) {
		tx.record.set(f.Id, entry)
	}
	return true
}

// Clear says that the device no longer has a finding. That resolves it, unless it flaps.
func (tx *Tx) Clear(id string) {
	entry := tx.draft(id)
	switch {
	case entry == nil || entry.Gone:
		return
	case entry.Accepted || tx.policy.FlapChanges == 0 || len(tx.record.entries)-tx.record.shown > maxTraces:
		tx.Resolve(id, pb.ReasonDeviceFixed)
		return
	}
	entry.Gone = true
	tx.noteChange(entry)
	switch {
	case entry.Finding.Flapping:
		tx.record.set(id, entry)
	case tx.flaps(entry):
		entry.Finding.Flapping = true
		tx.emitFinding(entry, pb.TypeUpdated, "")
	default:
		tx.resolveLeavingTrace(entry)
	}
}

func (tx *Tx) resolveLeavingTrace(entry *recordpb.Entry) {
	tx.emitFinding(entry, pb.TypeResolved, pb.ReasonDeviceFixed)
	id := entry.Finding.Id
	tx.record.set(id, &recordpb.Entry{Finding: &pb.Finding{Id: id}, Gone: true, Changes: entry.Changes})
}

// Resolve ends a finding for a reason, and forgets it.
func (tx *Tx) Resolve(id, reason string) {
	if entry := tx.draft(id); isShown(entry) {
		tx.emitFinding(entry, pb.TypeResolved, reason)
	}
	if tx.record.entries[id] != nil {
		tx.record.set(id, nil)
	}
}

// Absorb says that a new state matches the device, which has digest there. If the device moved a short while ago,
// that was the apply which wrote the state. Otherwise the state has taken in the drift, and the finding stays, absorbed.
func (tx *Tx) Absorb(id, digest string) {
	entry := tx.draft(id)
	switch {
	case entry == nil || entry.Gone || entry.Finding.Status == pb.StatusAbsorbed:
	case entry.Accepted || entry.MovedAt != nil && tx.now.Sub(entry.MovedAt.AsTime()) <= tx.policy.Settle:
		tx.Resolve(id, pb.ReasonAssumedApply)
	case tx.policy.ResolveAbsorbed:
		tx.Resolve(id, pb.ReasonAbsorbed)
	default:
		entry.Digest, entry.Finding.Status, entry.Finding.Flapping = digest, pb.StatusAbsorbed, false
		entry.Finding.Fix = &pb.Fix{Refusal: "the state now has what the device has, which may be wanted; accept the finding, or change the device"}
		tx.emitFinding(entry, pb.TypeUpdated, pb.ReasonAbsorbed)
	}
}

// Accept resolves a finding until it changes, and returns it, or nil if there is none.
func (tx *Tx) Accept(id, author string) *pb.Finding {
	entry := tx.draft(id)
	if !isShown(entry) {
		return nil
	}
	tx.emitFinding(entry, pb.TypeResolved, pb.ReasonAccepted)
	if author != "" {
		stored := tx.record.stored
		message := "accepted by " + author
		stored.Outbox[len(stored.Outbox)-1].Message, stored.History[len(stored.History)-1].Message = message, message
	}
	tx.record.set(id, nil)
	if !entry.Gone && entry.Finding.Status != pb.StatusAbsorbed {
		tx.Suppress(entry.Finding, string(entry.Node))
	}
	return entry.Finding
}

// Suppress accepts, without any event, a finding that has not opened.
func (tx *Tx) Suppress(f *pb.Finding, node string) {
	if !isShown(tx.record.entries[f.Id]) {
		brief := &pb.Finding{
			Id: f.Id, Kind: f.Kind, Path: f.Path, Expected: f.Expected, Actual: f.Actual, Resource: f.Resource, Intent: f.Intent, Document: f.Document, Cause: f.Cause,
		}
		tx.record.set(f.Id, &recordpb.Entry{Finding: brief, Node: []byte(node), Accepted: true})
	}
}

func (tx *Tx) noteMove(entry *recordpb.Entry) {
	entry.MovedAt = nil
	if entry.Finding.Cause == pb.CauseDevice {
		entry.MovedAt = timestamppb.New(tx.now)
	}
	tx.noteChange(entry)
}

func (tx *Tx) noteChange(entry *recordpb.Entry) {
	changes := append(slices.Clip(entry.Changes), timestamppb.New(tx.now))
	entry.Changes = changes[max(0, len(changes)-max(tx.policy.FlapChanges, 1)):]
}

func (tx *Tx) flaps(entry *recordpb.Entry) bool {
	return tx.policy.FlapChanges > 0 && len(entry.Changes) >= tx.policy.FlapChanges &&
		tx.now.Sub(entry.Changes[0].AsTime()) <= tx.policy.FlapWindow
}

// age releases findings that have stopped flapping, and forgets old traces.
func (tx *Tx) age() {
	if !tx.Status().WasRead() {
		return // What cannot be seen is not known to be steady.
	}
	for id, stored := range tx.record.entries {
		if !stored.Gone && !stored.Finding.Flapping {
			continue
		}
		steady := tx.now.Sub(stored.Changes[len(stored.Changes)-1].AsTime())
		switch {
		case stored.Finding.Flapping && steady >= tx.policy.FlapHold:
			entry := tx.draft(id)
			entry.Finding.Flapping = false
			if entry.Gone {
				tx.resolveLeavingTrace(entry)
			} else {
				tx.emitFinding(entry, pb.TypeUpdated, "")
			}
		case !stored.Finding.Flapping && steady > tx.policy.FlapWindow:
			tx.record.set(id, nil)
		}
	}
}
