package alerts

import (
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	recordpb "github.com/netdrift/netdrift/alerts/internal/record"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxUndoable bounds the acceptances that a record keeps only so that they can be listed and taken back.
const maxUndoable = 2000

// Acceptance says who accepts a finding, and why.
type Acceptance struct {
	Author, Reason string
	// Undo is for a finding that the acceptance makes no difference any longer. It is what Unaccept hands back.
	Undo []byte
}

func (a Acceptance) message(verb string) string {
	message := verb
	if a.Author != "" {
		message += " by " + a.Author
	}
	if a.Reason != "" {
		message += ": " + a.Reason
	}
	return message
}

// Accept resolves a finding until its content changes, and returns it, or nil if there is none.
func (tx *Tx) Accept(id string, acceptance Acceptance) *pb.Finding {
	entry := tx.draft(id)
	if !isShown(entry) {
		return nil
	}
	event := &pb.Event{Type: pb.TypeResolved, Reason: pb.ReasonAccepted, Author: acceptance.Author, Message: acceptance.message("accepted")}
	tx.emitAbout(entry, event)
	tx.record.set(id, nil)
	if !entry.Gone {
		tx.Suppress(entry.Finding, string(entry.Node), entry.Digest, acceptance)
	}
	return entry.Finding
}

// Suppress accepts, without any event, a finding that is not open.
func (tx *Tx) Suppress(finding *pb.Finding, node, digest string, acceptance Acceptance) {
	if isShown(tx.record.entries[finding.Id]) {
		return
	}
	f := proto.CloneOf(finding)
	f.Fix, f.Flapping = nil, false
	tx.record.set(f.Id, &recordpb.Entry{
		Finding: f, Node: []byte(node), Digest: digest, Gone: acceptance.Undo != nil || f.Status == pb.StatusAbsorbed,
		Accepted: true, AcceptedBy: acceptance.Author, AcceptedFor: acceptance.Reason, AcceptedAt: timestamppb.New(tx.now), Undo: acceptance.Undo,
	})
}

// ForgetOldAcceptances drops the oldest acceptances that suppress nothing, if there are too many. They can then not be taken back.
func (tx *Tx) ForgetOldAcceptances() {
	var kept []*recordpb.Entry
	for _, entry := range tx.record.entries {
		if entry.Accepted && entry.Gone {
			kept = append(kept, entry)
		}
	}
	slices.SortFunc(kept, func(a, b *recordpb.Entry) int { return a.AcceptedAt.AsTime().Compare(b.AcceptedAt.AsTime()) })
	for _, entry := range kept[:max(0, len(kept)-maxUndoable)] {
		tx.record.set(entry.Finding.Id, nil)
	}
}

// Unaccept takes an acceptance back, and returns its finding and its Undo, or nil if there is none.
// An absorbed finding opens again at once. Any other opens when the caller next finds it.
func (tx *Tx) Unaccept(id string, by Acceptance) (finding *pb.Finding, undo []byte) {
	entry := tx.draft(id)
	if !entry.GetAccepted() {
		return nil, nil
	}
	tx.record.set(id, nil)
	f := entry.Finding
	f.Target = tx.Status().GetName()
	tx.Emit(&pb.Event{Type: pb.TypeTargetUnaccepted, Author: by.Author, Message: by.message("the acceptance of " + f.Path + " was taken back")})
	if f.Status == pb.StatusAbsorbed {
		tx.emitFinding(&recordpb.Entry{Finding: f, Node: entry.Node, Digest: entry.Digest}, pb.TypeOpened, "")
	}
	return f, entry.Undo
}

// acceptances returns the record's acceptances, sorted by path. The caller holds r.mu.
func (r *Record) acceptances() (acceptances []*pb.Acceptance) {
	for _, entry := range r.entries {
		if !entry.Accepted {
			continue
		}
		f := entry.Finding
		if f.Target == "" { // The first release stored less of an accepted finding.
			f = proto.CloneOf(f)
			f.Target, f.Platform = r.stored.Target.Name, r.stored.Target.Platform
		}
		acceptances = append(acceptances, &pb.Acceptance{Finding: f, Author: entry.AcceptedBy, Reason: entry.AcceptedFor, Time: entry.AcceptedAt})
	}
	slices.SortFunc(acceptances, func(a, b *pb.Acceptance) int { return byPlace(a.Finding, b.Finding) })
	return acceptances
}
