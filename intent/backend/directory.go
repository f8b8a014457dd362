package backend

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/netdrift/netdrift/intent/code"
)

// codeFolder follows a Terraform directory, and parses it again only when a file in it has changed.
type codeFolder struct {
	path   string
	loaded *code.Directory
	stamp  string // of the files just before they were loaded; empty if it is not to be trusted

	watching
}

// load returns the code, and reports whether it differs from what the last successful call returned.
func (c *codeFolder) load() (directory *code.Directory, changed bool, err error) {
	var stamp string
	if c.loaded != nil {
		stamp = stampOf(c.loaded.Folders)
	}
	if stamp != "" && stamp == c.stamp {
		return c.loaded, false, nil
	}
	c.stamp = ""
	directory, err = code.Load(c.path)
	if err != nil {
		return nil, false, err
	}
	changed = c.loaded == nil || c.loaded.Digest != directory.Digest
	c.loaded, c.stamp = directory, stamp

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.watcher != nil {
		c.watcher.follow(nil, directory.Folders)
	}
	return directory, changed, nil
}

// stampOf sums up the code's files without reading them. It is empty if one is too fresh for its time to be trusted.
func stampOf(folders []string) string {
	var stamp strings.Builder
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // A folder that has gone changes the stamp, and Load says what is wrong.
		for _, entry := range entries {
			file := filepath.Join(folder, entry.Name())
			if !code.Reads(file) {
				continue
			}
			opened, info, err := openRegular(file)
			if err != nil {
				return ""
			}
			fmt.Fprintln(&stamp, file, info.Size(), info.ModTime().UnixNano(), identity(opened))
			if opened.Close() != nil || isFresh(info) {
				return ""
			}
		}
	}
	return stamp.String()
}

func (c *codeFolder) watch(changes chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.watcher != nil || c.closed {
		return
	}
	c.watcher = newWatcher(changes, func(changed string) bool { return code.Reads(changed) || isKubernetesSwap(changed) })
	if c.watcher != nil {
		c.watcher.follow(nil, []string{c.path})
	}
}
