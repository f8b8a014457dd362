package alerts

import (
	"time"

	"github.com/netdrift/netdrift/alerts/silence"
	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Silences returns the store of silences.
func (m *Manager) Silences() *silence.Store { return m.silences }

// silenceChanged updates the findings that a silence selects, which has just started or ended.
func (m *Manager) silenceChanged(chosen selector.Selector) {
	var records []*Record
	if name := silence.OnlyTarget(chosen); name == "" {
		records = m.records(false)
	} else if record := m.ownRecord(TargetKey(name)); record != nil {
		records = append(records, record)
	}
	for _, record := range records {
		record.Update(time.Now(), func(tx *Tx) { tx.applySilences(chosen) })
	}
}

// applySilences gives each chosen finding the status that the silences in force call for.
func (tx *Tx) applySilences(chosen selector.Selector) {
	labels := tx.Status().GetLabels()
	for id, stored := range tx.record.entries {
		if !isShown(stored) || stored.Finding.Status == pb.StatusAbsorbed || !chosen.Matches(stored.Finding, labels) {
			continue
		}
		if status := tx.statusOf(stored.Finding); status != stored.Finding.Status {
			entry := tx.draft(id)
			entry.Finding.Status = status
			tx.emitFinding(entry, pb.TypeUpdated, "")
		}
	}
}

func (tx *Tx) statusOf(finding *pb.Finding) string {
	if tx.record.manager.silences.Matches(finding, tx.Status().GetLabels()) {
		return pb.StatusSilenced
	}
	return pb.StatusOpen
}
