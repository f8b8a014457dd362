package drift

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// A target's record holds the checkpoint under checkpointName, as JSON. It holds each document of the applied intent
// under documentPrefix and its index in the checkpoint. These names and the JSON tags are a stored format.
const (
	checkpointName = "notes"
	documentPrefix = "share."
	baselineName   = "baseline"
	// checkpointFormat is 2 since there are baselines. The first release wrote no number.
	checkpointFormat = 2
	// maxRemembered bounds the causes that are kept for drifts which have not opened, and the ids of released ones.
	maxRemembered = 2000
)

// checkpoint is what a Tracker needs, beside the findings, to go on where another left off.
type checkpoint struct {
	Format      int               `json:"format,omitempty"`
	Platform    string            `json:"platform"`
	Documents   []savedDocument   `json:"shares,omitempty"`
	Withdrawals []savedWithdrawal `json:"withdrawals,omitempty"`
	// Roots holds the roots under which withdrawals and absorbed findings lie, which no intent may name any longer.
	Roots []string `json:"roots,omitempty"`
	// Causes holds the cause of each drift that has not opened, where that is not the device.
	Causes map[string]string `json:"causes,omitempty"`
	// CausesLost is set if there were too many to keep.
	CausesLost bool `json:"unsure,omitempty"`
	// Outdated holds the drifts among Causes that have the hint outdatedState.
	Outdated map[string]bool `json:"outdated,omitempty"`
	// Released holds the ids of the latest drifts that ended only because their resource left its state.
	Released []string `json:"released,omitempty"`
	// Strict is the Option under which the baseline was taken, and Release the one under which the target was last compared.
	Strict  string `json:"strict,omitempty"`
	Release string `json:"release,omitempty"`
	// Hashes holds the checks of the device's salted hashes, so that a restart does not repeat them.
	Hashes []savedHash `json:"hashes,omitempty"`
	// Down is set while the latest event about the target said that it cannot be read.
	Down bool `json:"down,omitempty"`
}

type savedDocument struct {
	Intent   string   `json:"intent"`
	Document string   `json:"document"`
	Serial   uint32   `json:"serial"`
	Roots    []string `json:"roots"`
}

type savedWithdrawal struct {
	Node      string `json:"node"`
	Value     string `json:"value,omitempty"`
	Intent    string `json:"intent"`
	Document  string `json:"document"`
	Resource  string `json:"resource"`
	Attribute string `json:"attribute,omitempty"`
}

// restore reads what an earlier Tracker of the target left. What was left for another platform is of no use.
func (t *Tracker) restore(tx *alerts.Tx) {
	saved := tx.Checkpoint()
	_ = json.Unmarshal(saved[checkpointName], &t.checkpoint) // A new target has none.
	if platform := t.Target.Platform.Name(); t.checkpoint.Platform != platform {
		for _, entry := range tx.Entries() {
			tx.Resolve(entry.Finding.Id, pb.ReasonTargetRemoved)
		}
		t.checkpoint = checkpoint{Format: checkpointFormat, Platform: platform}
		delete(saved, baselineName)
	}
	t.start = start{
		causes: t.checkpoint.Causes, causesLost: t.checkpoint.CausesLost,
		upgraded: t.checkpoint.Format < checkpointFormat && len(t.checkpoint.Documents) > 0,
	}
	t.restoreHashes()
	t.restoreBaseline(tx, saved[baselineName])
	t.applied.Documents = map[assess.DocumentName]intentcache.PackedIntent{}
	for i, d := range t.checkpoint.Documents {
		name := assess.DocumentName{Intent: d.Intent, Document: d.Document}
		t.applied.Documents[name] = intentcache.PackedIntent{Data: saved[documentPrefix+strconv.Itoa(i)], Roots: d.Roots, Serial: d.Serial}
	}
}

// savedWithdrawals can be parsed only after a read, since a path may lead through nodes that only the device has shown.
func (c *checkpoint) savedWithdrawals(root *model.Schema) (withdrawals []model.Withdrawal) {
	for _, w := range c.Withdrawals {
		if path, err := root.ParseExact(w.Node); err == nil {
			owner := &model.Owner{Intent: w.Intent, Document: w.Document, Address: w.Resource}
			withdrawals = append(withdrawals, model.Withdrawal{Path: path, Value: w.Value, Owner: owner, Attribute: w.Attribute})
		}
	}
	return withdrawals
}

// saveApplied stores the applied intent. A call of save must follow in the same update.
func (t *Tracker) saveApplied(tx *alerts.Tx) {
	for name := range tx.Checkpoint() {
		if strings.HasPrefix(name, documentPrefix) {
			tx.Save(name, nil)
		}
	}
	t.checkpoint.Documents = nil
	for i, name := range t.applied.Names() {
		d := t.applied.Documents[name]
		t.checkpoint.Documents = append(t.checkpoint.Documents, savedDocument{name.Intent, name.Document, d.Serial, d.Roots})
		tx.Save(documentPrefix+strconv.Itoa(i), d.Data)
	}
}

// save stores the checkpoint, which must agree with the findings of the same update.
func (t *Tracker) save(tx *alerts.Tx) {
	c := &t.checkpoint
	c.Withdrawals = nil
	for _, w := range t.withdrawals {
		c.Withdrawals = append(c.Withdrawals, savedWithdrawal{w.Path.Exact(), w.Value, w.Owner.Intent, w.Owner.Document, w.Owner.Address, w.Attribute})
	}
	c.Causes, c.Outdated, c.CausesLost = map[string]string{}, map[string]bool{}, false
	for id, d := range t.drifts.all {
		if _, recorded := tx.Entry(id); recorded || d.Finding.Cause == pb.CauseDevice {
			continue
		}
		c.Causes[id] = d.Finding.Cause
		if d.Finding.Hint == outdatedState {
			c.Outdated[id] = true
		}
	}
	if len(c.Causes) > maxRemembered {
		c.Causes, c.Outdated, c.CausesLost = nil, nil, true
	}
	c.write(tx)
}

func (c *checkpoint) write(tx *alerts.Tx) {
	text, _ := json.Marshal(c) // It holds only text and numbers.
	tx.Save(checkpointName, text)
}

func (c *checkpoint) noteReleased(id string) {
	c.Released = append(c.Released, id)
	c.Released = c.Released[max(0, len(c.Released)-maxRemembered):]
}
