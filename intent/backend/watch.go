package backend

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime gathers the several events of one write into one signal.
const settleTime = 50 * time.Millisecond

// notifier serves all watchers of the process, since Linux gives a user only 128 inotify instances.
// Its lock also guards the watchers.
var notifier struct {
	sync.Mutex
	notify   *fsnotify.Watcher // nil while there is no watcher
	watchers int
	// folders holds who watches each folder. Its keys have no links in them, because the system has one watch for a folder.
	folders map[string]map[subscription]bool
}

// subscription is a watcher's interest in a folder, under the name by which it knows that.
type subscription struct {
	watcher *watcher
	folder  string
}

// watcher watches folders, because editors and Kubernetes replace files rather than write them.
type watcher struct {
	changes  chan struct{}
	concerns func(path string) bool

	followed map[string]bool
	resolved map[string]string // from each folder that it watches to its key among the notifier's
	settling bool
}

// newWatcher returns nil if the system has no watch to spare, which leaves polling.
func newWatcher(changes chan struct{}, concerns func(path string) bool) *watcher {
	notifier.Lock()
	defer notifier.Unlock()
	if notifier.notify == nil {
		notify, err := fsnotify.NewWatcher()
		if err != nil {
			return nil
		}
		notifier.notify, notifier.folders = notify, map[string]map[subscription]bool{}
		go relay(notify)
	}
	notifier.watchers++
	return &watcher{changes: changes, concerns: concerns, resolved: map[string]string{}}
}

// follow makes the watcher watch just these files and folders.
func (w *watcher) follow(paths, dirs []string) {
	followed, folders := map[string]bool{}, map[string]string{}
	for _, dir := range dirs {
		folders[dir] = ""
	}
	for _, path := range paths {
		followed[path], folders[filepath.Dir(path)] = true, ""
	}
	// This comes before the lock, so that a folder on a server that hangs holds up no other source.
	for folder := range folders {
		absolute, _ := filepath.Abs(folder)
		folders[folder], _ = filepath.EvalSymlinks(absolute) // A folder that is not there yet is tried again at the next poll.
	}

	notifier.Lock()
	defer notifier.Unlock()
	w.followed = followed
	for folder, resolved := range w.resolved {
		if folders[folder] != resolved {
			w.unsubscribe(folder)
		}
	}
	for folder, resolved := range folders {
		if resolved != "" && w.resolved[folder] == "" {
			w.subscribe(folder, resolved)
		}
	}
}

func (w *watcher) subscribe(folder, resolved string) {
	if notifier.folders[resolved] == nil {
		if notifier.notify.Add(resolved) != nil {
			return
		}
		notifier.folders[resolved] = map[subscription]bool{}
	}
	w.resolved[folder], notifier.folders[resolved][subscription{w, folder}] = resolved, true
}

func (w *watcher) unsubscribe(folder string) {
	resolved := w.resolved[folder]
	delete(w.resolved, folder)
	delete(notifier.folders[resolved], subscription{w, folder})
	if len(notifier.folders[resolved]) == 0 {
		delete(notifier.folders, resolved)
		_ = notifier.notify.Remove(resolved) // It may be gone already.
	}
}

// relay passes events on to the watchers until the last has closed.
func relay(notify *fsnotify.Watcher) {
	for {
		select {
		case event, open := <-notify.Events:
			if !open {
				return
			}
			dispatch(event)
		case _, open := <-notify.Errors:
			if !open {
				return
			}
			signalAll() // Events were lost.
		}
	}
}

func dispatch(event fsnotify.Event) {
	notifier.Lock()
	defer notifier.Unlock()
	changed := filepath.Clean(event.Name)
	for s := range notifier.folders[filepath.Dir(changed)] {
		path := filepath.Join(s.folder, filepath.Base(changed))
		if s.watcher.followed[path] || s.watcher.concerns(path) {
			s.watcher.signal()
		}
	}
	if event.Has(fsnotify.Remove | fsnotify.Rename) {
		// If that was a folder, its watch has ended. The next poll watches what has taken its place.
		for s := range notifier.folders[changed] {
			s.watcher.unsubscribe(s.folder)
			s.watcher.signal()
		}
	}
}

func signalAll() {
	notifier.Lock()
	defer notifier.Unlock()
	for _, subscriptions := range notifier.folders {
		for s := range subscriptions {
			s.watcher.signal()
		}
	}
}

func (w *watcher) signal() {
	if w.settling {
		return
	}
	w.settling = true
	time.AfterFunc(settleTime, func() {
		notifier.Lock()
		defer notifier.Unlock()
		w.settling = false
		select {
		case w.changes <- struct{}{}:
		default:
		}
	})
}

func (w *watcher) close() error {
	w.follow(nil, nil)
	notifier.Lock()
	notify := notifier.notify
	notifier.watchers--
	isLast := notifier.watchers == 0
	if isLast {
		notifier.notify = nil
	}
	notifier.Unlock()
	if isLast {
		return notify.Close()
	}
	return nil
}

// watching holds a source's watcher, from when it is asked for until the source is closed.
type watching struct {
	mu      sync.Mutex
	watcher *watcher
	closed  bool
}

func (w *watching) close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	watcher := w.watcher
	w.watcher, w.closed = nil, true
	if watcher == nil {
		return nil
	}
	return watcher.close()
}
