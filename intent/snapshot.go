package intent

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSnapshotSize is the size of the largest live file that any platform reads.
const maxSnapshotSize = 512 << 20

// ReadSnapshot reads a device's own configuration as a Document. It does not look at the content.
func ReadSnapshot(r io.Reader) (*Document, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSnapshotSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxSnapshotSize {
		return nil, fmt.Errorf("%w, and too large for a snapshot, which may have %d MiB", ErrNotIntent, maxSnapshotSize>>20)
	}
	digest := sha256.Sum256(text)
	return &Document{Kind: KindSnapshot, Digest: hex.EncodeToString(digest[:]), Snapshot: text}, nil
}
