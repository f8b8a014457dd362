package store

import (
	"bytes"
	"crypto/rand"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var quiet = slog.New(slog.DiscardHandler)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openDir(t *testing.T, path string) *Dir {
	t.Helper()
	dir := must(OpenDir(path))
	t.Cleanup(func() { _ = dir.Close() })
	return dir
}

func TestValuesOfAnySizeAreSwappedWhole(t *testing.T) {
	bucket := must(OpenPrivate(openDir(t, t.TempDir()), quiet))
	defer bucket.Close()
	var revision uint64
	for _, size := range []int{10, 3 << 20, 2 << 20, 10} {
		value := make([]byte, size)
		must(rand.Read(value))
		if _, err := bucket.Put(t.Context(), "target.a", value, revision+1); err == nil {
			t.Fatal("a write at the wrong revision went through")
		}
		revision = must(bucket.Put(t.Context(), "target.a", value, revision))
		if got, at, err := bucket.Get(t.Context(), "target.a"); err != nil || at != revision || !bytes.Equal(got, value) {
			t.Fatalf("%d bytes came back as %d: %v", size, len(got), err)
		}
		want := 0
		if size > chunkSize {
			want = size/chunkSize + 1
		}
		if chunks := must(bucket.Keys(t.Context(), "chunk")); len(chunks) != want {
			t.Errorf("%d bytes left %d chunks, want %d", size, len(chunks), want)
		}
	}
	if !bucket.Up() {
		t.Error("a refused swap made the store look down")
	}
}

func TestATailIsWrittenOnlyWhenItChanges(t *testing.T) {
	dir := openDir(t, t.TempDir())
	bucket := must(OpenPrivate(dir, quiet))
	defer func() { bucket.Close() }()
	var revision uint64
	put := func(head []byte, tail ...[]byte) (chunks []string) {
		t.Helper()
		revision = must(bucket.PutWithTail(t.Context(), "target.a", head, tail, revision))
		if got, _, err := bucket.Get(t.Context(), "target.a"); err != nil || !bytes.Equal(got, slices.Concat(head, slices.Concat(tail...))) {
			t.Fatalf("%d bytes came back: %v", len(got), err)
		}
		return must(bucket.Keys(t.Context(), "chunk"))
	}
	large := make([]byte, chunkSize)
	must(rand.Read(large))

	first := put([]byte("one"), []byte("tail"), large)
	bucket.Close()
	bucket = must(OpenPrivate(dir, quiet))
	_, revision, _ = bucket.Get(t.Context(), "target.a")
	if again := put([]byte("two"), []byte("tail"), large); len(first) != 2 || !slices.Equal(again, first) {
		t.Errorf("the same tail was in %q, and after a restart is in %q", first, again)
	}
	if _, err := bucket.PutWithTail(t.Context(), "target.a", nil, [][]byte{[]byte("an earlier holder's")}, revision-1); err == nil {
		t.Fatal("a write at the wrong revision went through")
	}
	if chunks := put([]byte("three"), []byte("other")); len(chunks) != 1 {
		t.Errorf("another tail left %q", chunks)
	}
	if chunks := put(large, []byte("other")); len(chunks) != 2 {
		t.Errorf("a large head left %q", chunks)
	}
	if chunks := put([]byte("four")); len(chunks) != 0 {
		t.Errorf("no tail left %q", chunks)
	}
}

func TestDamageIsPassedOverAndANewerFormatIsNot(t *testing.T) {
	bucket := must(OpenPrivate(openDir(t, t.TempDir()), quiet))
	defer bucket.Close()
	kv := bucket.handles.Load()
	for _, stored := range []string{"\x01\xff\xff", "\x02gone 2", "\x03gone 1\n"} {
		written := must(kv.Put(t.Context(), "target.a", []byte(stored)))
		if value, revision, err := bucket.Get(t.Context(), "target.a"); value != nil || revision != written || err != nil {
			t.Errorf("%q gave %q at %d: %v", stored, value, revision, err)
		}
	}
	must(kv.Put(t.Context(), "target.a", []byte{4}))
	if _, _, err := bucket.Get(t.Context(), "target.a"); err == nil || bucket.Damaged() != 3 {
		t.Errorf("format 4 gave %v, and %d count as damaged", err, bucket.Damaged())
	}
}

func TestDirKeepsItsKeyAndRefusesANewerFormat(t *testing.T) {
	path := t.TempDir()
	dir := must(OpenDir(path))
	key := must(dir.MaskKey(slog.New(slog.DiscardHandler)))
	if must(dir.MaskKey(slog.New(slog.DiscardHandler))) != key || must(ReadMaskKey(path)) != key {
		t.Error("the key has changed")
	}
	_ = dir.Close()
	if err := os.WriteFile(filepath.Join(path, "format"), []byte("2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := OpenDir(path); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("got %v", err)
	}
}
