package collector

import (
	"context"
	"errors"
	"time"

	"github.com/netdrift/netdrift/model"
)

// lagTimeout is how long a device's API may lag before its answers are refused. Each write causes a short lag.
const lagTimeout = 2 * time.Minute

// firstReadWaits let a first read outlast a resync. A command that reads once cannot wait for lagTimeout.
var firstReadWaits = []time.Duration{time.Second, 2 * time.Second, 4 * time.Second}

// SyncChecker is a Source whose device serves a copy of its configuration, and can tell when that copy lags.
type SyncChecker interface {
	// CheckSync returns why the copy lags. It is nil if the copy is current, and also if the device does not say.
	CheckSync(ctx context.Context) error
}

// LagTracker refuses the reads of a device whose copy has lagged for too long. The zero value is ready for use.
type LagTracker struct {
	asked bool
	// refuseAt is when the present lag becomes an error. It is zero while there is no lag.
	refuseAt time.Time
}

// Read calls read, and then asks the device whether the answer was current.
func (l *LagTracker) Read(ctx context.Context, device SyncChecker, read func() (model.Node, error)) (model.Node, error) {
	var lag error
	for try := 0; ; try++ {
		earlier := lag
		tree, err := read()
		if err == nil {
			lag = device.CheckSync(ctx)
		}
		switch {
		case earlier != nil && (ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded)):
			// The time has gone on waiting for the lag to end, so that is the cause.
			l.asked, l.refuseAt = true, time.Now()
			return model.Node{}, earlier
		case err != nil:
			return model.Node{}, err
		case lag == nil:
			l.asked, l.refuseAt = true, time.Time{}
			return tree, nil
		case !l.asked && try < len(firstReadWaits) && sleep(ctx, firstReadWaits[try], nil):
			continue
		case !l.asked:
			l.asked, l.refuseAt = true, time.Now()
		case l.refuseAt.IsZero():
			l.refuseAt = time.Now().Add(lagTimeout)
		}
		if time.Now().Before(l.refuseAt) {
			return tree, nil
		}
		return model.Node{}, lag
	}
}
