package check

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/atomicfile"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// KeepMaskKey gives the config's state_dir a key for masks, unless it has one.
// A later command can compare the secrets in a snapshot only if it masks under the same key.
func KeepMaskKey(c *config.Config) error {
	if _, err := store.ReadMaskKey(string(c.StateDir)); !errors.Is(err, fs.ErrNotExist) {
		return nil // Load warns of a key that it cannot read.
	}
	dir, err := store.OpenDir(string(c.StateDir))
	if err != nil {
		return err
	}
	_, err = dir.MaskKey(slog.New(slog.DiscardHandler))
	return errors.Join(err, dir.Close())
}

// Snapshot reads of one target what its intents and its baseline call for, and returns it as a live file with its secrets masked.
func (f *Fleet) Snapshot(ctx context.Context, name string, timeout time.Duration) ([]byte, error) {
	i := slices.Index(f.config.Names(), name)
	if i < 0 {
		return nil, noSuchTarget(name, f.config.Names())
	}
	if err := f.knowsWhatToRead(); err != nil {
		return nil, err
	}
	return f.snapshot(ctx, i, timeout)
}

// knowsWhatToRead fails while an intent is unreadable. What a snapshot lacks is missing to diff, so half of one is worse than none.
func (f *Fleet) knowsWhatToRead() error {
	if f.unreadableIntent() != nil {
		return fmt.Errorf("the intents say what to read: %w", Errors(&pb.Report{Intents: f.intents}))
	}
	return nil
}

func (f *Fleet) snapshot(ctx context.Context, i int, timeout time.Duration) ([]byte, error) {
	t := f.targets[i]
	tree, err := f.readTarget(ctx, i, timeout)
	if err != nil {
		return nil, fmt.Errorf("target %s: %w", t.Name, err)
	}
	data, err := assess.Expect(t, f.allParts(t.Name), tree).Storable(tree).Encode(t.Platform)
	return append(bytes.TrimRight(data, "\n"), '\n'), err
}

// SnapshotInto writes a snapshot of each chosen target into a folder, and returns how many it wrote.
// A target that cannot be read keeps its earlier file, and is named in the error.
func (f *Fleet) SnapshotInto(ctx context.Context, folder string, options Options) (written int, err error) {
	chosen, err := f.choose(options)
	if err != nil {
		return 0, err
	}
	if err := f.knowsWhatToRead(); err != nil {
		return 0, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return 0, err
	}
	failures := make([]error, len(chosen))
	var group errgroup.Group
	group.SetLimit(max(options.Parallel, 1))
	for n, i := range chosen {
		group.Go(func() error {
			data, err := f.snapshot(ctx, i, options.Timeout)
			if err == nil {
				err = writeSnapshot(folder, f.targets[i].Name, data)
			}
			failures[n] = err
			return ctx.Err()
		})
	}
	interrupted := group.Wait()
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	if interrupted != nil {
		return len(chosen) - len(failures), interrupted
	}
	return len(chosen) - len(failures), errors.Join(failures...)
}

// writeSnapshot names a running configuration .cfg. It removes the target's snapshot in the other form, which is now outdated.
func writeSnapshot(folder, target string, data []byte) error {
	extension, other := ".json", ".cfg"
	if !json.Valid(data) {
		extension, other = other, extension
	}
	if err := atomicfile.Write(snapshotPath(folder, target, extension), data); err != nil {
		return err
	}
	if err := os.Remove(snapshotPath(folder, target, other)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// snapshotPath names a target's file in a folder of snapshots. A character that no file name may hold is escaped.
func snapshotPath(folder, target, extension string) string {
	return filepath.Join(folder, url.PathEscape(target)+extension)
}

// findSnapshot returns the path of a target's file in a folder of snapshots, or "".
func findSnapshot(folder, target string) string {
	for _, extension := range []string{".json", ".cfg", ".xml"} {
		path := snapshotPath(folder, target, extension)
		if _, err := os.Stat(path); folder != "" && !errors.Is(err, fs.ErrNotExist) {
			return path
		}
	}
	return ""
}

// readBaseline decodes a live file or snapshot that serves as a baseline. With no path, the tree is absent.
func readBaseline(path string, stdin io.Reader, p platform.Platform) (model.Node, error) {
	if path == "" {
		return model.Node{}, nil
	}
	f, err := open(path, stdin)
	if err != nil {
		return model.Node{}, err
	}
	defer f.close()
	text, err := f.text()
	if err != nil {
		return model.Node{}, err
	}
	tree, err := platform.DecodeLiveFile(p, text)
	if err != nil {
		return model.Node{}, fmt.Errorf("cannot read the baseline %s as %s: %w", f.name, p.Name(), err)
	}
	return tree, nil
}

// checkComparable refuses a baseline in a form that says nothing of the live tree, as CLI text beside YANG.
func checkComparable(p platform.Platform, baseline, live model.Node) error {
	policy, ok := p.(model.BaselinePolicy)
	if !ok || !baseline.Exists() || !live.HasChildren() {
		return nil
	}
	isCompared := func(top model.Node) bool { return !policy.Immaterial(model.Path{top.Step}, baseline, live) }
	if !slices.ContainsFunc(slices.Concat(baseline.Sorted(), live.Sorted()), isCompared) {
		return errors.New("the baseline and the live configuration have no root in common; save both in one form, as YANG or as CLI text")
	}
	return nil
}
