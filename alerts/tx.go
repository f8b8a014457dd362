package alerts

import (
	"bytes"
	"context"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	recordpb "github.com/netdrift/netdrift/alerts/internal/record"
	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const historyLength = 20

// Tx is a Record during one Update. It keeps the messages that it is given.
type Tx struct {
	record *Record
	policy *Policy
	now    time.Time
}

// Entry is what a record holds of a finding that it takes to be on the device.
type Entry struct {
	Finding  *pb.Finding
	Node     string    // as given to Upsert
	Digest   string    // as given to Upsert or Absorb
	Accepted bool      // so not a finding to the outside
	MovedAt  time.Time // when the device last changed there, or zero
}

// Now returns the time of the update.
func (tx *Tx) Now() time.Time { return tx.now }

// Entry returns an entry by the id of its finding.
func (tx *Tx) Entry(id string) (Entry, bool) {
	stored := tx.record.entries[id]
	if stored == nil || stored.Gone {
		return Entry{}, false
	}
	entry := Entry{Finding: stored.Finding, Node: string(stored.Node), Digest: stored.Digest, Accepted: stored.Accepted}
	if stored.MovedAt != nil {
		entry.MovedAt = stored.MovedAt.AsTime()
	}
	return entry, true
}

// Entries returns all entries, by path.
func (tx *Tx) Entries() []Entry {
	var entries []Entry
	for id := range tx.record.entries {
		if entry, ok := tx.Entry(id); ok {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return byPlace(a.Finding, b.Finding) })
	return entries
}

// Open counts the findings that are open, absorbed or silenced.
func (tx *Tx) Open() int { return tx.record.shown }

// Status returns what SetStatus was last given, by this holder or an earlier one, or nil.
func (tx *Tx) Status() *pb.Target { return tx.record.stored.Target }

// SetStatus describes the target. Its count of findings, and whether it has drifted, are the record's to fill in.
func (tx *Tx) SetStatus(status *pb.Target) {
	stored := tx.record.stored
	old := stored.Target
	stored.Target = status
	if old == nil {
		tx.announceAnew()
	} else if old.State != status.State || old.Error != status.Error || old.Capped != status.Capped ||
		old.Instance != status.Instance || old.Coverage != status.Coverage || !maps.Equal(old.Labels, status.Labels) ||
		old.GetUnsaved() != status.GetUnsaved() {
		tx.record.dirty = true
		// Silences select by label, and may have ended under an earlier holder.
		tx.applySilences(selector.Selector{})
	}
}

// Checkpoint returns what Save was given, by name.
func (tx *Tx) Checkpoint() map[string][]byte { return maps.Clone(tx.record.stored.Checkpoint) }

// Save stores a value of the caller's together with the findings. An empty one is forgotten.
func (tx *Tx) Save(name string, value []byte) {
	stored := tx.record.stored
	tx.record.dirty = tx.record.dirty || !bytes.Equal(stored.Checkpoint[name], value)
	if len(value) == 0 {
		delete(stored.Checkpoint, name)
		return
	}
	if stored.Checkpoint == nil {
		stored.Checkpoint = map[string][]byte{}
	}
	stored.Checkpoint[name] = value
}

// Emit publishes an event, after filling in its id, time and seq, and the target that it is about.
func (tx *Tx) Emit(event *pb.Event) {
	stored := tx.record.stored
	stored.Seq++
	// The holder is new at each start, so a record that has gone back in time gives no id twice.
	event.Id = stored.Epoch + "-" + stored.Holder[:8] + "-" + strconv.FormatUint(uint64(stored.Seq), 10)
	event.Seq, event.Time = stored.Seq, timestamppb.New(tx.now)
	event.Target, event.Platform, event.Labels = stored.Target.GetName(), stored.Target.GetPlatform(), stored.Target.GetLabels()
	stored.Outbox = append(stored.Outbox, event)
	tx.record.dirty = true
	tx.log(event)

	brief := &pb.Event{
		Id: event.Id, Type: event.Type, Time: event.Time, Seq: event.Seq, Target: event.Target, Platform: event.Platform,
		Reason: event.Reason, Message: event.Message, Intent: event.Intent, Released: event.Released, Conflict: event.Conflict,
		Author: event.Author,
	}
	if c := event.Change; c != nil {
		tx.record.changes++
		brief.Change = &pb.Change{
			Id: c.Id, Target: c.Target, Platform: c.Platform, Kind: c.Kind, Path: c.Path,
			Before: c.Before, After: c.After, ChangedBy: c.ChangedBy, Reason: c.Reason,
		}
	}
	if f := event.Finding; f != nil {
		brief.Finding = &pb.Finding{
			Id: f.Id, Target: f.Target, Platform: f.Platform, Kind: f.Kind, Path: f.Path, Resource: f.Resource, Attribute: f.Attribute,
			Expected: f.Expected, Actual: f.Actual, Cause: f.Cause, Status: f.Status, ChangedBy: f.ChangedBy, Flapping: f.Flapping, Severity: f.Severity,
		}
	}
	if len(stored.History) >= historyLength {
		stored.History = slices.Delete(stored.History, 0, 1)
	}
	stored.History = append(stored.History, brief)
}

// emitFinding stores an entry that the caller has made or copied, and publishes its finding.
func (tx *Tx) emitFinding(entry *recordpb.Entry, eventType, reason string) {
	tx.emitAbout(entry, &pb.Event{Type: eventType, Reason: reason})
}

func (tx *Tx) emitAbout(entry *recordpb.Entry, event *pb.Event) {
	entry.Finding.Seq, event.Finding = tx.record.stored.Seq+1, entry.Finding
	tx.Emit(event)
	tx.record.set(entry.Finding.Id, entry)
}

// log shows the events about health at the default level, and those about findings only when debugging.
func (tx *Tx) log(event *pb.Event) {
	log := tx.record.manager.log
	if f := event.Finding; f != nil {
		log.Debug("a finding has changed", "event", event.Type, "target", f.Target, "id", f.Id, "kind", f.Kind, "path", f.Path)
		return
	}
	level := slog.LevelWarn
	switch {
	case event.Message == "":
		return
	case event.Type == pb.TypeIntentUp, event.Type == pb.TypeTargetUp, event.Type == pb.TypeIntentReleased:
		level = slog.LevelInfo
	}
	subject := slog.String("target", event.Target)
	if event.Target == "" {
		subject = slog.String("intent", event.Intent)
	}
	log.LogAttrs(context.Background(), level, "status has changed", subject, slog.String("event", event.Type), slog.String("detail", event.Message))
}

// draft returns a copy of an entry to change, or nil.
func (tx *Tx) draft(id string) *recordpb.Entry {
	if entry := tx.record.entries[id]; entry != nil {
		return proto.CloneOf(entry)
	}
	return nil
}
