package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/s2"
	"github.com/nats-io/nats.go/jetstream"
)

// The first byte of a stored value says what follows.
const (
	formatWhole   = 1 // the content, compressed with S2
	formatChunked = 2 // "NAME COUNT": the same lies under the keys chunk.KEY.NAME.0 and so on
	formatTailed  = 3 // "NAME COUNT", a line end, and the start of the content, compressed; the chunks hold the rest
	chunkSize     = 512 << 10
)

var errDamaged = errors.New("damaged")

// chunks are the keys that hold what is not in a value itself. They never change, and no name is used twice.
type chunks struct {
	name  string
	count int
	// tail is the digest of their content, if that is a tail.
	tail [sha256.Size]byte
	// first is the revision of the first chunk, if this write has made them.
	first uint64
}

func (c chunks) key(of string, i int) string {
	return "chunk." + of + "." + c.name + "." + strconv.Itoa(i)
}

// chunksOf are the chunks to which one revision of a value refers.
type chunksOf struct {
	revision uint64
	chunks
}

// chunksAt returns the chunks of a revision, if this process has read or written that one last.
func (b *Bucket) chunksAt(key string, revision uint64) chunks {
	value, _ := b.chunked.Load(key)
	if known, _ := value.(chunksOf); known.revision == revision {
		return known.chunks
	}
	return chunks{}
}

// noteChunks remembers what a revision refers to.
func (b *Bucket) noteChunks(key string, revision uint64, c chunks) {
	if c.name == "" {
		b.chunked.Delete(key)
		return
	}
	c.first = 0
	b.chunked.Store(key, chunksOf{revision, c})
}

func digestOf(pieces ...[]byte) (digest [sha256.Size]byte) {
	hash := sha256.New()
	for _, piece := range pieces {
		hash.Write(piece)
	}
	hash.Sum(digest[:0])
	return digest
}

// pack returns what to store under a key, after writing the chunks to which that refers. It keeps a tail that it had.
func (b *Bucket) pack(ctx context.Context, key string, value []byte, tail [][]byte, had chunks) (stored []byte, c chunks, err error) {
	compressed := s2.Encode(nil, value)
	switch digest := digestOf(tail...); {
	case len(compressed) >= chunkSize:
		if len(tail) > 0 {
			compressed = s2.Encode(nil, slices.Concat(value, slices.Concat(tail...)))
		}
		c, err = b.putChunks(ctx, key, compressed)
		return fmt.Appendf([]byte{formatChunked}, "%s %d", c.name, c.count), c, err
	case len(tail) == 0:
		return append([]byte{formatWhole}, compressed...), chunks{}, nil
	case digest == had.tail:
		c = had
	default:
		c, err = b.putChunks(ctx, key, s2.Encode(nil, slices.Concat(tail...)))
		c.tail = digest
	}
	return fmt.Appendf([]byte{formatTailed}, "%s %d\n%s", c.name, c.count, compressed), c, err
}

func (b *Bucket) unpack(ctx context.Context, key string, revision uint64, stored []byte) ([]byte, error) {
	if len(stored) == 0 || stored[0] == 0 {
		return nil, errDamaged
	}
	format, rest := stored[0], stored[1:]
	if format == formatWhole {
		return decompress(rest)
	}
	if format > formatTailed {
		return nil, fmt.Errorf("the stored value %s has format %d, which needs a newer release", key, format)
	}
	line, compressed, _ := bytes.Cut(rest, []byte("\n"))
	name, number, _ := strings.Cut(string(line), " ")
	c := chunks{name: name}
	c.count, _ = strconv.Atoi(number) // No chunks are no S2 either.
	content, err := b.getChunks(ctx, key, c)
	if err == nil && format == formatTailed {
		var start []byte
		start, err = decompress(compressed)
		content, c.tail = append(start, content...), digestOf(content)
	}
	if err != nil {
		c.tail = [sha256.Size]byte{} // Damaged chunks must not be kept.
	}
	b.noteChunks(key, revision, c)
	return content, err
}

func decompress(compressed []byte) ([]byte, error) {
	content, err := s2.Decode(nil, compressed)
	if err != nil {
		return nil, errDamaged
	}
	return content, nil
}

func (b *Bucket) getChunks(ctx context.Context, key string, c chunks) ([]byte, error) {
	var compressed []byte
	for i := range c.count {
		err := b.with(ctx, func(ctx context.Context, kv *bucketHandles) error {
			chunk, err := kv.Get(ctx, c.key(key, i))
			if err == nil {
				compressed = append(compressed, chunk.Value()...)
			}
			return err
		})
		if errors.Is(err, jetstream.ErrKeyNotFound) {
			return nil, errDamaged
		} else if err != nil {
			return nil, err
		}
	}
	return decompress(compressed)
}

// putChunks returns once they are on the disk, so that a power cut cannot leave a value without them.
func (b *Bucket) putChunks(ctx context.Context, key string, compressed []byte) (chunks, error) {
	c := chunks{name: rand.Text()}
	for chunk := range slices.Chunk(compressed, chunkSize) {
		err := b.write(ctx, func(ctx context.Context, kv *bucketHandles) error {
			revision, err := kv.Put(ctx, c.key(key, c.count), chunk)
			if c.count == 0 {
				c.first = revision
			}
			return err
		})
		if err != nil {
			return c, err
		}
		c.count++
	}
	return c, nil
}

// dropChunks removes a key's chunks that were written before a revision, but those of one name.
// Any that it misses go when the key's chunks are next replaced.
func (b *Bucket) dropChunks(ctx context.Context, key, kept string, before uint64) {
	keys, _ := b.Keys(ctx, "chunk."+key)
	for _, first := range keys {
		// A purge reads every block between the first and the last message that it matches, so each name has its own.
		prefix, isFirst := strings.CutSuffix(first, ".0")
		if !isFirst || prefix == "chunk."+key+"."+kept {
			continue
		}
		_ = b.with(ctx, func(ctx context.Context, kv *bucketHandles) error {
			return kv.stream.Purge(ctx, jetstream.WithPurgeSubject(b.subject(prefix+".*")), jetstream.WithPurgeSequence(before))
		})
	}
}
