package check

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/registry"
)

// maxFileSize bounds what is held in memory whole: a live file, and anything from a pipe.
const maxFileSize = 512 << 20

// maxChunk bounds one read of an input whose size is not known.
const maxChunk = 8 << 20

// file is an input that can be read twice, since only an attempt tells an intent from a device's configuration.
type file struct {
	name string
	io.ReadSeeker
	size int64
}

func (f *file) close() {
	if closer, ok := f.ReadSeeker.(io.Closer); ok {
		_ = closer.Close() // it was only read
	}
}

// open takes "-" for stdin.
func open(path string, stdin io.Reader) (*file, error) {
	if path == "-" {
		return buffer("standard input", stdin)
	}
	if strings.Contains(path, "://") { // it may hold a login, so it is not repeated
		return nil, errors.New("this command reads files, not URLs; pipe the document in and pass -, or name it as a source in the config")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		return &file{path, f, info.Size()}, nil
	}
	defer f.Close()
	return buffer(path, f)
}

func buffer(name string, pipe io.Reader) (*file, error) {
	data, err := readAll(name, pipe, 0)
	return &file{name, bytes.NewReader(data), int64(len(data))}, err
}

// text returns the whole file as UTF-8.
func (f *file) text() ([]byte, error) {
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return nil, unreadable(f.name, err)
	}
	return readAll(f.name, transform.NewReader(f, unicode.BOMOverride(transform.Nop)), f.size)
}

// readAll reads at most maxFileSize bytes. size is how many to expect, or 0.
func readAll(name string, r io.Reader, size int64) ([]byte, error) {
	errTooLarge := fmt.Errorf("%s: larger than the limit of %d MiB", name, maxFileSize>>20)
	if size > maxFileSize {
		return nil, errTooLarge
	}
	// A buffer that doubles would need three times the limit before it could refuse input without an end.
	var chunks [][]byte
	for total, next := 0, int(size)+bytes.MinRead; total <= maxFileSize; next = min(2*next, maxChunk) {
		chunk := make([]byte, next)
		n, err := io.ReadFull(r, chunk)
		chunks, total = append(chunks, chunk[:n]), total+n
		switch {
		case err == nil, total > maxFileSize:
		case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return nil, unreadable(name, err)
		case len(chunks) == 1:
			return chunks[0], nil
		default:
			return bytes.Join(chunks, nil), nil
		}
	}
	return nil, errTooLarge
}

func unreadable(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}

func (f *file) document(passphrase string) (*intent.Document, error) {
	return intent.Parse(f, intent.Options{Name: f.name, Providers: registry.Providers(), Passphrase: passphrase, DataSources: true})
}

// ReadIntent reads a state, a plan or an intent file. The path "-" is stdin.
func ReadIntent(path string, stdin io.Reader, passphrase string) (*intent.Document, error) {
	f, err := open(path, stdin)
	if err != nil {
		return nil, err
	}
	defer f.close()
	return f.document(passphrase)
}
