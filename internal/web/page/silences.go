package page

import (
	"context"
	"slices"
	"time"

	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/web/filter"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// silenceIndex finds the silences in force on a finding. Most silences are for one finding, and are found by its id.
type silenceIndex struct {
	byFinding map[string][]*pb.Silence
	others    []*pb.Silence
	labels    map[string]map[string]string
}

func newSilenceIndex(silences []*pb.Silence, targets []*pb.Target, now time.Time) *silenceIndex {
	index := &silenceIndex{byFinding: map[string][]*pb.Silence{}, labels: filter.LabelsByTarget(targets)}
	for _, silence := range silences {
		switch id := silence.GetSelector().GetFindingId(); {
		case silence.GetStartsAt().AsTime().After(now):
		case id != "":
			index.byFinding[id] = append(index.byFinding[id], silence)
		default:
			index.others = append(index.others, silence)
		}
	}
	return index
}

func (index *silenceIndex) of(f *pb.Finding) []*pb.Silence {
	if f.GetStatus() != pb.StatusSilenced {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(index.byFinding[f.GetId()], index.others), func(silence *pb.Silence) bool {
		return !selector.FromProto(silence.GetSelector()).Matches(f, index.labels[f.GetTarget()])
	})
}

// silenceGroup is the silences that one person made in one step, as for a drift on many targets.
type silenceGroup struct {
	*pb.Silence
	Members []*pb.Silence
}

func groupSilences(silences []*pb.Silence) []*silenceGroup {
	type key struct {
		author, reason string
		start, end     time.Time
	}
	var groups []*silenceGroup
	alike, seen := map[key]*silenceGroup{}, map[string]bool{}
	for _, silence := range silences {
		if seen[silence.GetId()] {
			continue
		}
		seen[silence.GetId()] = true
		k := key{silence.GetAuthor(), silence.GetReason(), silence.GetStartsAt().AsTime(), silence.GetEndsAt().AsTime()}
		group := alike[k]
		if group == nil {
			group = &silenceGroup{Silence: silence}
			alike[k] = group
			groups = append(groups, group)
		}
		group.Members = append(group.Members, silence)
	}
	return groups
}

func (s *site) fillSilences(_ context.Context, v *view) error {
	v.Silences = turnTo(v, groupSilences(s.Backend.Silences()), cardsPerPage)
	return nil
}
