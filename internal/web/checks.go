package web

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/web/login"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// An author and a reason are copied into the event and the history of every finding that they concern.
const (
	maxReasonSize  = 2 << 10
	maxSilenceSize = 8 << 10
	maxNames       = 50_000 // ids, or targets, in one request
	maxNameSize    = 128
)

// checkedBackend refuses a bad request before it reaches the daemon, whether it comes from the API or from the page.
type checkedBackend struct {
	Backend
	now func() time.Time
}

func (b checkedBackend) AddSilence(ctx context.Context, silence *pb.Silence) (*pb.Silence, error) {
	now := b.now()
	silence.StartsAt = cmp.Or(silence.StartsAt, timestamppb.New(now))
	if err := cmp.Or(checkSilence(silence, now), checkAuthorship(silence.GetAuthor(), silence.GetReason())); err != nil {
		return nil, err
	}
	return b.Backend.AddSilence(ctx, silence)
}

func checkSilence(s *pb.Silence, now time.Time) error {
	switch {
	case proto.Size(s) > maxSilenceSize:
		return badRequest("a silence holds at most %d KiB of text", maxSilenceSize>>10)
	case s.GetId() != "":
		return badRequest("the daemon chooses a silence's id; leave it out")
	case selector.FromProto(s.GetSelector()).IsZero():
		return badRequest("the selector is empty; to silence everything, set its target to *")
	case strings.TrimSpace(s.GetAuthor()) == "":
		return badRequest("a silence needs an author")
	case strings.TrimSpace(s.GetReason()) == "":
		return badRequest("a silence needs a reason")
	case s.GetEndsAt() == nil:
		return badRequest("a silence needs ends_at; for good, write an ignore rule in the config")
	case !s.GetEndsAt().AsTime().After(s.GetStartsAt().AsTime()):
		return badRequest("a silence must end after it starts")
	case !s.GetEndsAt().AsTime().After(now):
		return badRequest("the silence has ended already")
	}
	if err := selector.FromProto(s.GetSelector()).Validate(); err != nil {
		return badRequest("%v", err)
	}
	return nil
}

func (b checkedBackend) RemoveSilence(ctx context.Context, id, author string) error {
	if err := cmp.Or(checkNames("ids", id), checkAuthorship(author, "")); err != nil {
		return err
	}
	return b.Backend.RemoveSilence(ctx, id, author)
}

func (b checkedBackend) Accept(ctx context.Context, request *pb.AcceptRequest) (*pb.AcceptResponse, error) {
	ids, plan, baseline := len(request.GetIds()) > 0, len(request.GetPlan()) > 0, request.GetBaseline()
	if ids && plan || (ids || plan) == baseline {
		return nil, badRequest("give exactly one of ids, plan and baseline")
	}
	err := cmp.Or(
		checkAuthorship(request.GetAuthor(), request.GetReason()),
		checkNames("ids", request.GetIds()...),
		checkNames("targets", request.GetTargets()...),
	)
	if err != nil {
		return nil, err
	}
	for _, name := range request.GetTargets() {
		if _, ok := b.Target(name); !ok {
			return nil, notFound("no target is named %q", name)
		}
	}
	return b.Backend.Accept(ctx, request)
}

func checkAuthorship(author, reason string) error {
	switch {
	case len(author) > login.MaxName:
		return badRequest("an author has at most %d bytes", login.MaxName)
	case len(reason) > maxReasonSize:
		return badRequest("a reason has at most %d KiB", maxReasonSize>>10)
	}
	return nil
}

func checkNames(field string, names ...string) error {
	if len(names) > maxNames || slices.ContainsFunc(names, func(name string) bool { return len(name) > maxNameSize }) {
		return badRequest("a request has at most %d %s, of at most %d bytes each", maxNames, field, maxNameSize)
	}
	return nil
}
