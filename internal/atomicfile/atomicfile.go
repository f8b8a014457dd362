// Package atomicfile replaces a file so that a reader, or a crash, finds either the old content or the new.
package atomicfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Write replaces or creates the file at path. Only its owner may read it afterwards.
func Write(path string, data []byte) error { return Copy(path, bytes.NewReader(data)) }

// Copy is Write for content that comes as a stream. If the stream fails, the file stays as it was.
// A crash may leave a temporary file beside it, whose name ends in ".new".
func Copy(path string, content io.Reader) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.new")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.Copy(file, content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
