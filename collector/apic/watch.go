package apic

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/netdrift/netdrift/collector"
	apicclient "github.com/netdrift/netdrift/internal/client/apic"
)

// chatter matches the classes that change all day without anyone configuring anything: faults, health and endpoints.
var chatter = regexp.MustCompile(`^(fault(Inst|Delegate|Counts|Summary)|healthInst|fvCEp|fvIp|fvRsCEpToPathEp|fvRsToVm|fvRsToNic|fvRsHyper|fvReportingNode)$`)

// Watch implements collector.Source. An event only triggers a read, for the APIC replays none that were lost.
func (s *source) Watch(ctx context.Context, roots []string, sink collector.Sink) error {
	queries := make([]apicclient.Query, len(roots))
	for i, root := range roots {
		// Only the events matter, so the answer is kept to one object.
		queries[i] = apicclient.Query{DN: queryOf(root).DN, Scope: apicclient.Subtree, ConfigOnly: true, PageSize: 1}
	}
	ready := func() { sink.Trigger("") } // for what changed while nobody listened
	err := s.client.Subscribe(ctx, queries, ready, func(objects []apicclient.Object) {
		if slices.ContainsFunc(objects, isConfiguration) {
			sink.Trigger("")
		}
	})
	if errors.Is(err, apicclient.ErrNoSubscriptions) {
		return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	}
	return err
}

func isConfiguration(object apicclient.Object) bool {
	class, _, _ := object.Head()
	return !chatter.MatchString(class)
}
