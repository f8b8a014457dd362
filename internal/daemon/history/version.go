package history

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/netdrift/netdrift/internal/store"
)

// A version of a configuration is one or more entries under the target's token. Each is a versionHeader and a part of
// one Zstandard frame. A delta leaves out the bytes at both ends that it has in common with the version before,
// and has the rest of that version as its dictionary. So it holds little more than what changed.
const (
	versionFormat = 1
	partSize      = 512 << 10
	// maxConfigSize is above what any platform decodes.
	maxConfigSize = 1 << 30
)

type digest [12]byte

func digestOf(content []byte) digest {
	sum := sha256.Sum256(content)
	return digest(sum[:len(digest{})])
}

type versionHeader struct {
	Format      uint8
	Part, Parts uint16
	ReadAt      int64 // In nanoseconds of Unix time.
	// Base is the digest of the version that a delta builds on. It is zero for a whole version.
	Digest, Base digest
	// Prefix and Suffix count the bytes that a delta takes from the ends of its base.
	Prefix, Suffix uint32
}

func (h versionHeader) isWhole() bool { return h.Base == digest{} }

func readHeader(data []byte) (header versionHeader, part []byte, err error) {
	size, err := binary.Decode(data, binary.BigEndian, &header)
	if err != nil {
		return header, nil, errors.New("a stored configuration is damaged")
	}
	if header.Format != versionFormat {
		return header, nil, fmt.Errorf("a stored configuration has format %d, which needs a newer release", header.Format)
	}
	return header, data[size:], nil
}

// compressor keeps an encoder for the frames that need no dictionary, since a new one allocates megabytes.
type compressor struct{ plain *zstd.Encoder }

// leastDictionary is the size below which a dictionary saves next to nothing.
const leastDictionary = 256

func (c *compressor) compress(content, dictionary []byte) (frame []byte, err error) {
	options := []zstd.EOption{zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true)}
	if len(dictionary) < leastDictionary {
		if c.plain == nil {
			c.plain, err = zstd.NewWriter(nil, append(options, zstd.WithWindowSize(1<<20))...)
		}
		if err != nil {
			return nil, err
		}
		return c.plain.EncodeAll(content, nil), nil
	}
	// The window must reach back over the whole dictionary, and is a power of two.
	window := zstd.MinWindowSize
	for window < len(dictionary)+len(content) && window < zstd.MaxWindowSize {
		window *= 2
	}
	encoder, err := zstd.NewWriter(nil, append(options, zstd.WithWindowSize(window), zstd.WithEncoderDictRaw(0, dictionary))...)
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(content, nil), nil
}

// encodeVersion returns the entries of a version. It is a delta if base is not nil.
func (c *compressor) encodeVersion(subject string, readAt time.Time, content, base []byte) ([]store.LogEntry, error) {
	header := versionHeader{Format: versionFormat, ReadAt: readAt.UnixNano(), Digest: digestOf(content)}
	if base != nil {
		prefix, suffix := commonEnds(base, content)
		header.Base, header.Prefix, header.Suffix = digestOf(base), uint32(prefix), uint32(suffix)
		base, content = base[prefix:len(base)-suffix], content[prefix:len(content)-suffix]
	}
	frame, err := c.compress(content, base)
	if err != nil {
		return nil, err
	}
	parts := slices.Collect(slices.Chunk(frame, partSize))
	entries := make([]store.LogEntry, len(parts))
	for i, part := range parts {
		header.Part, header.Parts = uint16(i), uint16(len(parts))
		data, err := binary.Append(nil, binary.BigEndian, header)
		if err != nil {
			return nil, err
		}
		entries[i] = store.LogEntry{Subject: subject, Data: append(data, part...)}
	}
	return entries, nil
}

func commonEnds(a, b []byte) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix+suffix < shorter && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return prefix, suffix
}

var errBrokenChain = errors.New("a stored configuration is damaged, or a version that it builds on is lost")

// version is a stored version with its parts joined.
type version struct {
	versionHeader
	frame []byte
}

// decode returns a version's content. A delta needs that of the version before.
func (v version) decode(base []byte) ([]byte, error) {
	options := []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxConfigSize)}
	prefix, suffixAt := int(v.Prefix), len(base)-int(v.Suffix)
	if prefix > suffixAt {
		return nil, errBrokenChain
	}
	if !v.isWhole() && prefix < suffixAt {
		options = append(options, zstd.WithDecoderDictRaw(0, base[prefix:suffixAt]))
	}
	decoder, err := zstd.NewReader(bytes.NewReader(nil), options...)
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	middle, err := decoder.DecodeAll(v.frame, nil)
	content := slices.Concat(base[:prefix], middle, base[suffixAt:])
	if err != nil || digestOf(content) != v.Digest {
		return nil, errBrokenChain
	}
	return content, nil
}
