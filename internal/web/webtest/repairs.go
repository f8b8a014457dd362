package webtest

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// VerifyTarget answers for the first id alone, with a repair that is just that finding's fix.
func (b *Backend) VerifyTarget(_ context.Context, target string, request *pb.VerifyRequest) (*pb.Verdict, error) {
	defer b.Change(func(s *State) { s.Verifies++ })
	detail, ok := b.Target(target)
	if !ok {
		return nil, fmt.Errorf("target %s: %w", target, web.ErrNotFound)
	}
	verdict := &pb.Verdict{Labels: detail.GetTarget().GetLabels(), Lock: pb.LockFree}
	for _, f := range detail.GetFindings() {
		if slices.Index(request.GetIds(), f.GetId()) == 0 {
			verdict.Finding = f
		}
	}
	if verify := b.State().Verify; verify != nil {
		if err := verify(verdict); err != nil {
			return nil, err
		}
	}
	if f := verdict.GetFinding(); f != nil {
		verdict.Holding, verdict.Refusal = []string{f.GetId()}, f.GetFix().GetRefusal()
		verdict.Repair = &pb.Repair{Findings: []*pb.Finding{f}, Edits: f.GetFix().GetEdits()}
	}
	return verdict, nil
}

func (b *Backend) Repairs(context.Context) ([]*pb.Repair, error) { return b.State().Repairs, nil }

func (b *Backend) Repair(_ context.Context, id string) (*pb.Repair, error) {
	for _, repair := range b.State().Repairs {
		if repair.GetId() == id {
			return repair, nil
		}
	}
	return nil, fmt.Errorf("repair %s: %w", id, web.ErrNotFound)
}

func (b *Backend) Decide(ctx context.Context, id, state string, decision *pb.Decision) (*pb.Repair, error) {
	old, err := b.Repair(ctx, id)
	if err != nil {
		return nil, err
	}
	decided := proto.CloneOf(old)
	decided.State, decided.Decision = state, decision
	b.Change(func(s *State) {
		s.Repairs = slices.Clone(s.Repairs)
		s.Repairs[slices.Index(s.Repairs, old)] = decided
	})
	return decided, nil
}
