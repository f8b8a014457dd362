package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/model"
)

// BackupOptions say where a backup tool keeps one device's configuration.
type BackupOptions struct {
	File string
	// MaxAge is how long after it was written the file still stands for the device.
	MaxAge time.Duration
}

// NewBackup returns a source that reads a file. It ignores the roots that it is asked for.
func NewBackup(options BackupOptions, decoder Decoder) collector.Source {
	return &backup{options: options, decoder: decoder}
}

type backup struct {
	unwatched
	options BackupOptions
	decoder Decoder
}

func (b *backup) Read(context.Context, []string) (model.Node, error) {
	tree, err := b.read()
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return model.Node{}, fmt.Errorf("backup %s: %w", b.options.File, err)
	}
	return tree, nil
}

func (b *backup) read() (model.Node, error) {
	info, err := os.Stat(b.options.File)
	switch {
	case err != nil:
		return model.Node{}, err
	case !info.Mode().IsRegular():
		return model.Node{}, errors.New("it is not a file")
	case time.Since(info.ModTime()) > b.options.MaxAge:
		return model.Node{}, fmt.Errorf("it was last written at %s, longer ago than max_age (%s)",
			info.ModTime().UTC().Format(time.RFC3339), b.options.MaxAge)
	}
	file, err := os.Open(b.options.File)
	if err != nil {
		return model.Node{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxText))
	if err != nil {
		return model.Node{}, err
	}
	return decode(b.decoder, text)
}
