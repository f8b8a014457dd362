package collector

import (
	"context"
	"errors"
	"time"
)

const (
	// saveCheckEvery is the number of intervals between two questions about unsaved configuration.
	saveCheckEvery = 5
	// saveCheckTimeout bounds one such question.
	saveCheckTimeout = 15 * time.Second
)

// SaveChecker is a Source whose device can have configuration that a restart would lose.
type SaveChecker interface {
	// Unsaved reports whether the running configuration has changed since it was last saved.
	// It returns errors.ErrUnsupported if the device does not tell. It is never called during a Read.
	Unsaved(ctx context.Context) (bool, error)
}

// SaveState says whether a device would keep its configuration over a restart.
type SaveState int

// These states say whether a device's configuration is saved.
const (
	SaveNotAsked SaveState = iota
	SaveUnknown            // The device does not tell.
	Saved
	Unsaved
)

// checkSaved asks the device, unless that was done lately. A failure to ask never makes the target unknown.
func (c *Collector) checkSaved(ctx context.Context) {
	checker, ok := c.source.(SaveChecker)
	if !ok || time.Now().Before(c.nextSaveCheck) {
		return
	}
	// Half an interval less keeps the question from just missing the read that it is due after.
	c.nextSaveCheck = time.Now().Add(saveCheckEvery*c.options.Interval - c.options.Interval/2)
	ctx, cancel := context.WithTimeout(ctx, saveCheckTimeout)
	defer cancel()

	state := Saved
	switch unsaved, err := checker.Unsaved(ctx); {
	case errors.Is(err, errors.ErrUnsupported):
		state, c.nextSaveCheck = SaveUnknown, time.Now().Add(time.Hour)
	case errors.Is(err, context.DeadlineExceeded): // The question has held up the reads, so it is not soon repeated.
		c.nextSaveCheck = time.Now().Add(time.Hour)
		fallthrough
	case err != nil:
		c.options.Log.Debug("cannot ask whether the configuration is saved", "err", err)
		return // The last answer stands, or one timeout would restart the hold of an alert.
	case unsaved:
		state = Unsaved
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.reading.Save != state {
		c.reading.Save = state
		signal(c.changed)
	}
}
