package history

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestADeltaDecodesToItsContent(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := func() []byte {
		letters := make([]byte, random.IntN(3)*random.IntN(30))
		for i := range letters {
			letters[i] = byte('a' + random.IntN(2))
		}
		return letters
	}
	for range 100 {
		shared := text()
		base, content := slices.Concat(shared, text(), shared), slices.Concat(shared, text(), shared)
		entries, err := new(compressor).encodeVersion("r1", time.Unix(1, 0), content, base)
		if err != nil || len(entries) != 1 {
			t.Fatalf("%q after %q takes %d entries: %v", content, base, len(entries), err)
		}
		header, frame, _ := readHeader(entries[0].Data)
		if decoded, err := (version{header, frame}).decode(base); err != nil || !bytes.Equal(decoded, content) {
			t.Fatalf("%q after %q decodes to %q: %v", content, base, decoded, err)
		}
	}
}
