package backend_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/netdrift/netdrift/intent/backend"
)

// Linux gives a user 128 inotify instances.
func TestManySourcesAreAllWatched(t *testing.T) {
	dir := t.TempDir()
	var sources []backend.Source
	for i := range 300 {
		sources = append(sources, open(t, backend.Options{Location: fmt.Sprint(i, ".tfstate"), Dir: dir}))
		if sources[i].Changes() == nil {
			t.Fatalf("source %d is not watched", i)
		}
	}
	check(t, sources[0].Close())
	write(t, filepath.Join(dir, "299.tfstate"), state(1))
	wantSignal(t, sources[299])
	if len(sources[1].Changes()) > 0 {
		t.Error("another source's file gave a signal")
	}
}

func TestOneFolderIsWatchedUnderTwoNames(t *testing.T) {
	dir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	check(t, os.Symlink(dir, link))
	direct, linked := open(t, backend.Options{Location: "a.tfstate", Dir: dir}), open(t, backend.Options{Location: "*.tfstate", Dir: link})
	direct.Changes()
	linked.Changes()
	write(t, filepath.Join(dir, "a.tfstate"), state(1))
	wantSignal(t, direct)
	wantSignal(t, linked)
}

func TestAFolderThatIsReplacedIsWatchedAgain(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "states")
	path := filepath.Join(dir, "a.tfstate")
	write(t, path, state(1))
	source := open(t, backend.Options{Location: path})
	source.Changes()
	check(t, os.Rename(dir, dir+".old"))
	write(t, path, state(2))
	wantSignal(t, source)
	wantFetch(t, source, "2")
	write(t, path, state(3))
	wantSignal(t, source)
}

func TestDocumentsThatAreParsedTogetherComeInOrder(t *testing.T) {
	dir := t.TempDir()
	var want, got []uint64
	for serial := 10; serial < 60; serial++ {
		write(t, filepath.Join(dir, fmt.Sprint(serial, ".tfstate")), state(serial))
		want = append(want, uint64(serial))
	}
	results, err := fetchAll(t, open(t, backend.Options{Location: "*.tfstate", Dir: dir}))
	check(t, err)
	for _, result := range results {
		got = append(got, result.Document.Serial)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the serials %v", got)
	}
}
