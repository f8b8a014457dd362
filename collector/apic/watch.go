package apic

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/netdrift/netdrift/collector"
	apicclient "github.com/netdrift/netdrift/internal/client/apic"
)

// chatter matches the classes that change all day without anyone configuring anything: faults, health and endpoints.
var chatter = regexp.MustCompile(`^(fault(Inst|Delegate|Counts|Summary)|healthInst|fvCEp|fvIp|fvRsCEpToPathEp|fvRsToVm|fvRsToNic|fvRsHyper|fvReportingNode)$`)

// Watch implements collector.Source. An event only triggers a read of its root, for the APIC replays none that were lost.
func (s *source) Watch(ctx context.Context, texts []string, sink collector.Sink) error {
	roots := parseRoots(texts)
	var queries []apicclient.Query
	for _, text := range texts {
		// Only the events matter, so the answer is kept to one object.
		r := roots[text]
		query := apicclient.Query{DN: r.query.DN, Class: r.query.Class, ConfigOnly: true, PageSize: 1}
		if !r.isList() || r.query.Nested {
			query.Scope = apicclient.Subtree
		}
		queries = append(queries, query)
	}
	ready := func() { sink.Trigger("") } // for what changed while nobody listened
	err := s.client.Subscribe(ctx, queries, ready, func(objects []apicclient.Object) {
		for _, object := range objects {
			class, properties, _ := object.Head()
			if !chatter.MatchString(class) {
				s.recent.touch(properties["dn"])
				collector.TriggerRoots(sink, roots.with(properties["dn"]))
			}
		}
	})
	if errors.Is(err, apicclient.ErrNoSubscriptions) {
		return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	}
	return err
}
