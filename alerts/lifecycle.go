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

// Is reports whether the entry is about the same drift, with the same content on the device.
// An absorbed entry's digest is of another kind, and the first release stored none.
func (e Entry) Is(finding *pb.Finding, digest string) bool {
	return e.Finding != nil && SameDrift(e.Finding, finding) && (e.Digest == digest || e.Digest == "" || e.Finding.Status == pb.StatusAbsorbed)
}

// Upsert says that a finding holds at a node, which opens or updates it if that is news.
// The digest stands for the content of that node, and may be empty.
func (tx *Tx) Upsert(finding *pb.Finding, node, digest string) {
	old := tx.record.entries[finding.Id]
	known, _ := tx.Entry(finding.Id)
	unchanged := known.Is(finding, digest)
	if known.Accepted && unchanged {
		if known.Digest != digest {
			entry := tx.draft(finding.Id)
			entry.Digest = digest
			tx.record.set(finding.Id, entry)
		}
		return
	}
	f := proto.CloneOf(finding)
	f.Status = tx.statusOf(f)
	entry := &recordpb.Entry{Finding: f, Node: []byte(node), Digest: digest, Changes: old.GetChanges()}
	if !isShown(old) {
		f.FirstSeen = timestamppb.New(tx.now)
		tx.noteMove(entry)
		tx.emitFinding(entry, pb.TypeOpened, "")
		return
	}

	was := old.Finding
	f.FirstSeen, f.Seq, f.Flapping, entry.MovedAt = was.FirstSeen, was.Seq, was.Flapping, old.MovedAt
	moved := !unchanged
	if moved {
		tx.noteMove(entry)
		f.Flapping = f.Flapping || tx.flaps(entry)
	} else {
		f.ChangedBy, f.IntentSerial = was.ChangedBy, was.IntentSerial
	}
	// A finding of the first release has no severity, and getting one is no news.
	regraded := was.Severity != "" && f.Severity != was.Severity
	news := moved || regraded || f.Cause != was.Cause || f.Resource != was.Resource || f.Intent != was.Intent
	if f.Status != was.Status || f.Flapping != was.Flapping || news && !was.Flapping {
		tx.emitFinding(entry, pb.TypeUpdated, "")
	} else if !proto.Equal(old, entry) {
		tx.record.set(f.Id, entry)
	}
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

// Absorb keeps a finding that a new state has taken in, although the device is as it was. The digest stands for what that has there.
func (tx *Tx) Absorb(id, digest string) {
	entry := tx.draft(id)
	if !isShown(entry) || entry.Gone || entry.Finding.Status == pb.StatusAbsorbed {
		return
	}
	entry.Digest, entry.Finding.Status, entry.Finding.Flapping = digest, pb.StatusAbsorbed, false
	entry.Finding.Fix = &pb.Fix{Refusal: "the state now has what the device has, which may be wanted; accept the finding, or change the device"}
	tx.emitFinding(entry, pb.TypeUpdated, pb.ReasonAbsorbed)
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
		if stored.Accepted || !stored.Gone && !stored.Finding.Flapping {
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
