// Package checkpoint is what a tracker stores beside a target's findings, so that another can go on where it left off.
//
// The names of the parts and the JSON tags are a stored format.
package checkpoint

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// A target's record holds the Checkpoint as JSON, each document of the applied intent under its index, and the baseline.
const (
	jsonPart       = "notes"
	documentPrefix = "share."
	baselinePart   = "baseline"
)

const (
	// format 2 has a baseline. Format 1 has no number.
	format = 2
	// maxRemembered bounds the causes that are kept for drifts which have not opened, and the ids of released ones.
	maxRemembered = 2000
)

// Checkpoint must agree with the findings, so each Save belongs in the update that changes those.
type Checkpoint struct {
	Format      int          `json:"format,omitempty"`
	Platform    string       `json:"platform"`
	Documents   []document   `json:"shares,omitempty"`
	Withdrawals []withdrawal `json:"withdrawals,omitempty"`
	// Roots holds the roots under which withdrawals and absorbed findings lie, which no intent may name any longer.
	Roots []string `json:"roots,omitempty"`
	// Causes holds the cause of each drift that has not opened, where that is not the device.
	Causes map[string]string `json:"causes,omitempty"`
	// CausesLost is set if there were too many to keep.
	CausesLost bool `json:"unsure,omitempty"`
	// Outdated holds the drifts among Causes that only say that a state is out of date.
	Outdated map[string]bool `json:"outdated,omitempty"`
	// Released holds the ids of the latest drifts that ended only because their resource left its state.
	Released []string `json:"released,omitempty"`
	// Strict is the setting under which the baseline was taken, and Release the netdrift that last compared the target.
	Strict  string `json:"strict,omitempty"`
	Release string `json:"release,omitempty"`
	// Hashes holds the checks of the device's salted hashes, so that a restart does not repeat them.
	Hashes []hashCheck `json:"hashes,omitempty"`
	// Down is set while the latest event about the target said that it cannot be read.
	Down bool `json:"down,omitempty"`
}

type document struct {
	Intent   string   `json:"intent"`
	Document string   `json:"document"`
	Serial   uint32   `json:"serial"`
	Roots    []string `json:"roots"`
}

type withdrawal struct {
	Node      string `json:"node"`
	Value     string `json:"value,omitempty"`
	Intent    string `json:"intent"`
	Document  string `json:"document"`
	Resource  string `json:"resource"`
	Attribute string `json:"attribute,omitempty"`
}

// hashCheck holds two seals, and no secret.
type hashCheck struct {
	Declared string `json:"declared"`
	Live     string `json:"live"`
	Same     bool   `json:"same"`
}

// Load returns the record's checkpoint and its encoded baseline. If it has none for the platform, found is false and both are empty.
func Load(tx *alerts.Tx, platformName string) (c Checkpoint, baseline []byte, found bool) {
	parts := tx.Checkpoint()
	if json.Unmarshal(parts[jsonPart], &c) != nil || c.Platform != platformName {
		return Checkpoint{Format: format, Platform: platformName}, nil, false
	}
	return c, parts[baselinePart], true
}

// Save stores the checkpoint.
func (c *Checkpoint) Save(tx *alerts.Tx) {
	text, _ := json.Marshal(c) // It holds only text and numbers.
	tx.Save(jsonPart, text)
}

// PredatesBaselines reports whether the target was last compared by a release that had no baseline.
func (c *Checkpoint) PredatesBaselines() bool { return c.Format < format && len(c.Documents) > 0 }

// SetBaseline stores a baseline that was taken under a setting of strict. A Save must follow.
func (c *Checkpoint) SetBaseline(tx *alerts.Tx, encoded []byte, strict string) {
	tx.Save(baselinePart, encoded)
	c.Format, c.Strict = format, strict
}

// DropBaseline removes the stored baseline.
func DropBaseline(tx *alerts.Tx) { tx.Save(baselinePart, nil) }

// Applied returns the intent that the findings stand against.
func (c *Checkpoint) Applied(tx *alerts.Tx) intentcache.Snapshot {
	parts := tx.Checkpoint()
	applied := intentcache.Snapshot{Documents: map[assess.DocumentName]intentcache.PackedIntent{}}
	for i, d := range c.Documents {
		name := assess.DocumentName{Intent: d.Intent, Document: d.Document}
		applied.Documents[name] = intentcache.PackedIntent{Data: parts[documentPrefix+strconv.Itoa(i)], Roots: d.Roots, Serial: d.Serial}
	}
	return applied
}

// SetApplied stores the applied intent. A Save must follow.
func (c *Checkpoint) SetApplied(tx *alerts.Tx, applied intentcache.Snapshot, masker model.Masker) {
	for name := range tx.Checkpoint() {
		if strings.HasPrefix(name, documentPrefix) {
			tx.Save(name, nil)
		}
	}
	c.Documents = nil
	for i, name := range applied.Names() {
		d := applied.Documents[name]
		c.Documents = append(c.Documents, document{name.Intent, name.Document, d.Serial, masker.MaskAll(d.Roots)})
		tx.Save(documentPrefix+strconv.Itoa(i), d.Data)
	}
}

// ParseWithdrawals must wait for a read, since a path may lead through nodes that only the device has shown.
func (c *Checkpoint) ParseWithdrawals(root *model.Schema) (withdrawals []model.Withdrawal) {
	for _, w := range c.Withdrawals {
		if path, err := root.ParseExact(root.Unmask(w.Node)); err == nil {
			owner := &model.Owner{Intent: w.Intent, Document: w.Document, Address: w.Resource}
			withdrawals = append(withdrawals, model.Withdrawal{Path: path, Value: root.Unmask(w.Value), Owner: owner, Attribute: w.Attribute})
		}
	}
	return withdrawals
}

// SetWithdrawals replaces the withdrawals.
func (c *Checkpoint) SetWithdrawals(withdrawals []model.Withdrawal, masker model.Masker) {
	c.Withdrawals = nil
	for _, w := range withdrawals {
		c.Withdrawals = append(c.Withdrawals, withdrawal{
			masker.Mask(w.Path.Exact()), masker.Mask(w.Value), w.Owner.Intent, w.Owner.Document, w.Owner.Address, w.Attribute,
		})
	}
}

// SetCauses replaces Causes and Outdated, or notes that there are too many.
func (c *Checkpoint) SetCauses(causes map[string]string, outdated map[string]bool) {
	c.Causes, c.Outdated, c.CausesLost = causes, outdated, false
	if len(causes) > maxRemembered {
		c.Causes, c.Outdated, c.CausesLost = nil, nil, true
	}
}

// AddReleased adds an id to Released.
func (c *Checkpoint) AddReleased(id string) {
	c.Released = append(c.Released, id)
	c.Released = c.Released[max(0, len(c.Released)-maxRemembered):]
}

// CheckedHashes says of each checked hash whether it is of the declared secret.
func (c *Checkpoint) CheckedHashes() map[platform.Hash]bool {
	checked := map[platform.Hash]bool{}
	for _, check := range c.Hashes {
		declared, _ := model.ParseSeal(check.Declared) // A damaged seal matches no hash, which is then checked again.
		live, _ := model.ParseSeal(check.Live)
		checked[platform.Hash{Declared: declared, Live: live}] = check.Same
	}
	return checked
}

// AddHash adds a check to Hashes.
func (c *Checkpoint) AddHash(hash platform.Hash, same bool) {
	c.Hashes = append(c.Hashes, hashCheck{hash.Declared.String(), hash.Live.String(), same})
}
