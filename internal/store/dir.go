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
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/netdrift/netdrift/model"
)

const (
	dirFormat   = "1"
	maskKeyFile = "mask.key"
)

// Dir is a state directory, held by one daemon at a time.
type Dir struct {
	path string
	lock *flock.Flock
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
		return nil, fmt.Errorf("state_dir %s is in use by another netdrift", path)
	}
	format, err := d.keep("format", func(text string) bool { return text != "" }, dirFormat)
	if err == nil {
		err = checkFormat(path, format)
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

// Token returns the API's token for a config that has none.
func (d *Dir) Token() (string, error) {
	return d.keep("token", func(text string) bool { return text != "" }, rand.Text())
}

// MaskKey returns the installation's key.
func (d *Dir) MaskKey() (model.MaskKey, error) {
	fresh := model.NewMaskKey()
	valid := func(text string) bool { _, err := parseMaskKey(text); return err == nil }
	text, err := d.keep(maskKeyFile, valid, hex.EncodeToString(fresh[:]))
	if err != nil {
		return model.MaskKey{}, err
	}
	return parseMaskKey(text)
}

// SetMaskKey records a cluster's key, so that commands run beside this instance mask alike.
func (d *Dir) SetMaskKey(key model.MaskKey) error {
	want := hex.EncodeToString(key[:])
	_, err := d.keep(maskKeyFile, func(text string) bool { return text == want }, want)
	return err
}

// ReadMaskKey returns the key of the daemon that uses stateDir. It changes nothing there.
func ReadMaskKey(stateDir string) (model.MaskKey, error) {
	text, err := os.ReadFile(filepath.Join(stateDir, maskKeyFile))
	if err != nil {
		return model.MaskKey{}, err
	}
	return parseMaskKey(string(text))
}

func parseMaskKey(text string) (model.MaskKey, error) {
	key, err := hex.DecodeString(strings.TrimSpace(text))
	if err != nil || len(key) != len(model.MaskKey{}) {
		return model.MaskKey{}, errors.New(maskKeyFile + " is damaged")
	}
	return model.MaskKey(key), nil
}

// keep returns a small file's text, after writing fresh to it if it is absent or not valid.
func (d *Dir) keep(name string, valid func(string) bool, fresh string) (string, error) {
	path := filepath.Join(d.path, name)
	data, err := os.ReadFile(path)
	if text := strings.TrimSpace(string(data)); err == nil && valid(text) {
		return text, nil
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = writeSynced(path, []byte(fresh+"\n"))
	}
	if err != nil {
		return "", fmt.Errorf("state_dir: %w", err)
	}
	return fresh, nil
}

func writeSynced(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}
