// Package store keeps what must outlast the daemon: a JetStream key-value bucket for its memory,
// and the stream of events. Each lies in an embedded server or in an external one.
package store

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/netdrift/netdrift/internal/atomicfile"
	"github.com/netdrift/netdrift/model"
)

const (
	dirFormat   = "1"
	maskKeyFile = "mask.key"
)

// ErrInUse means that a daemon holds the state directory.
var ErrInUse = errors.New("in use by another netdrift")

// Dir is a state directory, held by one daemon at a time.
type Dir struct {
	path       string
	lock       *flock.Flock
	usedBefore bool
}

// OpenDir makes the directory if need be, and holds it until Close.
func OpenDir(path string) (*Dir, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, fmt.Errorf("state_dir: %w", err)
	}
	d := &Dir{path: path, lock: flock.New(filepath.Join(path, "lock"))}
	if held, err := d.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("state_dir: %w", err)
	} else if !held {
		return nil, fmt.Errorf("state_dir %s is %w", path, ErrInUse)
	}
	_, err := os.Stat(filepath.Join(path, "store"))
	d.usedBefore = err == nil
	format, err := d.readOrCreate("format", dirFormat)
	if err == nil {
		err = checkFormat(path, format)
	}
	if err == nil {
		err = d.ignoreInGit()
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// CheckDir returns why the daemon would refuse what the directory holds, or nil. It changes nothing,
// and passes over files that only the daemon's own user may read.
func CheckDir(path string) error {
	format, formatErr := os.ReadFile(filepath.Join(path, "format"))
	_, keyErr := ReadMaskKey(path)
	for _, err := range []error{formatErr, keyErr} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return fmt.Errorf("state_dir %s: %w", path, err)
		}
	}
	return checkFormat(path, cmp.Or(strings.TrimSpace(string(format)), dirFormat))
}

func checkFormat(path, format string) error {
	if format != dirFormat {
		return fmt.Errorf("state_dir %s has format %q, and this release reads format %s; run a newer release", path, format, dirFormat)
	}
	return nil
}

// Close lets go of the directory.
func (d *Dir) Close() error { return d.lock.Unlock() }

// Token returns the API's token for a config that has none, and makes it the first time.
func (d *Dir) Token() (string, error) { return d.readOrCreate("token", rand.Text()) }

// MaskKey returns the installation's key, and makes it the first time. It refuses a damaged one: under a new key,
// every finding that a secret names would end and open again, and a changed secret would go unnoticed.
func (d *Dir) MaskKey(log *slog.Logger) (model.MaskKey, error) {
	key, err := ReadMaskKey(d.path)
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	if d.usedBefore {
		log.Warn("state_dir has lost its mask.key, so a new one is made; entries that a secret names are reported again", "state_dir", d.path)
	}
	key = model.NewMaskKey()
	return key, d.writeMaskKey(key)
}

// SetMaskKey records a cluster's key, so that commands run beside this instance mask alike.
func (d *Dir) SetMaskKey(key model.MaskKey, log *slog.Logger) error {
	own, err := ReadMaskKey(d.path)
	if err == nil && own == key {
		return nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		log.Warn("this instance's mask.key is damaged or is not the cluster's, and is replaced by the cluster's", "state_dir", d.path)
	}
	return d.writeMaskKey(key)
}

func (d *Dir) writeMaskKey(key model.MaskKey) error {
	return d.replace(maskKeyFile, hex.EncodeToString(key[:])+"\n")
}

// ReadMaskKey returns the key of the daemon that uses stateDir. It changes nothing there.
func ReadMaskKey(stateDir string) (model.MaskKey, error) {
	path := filepath.Join(stateDir, maskKeyFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return model.MaskKey{}, err
	}
	key, err := hex.DecodeString(strings.TrimSpace(string(text)))
	if err != nil || len(key) != len(model.MaskKey{}) {
		return model.MaskKey{}, fmt.Errorf("%s is damaged: restore it from a backup, or delete it to have a new key made, "+
			"under which the entries that a secret names are reported again", path)
	}
	return model.MaskKey(key), nil
}

// ownEntries are the patterns of all that the daemon keeps in the directory, which may hold other files too.
var ownEntries = []string{
	"/format", "/lock", "/token", "/" + maskKeyFile, "/inventory.json", "/*.new", "/cache/", "/events/", "/store/", "/*.damaged/",
}

// ignoreInGit keeps the token and the key from being committed, where the directory lies in a Terraform checkout.
func (d *Dir) ignoreInGit() error {
	const name = ".gitignore"
	data, err := os.ReadFile(filepath.Join(d.path, name))
	text := string(data)
	if errors.Is(err, fs.ErrNotExist) {
		text = "/" + name + "\n"
	} else if err != nil {
		return fmt.Errorf("state_dir: %w", err)
	}
	lines := strings.Fields(text)
	for _, entry := range ownEntries {
		if !slices.Contains(lines, entry) {
			text = strings.TrimSuffix(text, "\n") + "\n" + entry + "\n"
		}
	}
	if text == string(data) {
		return nil
	}
	return d.replace(name, text)
}

// readOrCreate returns a small file's text, after writing fresh to it if it is absent or empty.
func (d *Dir) readOrCreate(name, fresh string) (string, error) {
	data, err := os.ReadFile(filepath.Join(d.path, name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("state_dir: %w", err)
	}
	if text := strings.TrimSpace(string(data)); text != "" {
		return text, nil
	}
	return fresh, d.replace(name, fresh+"\n")
}

// replace writes a file so that a crash leaves either the old text or the new.
func (d *Dir) replace(name, text string) error {
	if err := atomicfile.Write(filepath.Join(d.path, name), []byte(text)); err != nil {
		return fmt.Errorf("state_dir: %w", err)
	}
	return nil
}
