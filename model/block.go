package model

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
	"strings"
)

const (
	inlineLimit = 512  // bytes of records up to which a node lies inside its parent's record
	blockLimit  = 2048 // bytes of records past which a block splits
	fanoutBits  = 3
	fanout      = 1 << fanoutBits
	maxLevel    = 64 / fanoutBits
)

var seed = maphash.MakeSeed()

// block holds the children of a large node. A wide one is split into buckets by the hash of each child's
// identity, so that changing or finding one child costs the same however many there are.
type block struct {
	hash    uint64
	records string   // empty when split
	blocks  []*block // when split, the buckets, some nil; else those of the nested records
}

func (b *block) isSplit() bool { return b.records == "" && len(b.blocks) > 0 }

func (b *block) isEmpty() bool { return b.records == "" && len(b.blocks) == 0 }

func bucketOf(index int, id string, level int) int {
	identity := maphash.String(seed, id) ^ uint64(index)*0x9e3779b97f4a7c15 // an index is never negative
	return int(identity >> (64 - fanoutBits*(level+1)) & (fanout - 1))
}

// seal gives b its hash, splitting it first if it is too wide. An empty block becomes nil.
func seal(b block, level int) *block {
	if b.isEmpty() {
		return nil
	}
	if len(b.records) > blockLimit && level < maxLevel && firstRecord(b.records).raw != b.records {
		b = b.split(level)
	}
	if !b.isSplit() {
		b.hash = maphash.String(seed, b.records)
		return &b
	}
	var hashes [fanout * 8]byte
	for i, bucket := range b.blocks {
		if bucket != nil {
			binary.LittleEndian.PutUint64(hashes[i*8:], bucket.hash)
		}
	}
	b.hash = maphash.Bytes(seed, hashes[:])
	return &b
}

func (b *block) split(level int) block {
	var sizes [fanout]int
	homes := make([]uint8, 0, 256)
	for rest := b.records; rest != ""; {
		r := firstRecord(rest)
		home := bucketOf(r.index(), r.id, level)
		sizes[home] += len(r.raw)
		homes, rest = append(homes, uint8(home&(fanout-1))), rest[len(r.raw):]
	}
	buckets := make([]*block, fanout)
	if home := homes[0]; sizes[home] == len(b.records) { // repeats of one child would be copied at every level
		buckets[home] = seal(*b, level+1)
		return block{blocks: buckets}
	}
	var records [fanout]strings.Builder
	var below [fanout][]*block
	for i, size := range sizes {
		records[i].Grow(size)
	}
	rest, blocks := b.records, b.blocks
	for _, home := range homes {
		r := firstRecord(rest)
		records[home].WriteString(r.raw)
		rest = rest[len(r.raw):]
		if r.tag&nested != 0 {
			below[home], blocks = append(below[home], blocks[0]), blocks[1:]
		}
	}
	for i := range buckets {
		buckets[i] = seal(block{records: records[i].String(), blocks: below[i]}, level+1)
	}
	return block{blocks: buckets}
}

// bucket returns the unsplit block in which a child belongs, or nil.
func (b *block) bucket(index int, id string, level int) *block {
	for ; b != nil && b.isSplit(); level++ {
		b = b.blocks[bucketOf(index, id, level)]
	}
	return b
}

func (b *block) find(index int, id string, level int) (record, *block, bool) {
	b = b.bucket(index, id, level)
	if b != nil {
		if at := findRecord(b.records, index, id); at >= 0 {
			r := firstRecord(b.records[at:])
			return r, b.below(r), true
		}
	}
	return record{}, nil, false
}

// below returns the block of a nested record, or nil.
func (b *block) below(r record) *block {
	if r.tag&nested == 0 {
		return nil
	}
	hash := r.blockHash()
	return b.blocks[slices.IndexFunc(b.blocks, func(other *block) bool { return other.hash == hash })]
}

func (b *block) each(yield func(record, *block) bool) bool {
	if b == nil {
		return true
	}
	if b.isSplit() {
		return !slices.ContainsFunc(b.blocks, func(bucket *block) bool { return !bucket.each(yield) })
	}
	for rest := b.records; rest != ""; {
		r := firstRecord(rest)
		if !yield(r, b.below(r)) {
			return false
		}
		rest = rest[len(r.raw):]
	}
	return true
}

// put returns an unsealed copy of b in which a child's record is raw, with its block below. No bytes remove it.
func (b *block) put(index int, id string, raw []byte, below *block, level int) block {
	if b == nil {
		b = &block{}
	}
	if b.isSplit() {
		buckets, home := slices.Clone(b.blocks), bucketOf(index, id, level)
		buckets[home] = seal(buckets[home].put(index, id, raw, below, level+1), level+1)
		if [fanout]*block(buckets) == [fanout]*block{} {
			return block{}
		}
		return block{blocks: buckets}
	}
	start, old := len(b.records), record{}
	if at := findRecord(b.records, index, id); at >= 0 {
		start, old = at, firstRecord(b.records[at:])
	}
	next := block{records: splice(b.records, start, start+len(old.raw), raw), blocks: b.blocks}
	if old.tag&nested == 0 && below == nil {
		return next
	}
	// The blocks stay in the order of their records, which split relies on.
	at := countNested(b.records[:start])
	next.blocks = slices.Clone(b.blocks)
	if old.tag&nested != 0 {
		next.blocks = slices.Delete(next.blocks, at, at+1)
	}
	if below != nil {
		next.blocks = slices.Insert(next.blocks, at, below)
	}
	return next
}

func (b *block) sharing(other *block) *block {
	switch {
	case b == nil || other == nil || b.isSplit() != other.isSplit():
		return b
	case b.hash == other.hash:
		return other
	}
	shared := *b
	shared.blocks = slices.Clone(b.blocks)
	if b.isSplit() {
		for i, bucket := range b.blocks {
			shared.blocks[i] = bucket.sharing(other.blocks[i])
		}
		return &shared
	}
	next := 0
	b.each(func(r record, below *block) bool {
		if below != nil {
			_, namesake, _ := other.find(r.index(), r.id, 0)
			shared.blocks[next] = below.sharing(namesake)
			next++
		}
		return true
	})
	return &shared
}

func (b *block) size() (bytes int) {
	if b == nil {
		return 0
	}
	for _, below := range b.blocks {
		bytes += below.size()
	}
	return bytes + len(b.records)
}

func countNested(records string) (count int) {
	for records != "" {
		r := firstRecord(records)
		records = records[len(r.raw):]
		if r.tag&nested != 0 {
			count++
		}
	}
	return count
}

// differences yields a record of each child that is not the same in a and b.
func differences(a, b *block, level int, yield func(record) bool) bool {
	switch {
	case a == b || a != nil && b != nil && a.hash != 0 && a.hash == b.hash:
		return true
	case a == nil || b == nil:
	case a.isSplit() && b.isSplit():
		for i := range fanout {
			if !differences(a.blocks[i], b.blocks[i], level+1, yield) {
				return false
			}
		}
		return true
	case !a.isSplit() && !b.isSplit():
		// Two reads nearly always list their children in one order, which needs no search.
		restA, restB := a.records, b.records
		for restA != restB && restA != "" && restB != "" {
			inA, inB := firstRecord(restA), firstRecord(restB)
			if !inA.is(inB.index(), inB.id) {
				break
			}
			if inA.raw != inB.raw && !yield(inA) {
				return false
			}
			restA, restB = restA[len(inA.raw):], restB[len(inB.raw):]
		}
		if restA == restB {
			return true
		}
		a, b = a.tail(restA), b.tail(restB)
	}
	return a.eachRecord(func(r record) bool {
		other, _, _ := b.find(r.index(), r.id, level)
		return other.raw == r.raw || yield(r)
	}) && b.eachRecord(func(r record) bool {
		_, _, found := a.find(r.index(), r.id, level)
		return found || yield(r)
	})
}

func (b *block) eachRecord(yield func(record) bool) bool {
	return b.each(func(r record, _ *block) bool { return yield(r) })
}

// tail returns a view of b's last records.
func (b *block) tail(records string) *block {
	if records == "" {
		return nil
	}
	return &block{records: records, blocks: b.blocks}
}
