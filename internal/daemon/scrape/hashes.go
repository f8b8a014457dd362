package scrape

import (
	"context"
	"time"

	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/platform"
)

// checkHashes gives the tracker the checks that have ended, and starts those that it asks for.
// They run beside the worker, one target at a time, since each takes tens of milliseconds and a fleet has thousands.
func (w *worker) checkHashes(ctx context.Context) {
	var checked map[platform.Hash]bool
	select {
	case checked = <-w.checkedHashes:
		w.checkedHashes = nil
	default:
	}
	w.tracker.ObserveHashes(time.Now(), checked)

	reader, ok := w.tracker.Target.Platform.(platform.SecretReader)
	hashes := w.tracker.UncheckedHashes()
	if !ok || len(hashes) == 0 || w.checkedHashes != nil {
		return
	}
	done := make(chan map[platform.Hash]bool, 1)
	w.checkedHashes = done
	w.background.Go(func() {
		select {
		case w.manager.hashing <- struct{}{}:
			defer func() { <-w.manager.hashing }()
		case <-ctx.Done():
			return
		}
		results := check(ctx, reader, hashes)
		done <- results
		if len(results) > 0 { // What is not known yet is tried again at the worker's next step.
			wait.Signal(w.notified)
		}
	})
}

func check(ctx context.Context, reader platform.SecretReader, hashes []platform.Hash) map[platform.Hash]bool {
	results := map[platform.Hash]bool{}
	for _, hash := range hashes {
		if ctx.Err() != nil {
			break
		}
		if same, known := reader.CheckHash(hash); known {
			results[hash] = same
		}
	}
	return results
}
