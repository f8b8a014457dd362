package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/netdrift/netdrift/intent"
)

// A file written this recently could be written again without its timestamps moving.
const timestampGrain = 2 * time.Second

// files is a local file, or all that match a glob.
type files struct {
	dir     string
	base    string // the location up to its first wildcard
	pattern string // the rest, or empty for a single file

	watching
}

func openFiles(location, dir string) (*files, error) {
	f := &files{dir: dir, base: location}
	if _, err := os.Stat(f.path(location)); err == nil || !isPattern(location) {
		return f, nil
	}
	f.base, f.pattern = doublestar.SplitPattern(path.Clean(filepath.ToSlash(location)))
	if !doublestar.ValidatePattern(f.pattern) {
		return nil, fmt.Errorf("%s: a bracket or brace of the glob is not closed", location)
	}
	return f, nil
}

func (f *files) path(name string) string { return resolve(f.dir, name) }

// resolve returns the path of a name that may be relative to dir.
func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func (f *files) list(context.Context) ([]string, error) {
	names, err := f.match()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watcher != nil {
		f.follow(names)
	}
	return names, err
}

func (f *files) match() ([]string, error) {
	if f.pattern == "" {
		return []string{f.base}, nil
	}
	options := []doublestar.GlobOption{doublestar.WithFailOnIOErrors()}
	if strings.Contains(f.pattern, "**") {
		options = append(options, doublestar.WithNoFollow()) // links can form a loop
	}
	var names []string
	err := doublestar.GlobWalk(os.DirFS(f.path(f.base)), f.pattern, func(match string, entry fs.DirEntry) error {
		name := path.Join(f.base, match)
		if !isToolFile(match) && (entry.Type().IsRegular() || !isFolder(f.path(name))) {
			names = append(names, name)
		}
		return nil
	}, options...)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w: %w", intent.ErrDenied, err)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// matches goes by how list would spell the name, since under another the document is a different one.
func (f *files) matches(name string) bool {
	return filepath.IsAbs(name) == filepath.IsAbs(f.base) && f.globs(f.path(name))
}

func (f *files) globs(path string) bool {
	if f.pattern == "" {
		return false
	}
	relative, err := filepath.Rel(f.path(f.base), path)
	return err == nil && filepath.IsLocal(relative) && doublestar.MatchUnvalidated(f.pattern, filepath.ToSlash(relative))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isToolFile reports what no glob means: backend pointers, lock info, and the inner copies of a Kubernetes volume.
func isToolFile(match string) bool {
	return strings.HasSuffix(match, lockInfoSuffix) || slices.ContainsFunc(strings.Split(match, "/"), func(part string) bool {
		return part == ".terraform" || strings.HasPrefix(part, "..")
	})
}

func (f *files) read(_ context.Context, name, known string) (io.ReadCloser, string, error) {
	file, info, err := openRegular(f.path(name))
	if err != nil {
		return nil, "", err
	}
	var version string
	if !isFresh(info) {
		version = fmt.Sprint(info.Size(), info.ModTime().UnixNano(), identity(file))
	}
	if version != "" && version == known {
		return nil, "", errors.Join(errUnchanged, file.Close())
	}
	return file, version, nil
}

func isFresh(info fs.FileInfo) bool { return time.Since(info.ModTime()).Abs() < timestampGrain }

func openRegular(path string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() { // opening a pipe would block
		return nil, nil, errors.New("not a regular file; for the states in a folder, write a glob such as FOLDER/**/*.tfstate")
	}
	var file *os.File
	if err == nil {
		file, err = os.Open(path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("%w: there is no such file", intent.ErrAbsent)
	case errors.Is(err, fs.ErrPermission):
		err = fmt.Errorf("%w: this user may not read the file", intent.ErrDenied)
	}
	return file, info, err
}

func (f *files) wasJustWritten(name string) bool {
	info, err := os.Stat(f.path(name))
	return err == nil && isFresh(info)
}

const lockInfoSuffix = ".lock.info"

func lockInfoPath(state string) string {
	return filepath.Join(filepath.Dir(state), "."+filepath.Base(state)+lockInfoSuffix)
}

// lock trusts the kernel's lock rather than the info file, which a killed run leaves behind.
func (f *files) lock(_ context.Context, name string) LockState {
	file, _, err := openRegular(f.path(name))
	if errors.Is(err, intent.ErrAbsent) {
		return LockFree
	} else if err != nil {
		return LockUnknown
	}
	defer file.Close()
	if locked, err := isLocked(file); err != nil {
		return LockUnknown
	} else if !locked {
		return LockFree
	}
	info, _, err := openRegular(lockInfoPath(f.path(name)))
	if err != nil {
		return LockApply // only its owner may read it
	}
	defer info.Close()
	return heldBy(info)
}

func (f *files) watch(changes chan struct{}) <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watcher == nil && !f.closed {
		f.watcher = newWatcher(changes, f.concerns)
		if f.watcher != nil {
			names, _ := f.match() // Fetch reports the error
			f.follow(names)
		}
	}
	if f.watcher == nil {
		return nil
	}
	return f.watcher.changes
}

// follow watches the files, and the folders in which more could come to match.
func (f *files) follow(names []string) {
	var paths, dirs []string
	for _, name := range names {
		paths = append(paths, f.path(name), lockInfoPath(f.path(name)))
		if _, err := os.Readlink(f.path(name)); err != nil {
			continue // no link; resolving each step of each path would cost more than the rest of a poll
		}
		if target, err := filepath.EvalSymlinks(f.path(name)); err == nil {
			paths = append(paths, target)
		}
	}
	if f.pattern != "" {
		dirs = append(dirs, f.path(f.base))
	}
	f.watcher.follow(paths, dirs)
}

// concerns reports whether a path that is not followed yet may change what the source holds.
func (f *files) concerns(changed string) bool {
	return f.globs(changed) || isKubernetesSwap(changed)
}

// isKubernetesSwap reports whether a path is the link "..data", or a folder behind it, by which Kubernetes updates a volume.
func isKubernetesSwap(path string) bool { return strings.HasPrefix(filepath.Base(path), "..") }
