// Package code reads a Terraform working directory, and joins what it declares with a state.
//
// The code is parsed and never evaluated: no function is called, no input variable is guessed, and nothing is run.
// Where a value cannot be read off the page, the state's value stands, or that of a plan beside the state.
package code

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/netdrift/netdrift/intent"
)

const (
	dataFolder = ".terraform" // where init keeps modules, the backend's settings and the workspace
	lockFile   = ".terraform.lock.hcl"

	maxModuleDepth = 32
	maxModuleCalls = 20_000
)

// Directory is the code of a root module and of the modules that it calls. It does not change once it is loaded.
type Directory struct {
	// Digest is a hash of all the files that were read.
	Digest string
	// Folders holds each folder in which a changed file may change the code.
	Folders []string
	// Warnings names the modules that could not be read.
	Warnings []string

	root       *call
	releases   map[string]string // of the providers, by type
	pointer    *Backend          // the backend that init recorded
	workspace  string
	backendErr error
}

// A call is a module at one place in the tree of module calls.
type call struct {
	*module
	block     *block // the module block in the caller; nil for the root
	children  map[string]*call
	installed string // the source of the downloaded module that this one is, or is part of
}

// loader reads each file of a Directory once.
type loader struct {
	dir       string
	digest    hash.Hash
	modules   map[string]*module // by folder
	installed map[string]string  // the folders of downloaded modules, by the dotted names of their calls
	calls     int
	warnings  []string
}

// Load reads the code in a folder. Its errors give a file, a line and a cause, and never quote the code.
func Load(dir string) (*Directory, error) {
	l := &loader{dir: dir, digest: sha256.New(), modules: map[string]*module{}}
	if err := l.readManifest(); err != nil {
		return nil, err
	}
	d := &Directory{root: &call{}}
	if err := l.load(d.root, ".", nil); err != nil {
		return nil, err
	}
	if d.root.files == 0 {
		return nil, fmt.Errorf("%w: there is no .tf or .tofu file in the directory", intent.ErrAbsent)
	}
	d.pointer, d.workspace, d.backendErr = l.readBackend()
	d.releases = l.lockedReleases()
	d.Digest, d.Warnings = hex.EncodeToString(l.digest.Sum(nil)), l.warnings
	d.Folders = []string{l.path(dataFolder), l.path(filepath.Join(dataFolder, "modules"))}
	for _, folder := range slices.Sorted(maps.Keys(l.modules)) {
		d.Folders = append(d.Folders, l.path(folder))
	}
	return d, nil
}

// Reads reports whether a file of this name, in one of the Folders, may be one that Load reads.
func Reads(path string) bool {
	switch name := filepath.Base(path); name {
	case lockFile, "modules.json":
		return true
	case "terraform.tfstate", "environment":
		return filepath.Base(filepath.Dir(path)) == dataFolder
	default:
		return IsFile(name)
	}
}

func (l *loader) path(relative string) string {
	if filepath.IsAbs(relative) {
		return relative
	}
	return filepath.Join(l.dir, relative)
}

// readManifest finds out where init has put the modules that are not local.
func (l *loader) readManifest() error {
	const name = dataFolder + "/modules/modules.json"
	text, err := l.readOptional(name)
	if text == nil {
		return err
	}
	var manifest struct {
		Modules []struct{ Key, Dir string }
	}
	if json.Unmarshal(text, &manifest) != nil {
		return fmt.Errorf("%s: not the list of modules that Terraform writes; run terraform init again", name)
	}
	l.installed = map[string]string{}
	for _, entry := range manifest.Modules {
		l.installed[entry.Key] = filepath.FromSlash(strings.ReplaceAll(entry.Dir, `\`, "/"))
	}
	return nil
}

// load fills in a call from a folder, and then the calls below it. names leads from the root to the call.
func (l *loader) load(c *call, folder string, names []string) (err error) {
	l.calls++
	if len(names) > maxModuleDepth || l.calls > maxModuleCalls {
		return fmt.Errorf("%s: past the limit of %d module calls, %d deep; does a module call itself?", c.block.position, maxModuleCalls, maxModuleDepth)
	}
	c.module, err = l.module(folder)
	if err != nil {
		return err
	}
	c.children = map[string]*call{}
	for _, name := range slices.Sorted(maps.Keys(c.calls)) {
		child := &call{block: c.calls[name], installed: c.installed}
		path := append(slices.Clip(names), name)
		source := child.block.literal("source")
		at, found := filepath.Join(folder, filepath.FromSlash(source)), true
		if !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../") {
			at, found = l.installed[strings.Join(path, ".")]
			child.installed = source
		}
		if _, err := os.Stat(l.path(at)); !found || errors.Is(err, fs.ErrNotExist) {
			l.warnings = append(l.warnings, fmt.Sprintf("%s: module %s is not installed, so its code is not read; run terraform get", child.block.position, name))
			continue
		}
		if err := l.load(child, at, path); err != nil {
			return err
		}
		c.children[name] = child
	}
	return nil
}

func (l *loader) module(folder string) (*module, error) {
	if m := l.modules[folder]; m != nil {
		return m, nil
	}
	entries, err := os.ReadDir(l.path(folder))
	if err != nil {
		return nil, fileError(folder, err)
	}
	m := newModule()
	for _, name := range codeFiles(entries) {
		body, err := l.parse(filepath.ToSlash(filepath.Join(folder, name)))
		if err != nil {
			return nil, err
		}
		if err := m.add(body, isOverride(name)); err != nil {
			return nil, err
		}
	}
	l.modules[folder] = m
	return m, nil
}

// IsFile reports whether a file of this name is Terraform code.
func IsFile(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return (extension == ".tf" || extension == ".tofu") && !strings.HasPrefix(name, ".")
}

func isOverride(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	name = strings.TrimSuffix(name, filepath.Ext(name))
	return name == "override" || strings.HasSuffix(name, "_override")
}

// codeFiles returns a module's files in the order in which they count, with the override files last.
// As in OpenTofu, a .tofu file hides the .tf file of the same name.
func codeFiles(entries []fs.DirEntry) []string {
	var plain, overrides []string
	for _, entry := range entries {
		name := entry.Name()
		stem, isJSON := strings.CutSuffix(name, ".json")
		twin := strings.TrimSuffix(stem, ".tf") + ".tofu"
		if isJSON {
			twin += ".json"
		}
		_, hidden := slices.BinarySearchFunc(entries, twin, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		switch {
		case entry.IsDir() || !IsFile(name) || hidden:
		case isOverride(name):
			overrides = append(overrides, name)
		default:
			plain = append(plain, name)
		}
	}
	return append(plain, overrides...)
}

// fileError gives a failure to read a file or folder one of the causes that package intent names.
func fileError(name string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("%w: there is no such file or folder", intent.ErrAbsent)
	case errors.Is(err, fs.ErrPermission):
		err = fmt.Errorf("%w: this user may not read it", intent.ErrDenied)
	default:
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
	}
	if name == "." {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}
