package remediate

import (
	"context"
	"os"
	"time"

	"github.com/netdrift/netdrift/internal/config"
)

// Watch reloads the config with load at each signal, and when its files have changed and then stood still for a second.
// It returns when ctx ends.
func (r *Remediator) Watch(ctx context.Context, load func() (*Config, error), signals <-chan os.Signal) {
	inForce := r.current.Load().config
	tried, previous := inForce.filesHash, ""
	tick := time.Tick(time.Second)
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
		case <-tick:
			current := config.HashFiles(inForce.Files)
			isSteady := current == previous
			previous = current
			if current == tried || !isSteady {
				continue
			}
		}

		tried = config.HashFiles(inForce.Files)
		next, err := load()
		if err == nil {
			err = r.Reload(ctx, next)
		}
		if err != nil {
			r.reloaded.Set(0)
			r.logger.Error("cannot reload the config, so the old one stays", "err", err)
			continue
		}
		if next.Listen != inForce.Listen {
			r.logger.Warn("a change to listen needs a restart")
		}
		inForce, tried = next, next.filesHash
		r.reloaded.Set(1)
		r.logger.Info("reloaded the config")
	}
}
