package daemon

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/s2"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// A target's ledger remembers its notes under notesName, and each share under sharePrefix and its place in the notes.
// Both are JSON, in which members are only ever added; a share is compressed with S2.
const (
	notesName   = "notes"
	sharePrefix = "share."
	// maxCauses bounds the causes that are kept for findings which have not opened, and the ids of released ones.
	maxCauses = 2000
)

// share is an assess.TargetIntent at rest. A fleet's resources would not fit in memory otherwise.
type share struct {
	packed []byte
	roots  []string
	serial uint32
}

func pack(whole *assess.TargetIntent, p platform.Platform) (share, error) {
	text, err := json.Marshal(whole)
	if err != nil {
		return share{}, err
	}
	return share{bytes.Clone(s2.EncodeBetter(nil, text)), assess.Roots(p, []*assess.TargetIntent{whole}), whole.Serial}, nil
}

func (s share) unpack() (*assess.TargetIntent, error) {
	text, err := s2.Decode(nil, s.packed)
	if err != nil {
		return nil, err
	}
	whole := &assess.TargetIntent{Serial: s.serial}
	return whole, jsonv2.Unmarshal(text, whole, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) // several times as fast
}

// edition is one version of all that is declared of a target.
type edition struct {
	shares map[assess.DocumentName]share
	known  []string // the intents that had been read whole, whether or not they had a share
}

func (e edition) sameShares(other edition) bool {
	return maps.EqualFunc(e.shares, other.shares, func(a, b share) bool { return bytes.Equal(a.packed, b.packed) })
}

func (e edition) names() []assess.DocumentName {
	return slices.SortedFunc(maps.Keys(e.shares), func(a, b assess.DocumentName) int {
		return cmp.Or(cmp.Compare(a.Intent, b.Intent), cmp.Compare(a.Document, b.Document))
	})
}

// roots returns what must be read to judge any of the editions, and what is remembered of earlier ones.
func (w *watcher) roots(editions ...edition) []string {
	roots := slices.Concat(w.target.Platform.Roots(nil, nil), w.notes.Roots)
	for _, e := range editions {
		for _, s := range e.shares {
			roots = append(roots, s.roots...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(roots)))
}

// targetNotes is what a watcher needs, beside its findings, to go on where another left off.
type targetNotes struct {
	Platform      string           `json:"platform"`
	TargetIntents []shareNote      `json:"shares,omitempty"`
	Known         []string         `json:"known,omitempty"`
	Withdrawals   []withdrawalNote `json:"withdrawals,omitempty"`
	// Roots holds those under which withdrawals and absorbed findings lie, which no share may name any longer.
	Roots []string `json:"roots,omitempty"`
	// Causes holds those of findings that have not opened, where it is not the device. Unsure is set if there were too many.
	Causes map[string]string `json:"causes,omitempty"`
	Unsure bool              `json:"unsure,omitempty"`
	// Outdated holds those among Causes that have the hint outdatedState.
	Outdated map[string]bool `json:"outdated,omitempty"`
	// Released holds the ids of the latest drifts that ended only because their resource left its state.
	Released []string `json:"released,omitempty"`
	// Strict and Release are the setting and the release of netdrift under which the target was judged.
	Strict  string `json:"strict,omitempty"`
	Release string `json:"release,omitempty"`
	// Down is set while the last word was that the target is unknown.
	Down bool `json:"down,omitempty"`
}

type shareNote struct {
	Intent   string   `json:"intent"`
	Document string   `json:"document"`
	Serial   uint32   `json:"serial"`
	Roots    []string `json:"roots"`
}

type withdrawalNote struct {
	Node      string `json:"node"`
	Value     string `json:"value,omitempty"`
	Intent    string `json:"intent"`
	Document  string `json:"document"`
	Resource  string `json:"resource"`
	Attribute string `json:"attribute,omitempty"`
}

// recall reads what an earlier watcher of the target left.
func recall(page *alerts.Page) (notes targetNotes, held edition) {
	memory := page.Memory()
	_ = json.Unmarshal(memory[notesName], &notes) // none, the first time
	held = edition{shares: map[assess.DocumentName]share{}, known: notes.Known}
	for i, n := range notes.TargetIntents {
		held.shares[assess.DocumentName{Intent: n.Intent, Document: n.Document}] = share{memory[fmt.Sprint(sharePrefix, i)], n.Roots, n.Serial}
	}
	return notes, held
}

func (n *targetNotes) setEdition(page *alerts.Page, held edition) {
	for name := range page.Memory() {
		if strings.HasPrefix(name, sharePrefix) {
			page.Remember(name, nil)
		}
	}
	n.TargetIntents, n.Known = nil, held.known
	for i, name := range held.names() {
		s := held.shares[name]
		n.TargetIntents = append(n.TargetIntents, shareNote{name.Intent, name.Document, s.serial, s.roots})
		page.Remember(fmt.Sprint(sharePrefix, i), s.packed)
	}
}

func (n *targetNotes) setWithdrawals(withdrawals []model.Withdrawal) {
	n.Withdrawals = nil
	for _, w := range withdrawals {
		n.Withdrawals = append(n.Withdrawals, withdrawalNote{w.Path.Exact(), w.Value, w.Owner.Intent, w.Owner.Document, w.Owner.Address, w.Attribute})
	}
}

func (n *targetNotes) withdrawals(root *model.Schema) (withdrawals []model.Withdrawal) {
	for _, w := range n.Withdrawals {
		if path, err := root.ParseExact(w.Node); err == nil {
			owner := &model.Owner{Intent: w.Intent, Document: w.Document, Address: w.Resource}
			withdrawals = append(withdrawals, model.Withdrawal{Path: path, Value: w.Value, Owner: owner, Attribute: w.Attribute})
		}
	}
	return withdrawals
}

func mustJSON[T targetNotes | intentNotes | request](value T) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // these types hold only text and numbers
	}
	return text
}
