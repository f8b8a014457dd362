package alerts

import (
	"context"
	"maps"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// largePart is the size from which a part of the checkpoint, such as a baseline, is not worth writing with each event.
const largePart = 2 << 10

// These are the field numbers of Record.checkpoint, and of the key and the value in any map.
const checkpointField, keyField, valueField = 8, 1, 2

// encoded is a record as protobuf, in which a message may be followed by more of its fields.
type encoded struct {
	head []byte
	// tail holds the large parts of the checkpoint, which are not copied.
	tail [][]byte
}

// marshal returns the record as it is stored. The caller holds r.mu.
func (r *Record) marshal() (*encoded, error) {
	stored, parts := r.stored, r.stored.Checkpoint
	stored.Entries, stored.Checkpoint = slices.Collect(maps.Values(r.entries)), maps.Clone(parts)
	defer func() { stored.Entries, stored.Checkpoint = nil, parts }()
	value := &encoded{}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		if part := parts[name]; len(part) >= largePart {
			value.tail = append(value.tail, startOfPart(name, len(part)), part)
			delete(stored.Checkpoint, name)
		}
	}
	head, err := proto.Marshal(stored)
	if err != nil {
		return nil, err
	}
	value.head = head
	return value, nil
}

// startOfPart encodes an entry of the checkpoint up to where its value begins.
func startOfPart(name string, size int) []byte {
	entry := protowire.AppendString(protowire.AppendTag(nil, keyField, protowire.BytesType), name)
	entry = protowire.AppendVarint(protowire.AppendTag(entry, valueField, protowire.BytesType), uint64(size))
	field := protowire.AppendTag(nil, checkpointField, protowire.BytesType)
	return append(protowire.AppendVarint(field, uint64(len(entry)+size)), entry...)
}

func (r *Record) put(ctx context.Context, value *encoded) (revision uint64, err error) {
	return r.manager.store.PutWithTail(ctx, string(r.key), value.head, value.tail, r.revision.Load())
}
