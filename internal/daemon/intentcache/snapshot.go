package intentcache

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"runtime"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/s2"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// PackedIntent is an assess.TargetIntent as JSON, compressed with S2. A fleet's resources would not fit in memory otherwise.
type PackedIntent struct {
	Data []byte
	// Roots says what a collector must read to compare the target with it.
	Roots  []string
	Serial uint32
	// Places is shared by all targets of the document. It is not stored, and a change in it is no new intent.
	Places intent.Places
	// Initial is set if the document may have declared this long before netdrift first read it.
	Initial bool

	// holdsMasks is set by Pack if the part may refer to secrets that only this process has in memory.
	holdsMasks bool
}

// Pack compresses a target's part of a document.
func Pack(part *assess.TargetIntent, p platform.Platform) (PackedIntent, error) {
	text, err := json.Marshal(part)
	if err != nil {
		return PackedIntent{}, err
	}
	return PackedIntent{
		Data:   bytes.Clone(s2.EncodeBetter(nil, text)),
		Roots:  assess.Roots(p, []*assess.TargetIntent{part}),
		Serial: part.Serial,
		Places: part.Places,

		holdsMasks: model.MayHoldMask(text),
	}, nil
}

// Unpack is the reverse of Pack.
func (p PackedIntent) Unpack() (*assess.TargetIntent, error) {
	text, err := s2.Decode(nil, p.Data)
	if err != nil {
		return nil, err
	}
	part := &assess.TargetIntent{Serial: p.Serial, Places: p.Places}
	// This decoder is several times as fast as the standard one.
	return part, jsonv2.Unmarshal(text, part, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Snapshot is one version of all that the intents declare on a target. It is immutable.
type Snapshot struct {
	Documents map[assess.DocumentName]PackedIntent

	// fromCache is false for a snapshot that was restored from the store, which says nothing of the documents that it lacks.
	fromCache bool
}

// Same reports whether two snapshots declare the same, whatever their serials.
func (s Snapshot) Same(other Snapshot) bool {
	return maps.EqualFunc(s.Documents, other.Documents, func(a, b PackedIntent) bool {
		// A stored copy has masks in the roots that sensitive values name, so those may not have been read.
		return bytes.Equal(a.Data, b.Data) && slices.ContainsFunc(a.Roots, model.HoldsMask) == slices.ContainsFunc(b.Roots, model.HoldsMask)
	})
}

// UpdatePlaces gives the snapshot's line numbers to an expectation that declares the same.
func (s Snapshot) UpdatePlaces(e *assess.Expectation) {
	for name, document := range e.Documents {
		document.Places = s.Documents[name].Places
	}
}

// SamePlaces reports whether two snapshots that are the Same also agree on the lines of their code.
func (s Snapshot) SamePlaces(other Snapshot) bool {
	return maps.EqualFunc(s.Documents, other.Documents, func(a, b PackedIntent) bool { return reflect.DeepEqual(a.Places, b.Places) })
}

// Names returns the names of the documents, sorted.
func (s Snapshot) Names() []assess.DocumentName {
	return slices.SortedFunc(maps.Keys(s.Documents), func(a, b assess.DocumentName) int {
		return cmp.Or(cmp.Compare(a.Intent, b.Intent), cmp.Compare(a.Document, b.Document))
	})
}

// unpacking bounds how many targets hold their unpacked resources at once, and so the memory that takes.
var unpacking = make(chan struct{}, runtime.GOMAXPROCS(0))

// Expect declares the snapshot's claims on a target whose configuration is live.
func (s Snapshot) Expect(target assess.Target, live model.Node) *assess.Expectation {
	unpacking <- struct{}{}
	defer func() { <-unpacking }()
	var parts []*assess.TargetIntent
	var damaged []*pb.Gap
	for _, name := range s.Names() {
		part, err := s.Documents[name].Unpack()
		if err != nil {
			part = &assess.TargetIntent{Intent: name.Intent, Document: name.Document}
			damaged = append(damaged, &pb.Gap{
				Resource: name.Intent, Reason: string(platform.Unsupported),
				Detail: "its stored copy is damaged, and counts as empty until the intent is read again",
			})
		}
		parts = append(parts, part)
	}
	expectation := assess.Expect(target, parts, live)
	expectation.Coverage.Gaps = append(damaged, expectation.Coverage.Gaps...)
	return expectation
}
