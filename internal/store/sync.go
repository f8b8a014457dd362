package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// mtimeSlack allows for file systems that keep a coarse time of modification.
const mtimeSlack = 20 * time.Millisecond

// syncer flushes the files of embedded streams to the disk. All writers that wait share one flush.
// The server's own sync_always flushes after each message, which would take a large fleet a minute.
type syncer struct {
	folders []string

	mu sync.Mutex
	// started is when the latest flush that succeeded began.
	started time.Time
}

// streamFolder returns where the server under a folder of state_dir keeps a stream.
func streamFolder(serverDir, stream string) string {
	return filepath.Join(serverDir, server.JetStreamStoreDir, server.DEFAULT_GLOBAL_ACCOUNT, "streams", stream)
}

// sync returns once all that the servers had written when it was called is on the disk.
func (s *syncer) sync() error {
	called := time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.started.After(called) {
		return nil
	}
	started := time.Now()
	for _, folder := range s.folders {
		if err := syncChanged(folder, s.started.Add(-mtimeSlack)); err != nil {
			return err
		}
	}
	s.started = started
	return nil
}

// syncChanged flushes the files and folders in a tree that were changed after a time. The server may remove any meanwhile.
func syncChanged(folder string, after time.Time) error {
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "obs" {
			return fs.SkipDir // It holds the places of consumers, which get a message again at worst.
		}
		if err == nil {
			err = syncIfChanged(path, entry, after)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

func syncIfChanged(path string, entry fs.DirEntry, after time.Time) error {
	info, err := entry.Info()
	if err != nil || info.ModTime().Before(after) {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if entry.IsDir() {
		_ = file.Sync() // Not every system can flush a folder.
		return nil
	}
	return file.Sync()
}
