// Package cli collects a device's running configuration as text: over SSH, or from the files of a backup tool.
package cli

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/model"
)

// maxText is above the limit of any Decoder, so that it is the Decoder which names its limit.
const maxText = 64 << 20

// Decoder turns a running configuration into a tree, and supplies all that is particular to the platform.
type Decoder interface {
	// DecodeText refuses a text that was cut short.
	DecodeText(text []byte) (model.Node, error)
	// CheckText fails for a tree that cannot be a device's whole configuration.
	CheckText(tree model.Node) error
}

func decode(decoder Decoder, text []byte) (model.Node, error) {
	tree, err := decoder.DecodeText(text)
	if err == nil {
		err = decoder.CheckText(tree)
	}
	if err != nil {
		return model.Node{}, err
	}
	return tree, nil
}

// unwatched is the part of a Source that holds no connection and hears of no change.
type unwatched struct{}

func (unwatched) Watch(context.Context, []string, collector.Sink) error { return errors.ErrUnsupported }

func (unwatched) Close() error { return nil }

// Beside returns a Source whose trees hold the roots of models and of text. A read fails if either does.
func Beside(models, text collector.Source) collector.Source { return beside{models, text} }

type beside struct {
	models, text collector.Source
}

func (b beside) Read(ctx context.Context, roots []string) (model.Node, error) {
	var tree, text model.Node
	var group errgroup.Group
	group.Go(func() (err error) {
		tree, err = b.models.Read(ctx, roots)
		return err
	})
	group.Go(func() (err error) {
		text, err = b.text.Read(ctx, roots)
		return err
	})
	if err := group.Wait(); err != nil {
		return model.Node{}, err
	}
	for root := range text.Children() {
		tree = tree.With(nil, root)
	}
	return tree, nil
}

func (b beside) Watch(ctx context.Context, roots []string, sink collector.Sink) error {
	return b.models.Watch(ctx, roots, rereading{sink})
}

// rereading turns each pushed edit into a read, since an edit of the models says nothing of the text.
type rereading struct{ collector.Sink }

func (r rereading) Push(func(model.Node) (model.Node, error)) {
	r.Sink.Push(func(model.Node) (model.Node, error) { return model.Node{}, errTextIsOld })
}

var errTextIsOld = errors.New("the text has to be read again")

func (b beside) Unsaved(ctx context.Context) (bool, error) {
	if checker, ok := b.models.(collector.SaveChecker); ok {
		return checker.Unsaved(ctx)
	}
	return false, errors.ErrUnsupported
}

func (b beside) Close() error { return errors.Join(b.models.Close(), b.text.Close()) }
