package doctor

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/client/trace"
	"github.com/netdrift/netdrift/model"
)

const (
	// listenTimeout is how long a subscription may take to send its first message.
	listenTimeout = 15 * time.Second
	// counterTimeout is enough for NDO's source to say that it has no counters to watch, which needs no request.
	counterTimeout = 200 * time.Millisecond
)

var errHeard = errors.New("the subscription stands")

// firstSign is a Sink that ends a watch when it first hears of it.
type firstSign struct{ end context.CancelCauseFunc }

func (s firstSign) Trigger(string)                            { s.end(errHeard) }
func (s firstSign) Push(func(model.Node) (model.Node, error)) { s.end(errHeard) }

// listen subscribes, and waits for the first sign of life. Whether a change would be told cannot be tried without making one.
func (e *examination) listen(ctx context.Context, source collector.Source) {
	// Beside NETCONF, gNMI does not subscribe. Of an APIC cluster, one controller does.
	if e.Protocol == viaGNMI && e.subject.Config.NETCONF != nil || e.Protocol == viaAPIC && !e.whole {
		return
	}
	timeout := min(listenTimeout, e.config.Timeout)
	if e.Protocol == viaNDO {
		timeout = counterTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	err := source.Watch(ctx, e.subject.Roots, firstSign{end})

	refusedOne := slices.ContainsFunc(e.exchanges(), func(x trace.Exchange) bool { return x.Request == "Subscribe" && x.Status != "OK" })
	switch heard := errors.Is(context.Cause(ctx), errHeard); {
	case ctx.Err() == nil:
		e.warn(stepNotifications, noNotifications, err.Error())
	case e.Protocol == viaNDO:
		e.ok(stepNotifications, "NDO has version counters, which are asked for every few seconds")
	case !heard:
		e.warn(stepNotifications, noNotifications, "the subscription was accepted, and sent no configuration in "+timeout.String())
	case e.Protocol != viaGNMI:
		e.ok(stepNotifications, "the subscription was accepted")
	case refusedOne:
		e.warn(stepNotifications, sampling, "ON_CHANGE was refused, so the device sends its whole configuration at each sample_interval")
	default:
		e.warn(stepNotifications, onChangeUnproven, "ON_CHANGE was accepted, but no release is known to fire it for the configuration")
	}
}
