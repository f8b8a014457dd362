package backend

import (
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime gathers the several events of one write into one signal.
const settleTime = 50 * time.Millisecond

// watcher watches folders, because editors and Kubernetes replace files rather than write them.
type watcher struct {
	notify   *fsnotify.Watcher
	followed atomic.Pointer[map[string]bool]
	changes  chan struct{}
	done     chan struct{}
}

// newWatcher returns nil if the system has no watch to spare, which leaves polling.
func newWatcher(changes chan struct{}, concerns func(path string) bool) *watcher {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil
	}
	w := &watcher{notify: notify, changes: changes, done: make(chan struct{})}
	w.followed.Store(&map[string]bool{})
	go w.run(concerns)
	return w
}

func (w *watcher) follow(paths, dirs []string) {
	followed, folders := map[string]bool{}, map[string]bool{}
	for _, dir := range dirs {
		folders[dir] = true
	}
	for _, path := range paths {
		followed[path], folders[filepath.Dir(path)] = true, true
	}
	w.followed.Store(&followed)
	for _, dir := range w.notify.WatchList() {
		if !folders[dir] {
			_ = w.notify.Remove(dir) // it may be gone already
		}
		delete(folders, dir)
	}
	for dir := range folders {
		_ = w.notify.Add(dir) // a folder that is not there yet is tried again at the next poll
	}
}

func (w *watcher) run(concerns func(string) bool) {
	defer close(w.done)
	var settled <-chan time.Time
	for {
		changed := false
		select {
		case event, ok := <-w.notify.Events:
			if !ok {
				return
			}
			path := filepath.Clean(event.Name)
			changed = (*w.followed.Load())[path] || concerns(path)
		case _, changed = <-w.notify.Errors: // events were lost
		case <-settled:
			settled = nil
			select {
			case w.changes <- struct{}{}:
			default:
			}
		}
		if changed && settled == nil {
			settled = time.After(settleTime)
		}
	}
}

func (w *watcher) close() error {
	err := w.notify.Close()
	<-w.done
	return err
}
