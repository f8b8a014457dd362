package web

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/text/suggest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	maxVerifyBody   = 4 << 20
	maxDecisionBody = 16 << 10
)

// RepairBackend is the part of a Backend that serves the remediators, and the people who oversee them.
type RepairBackend interface {
	// VerifyTarget looks at the target's intents and reads the device once more.
	VerifyTarget(ctx context.Context, target string, request *pb.VerifyRequest) (*pb.Verdict, error)
	// Repairs is sorted by time, newest first.
	Repairs(ctx context.Context) ([]*pb.Repair, error)
	Repair(ctx context.Context, id string) (*pb.Repair, error)
	// Decide makes a proposed repair approved or rejected.
	Decide(ctx context.Context, id, state string, decision *pb.Decision) (*pb.Repair, error)
}

func (h *handler) routeRepairs(mux *http.ServeMux) {
	mux.Handle("GET /api/v1/repairs", endpoint(h.listRepairs))
	mux.Handle("GET /api/v1/repairs/{id}", endpoint(h.getRepair))
	mux.Handle("POST /api/v1/repairs/{id}/approve", h.needToken(h.decide(pb.RepairApproved)))
	mux.Handle("POST /api/v1/repairs/{id}/reject", h.needToken(h.decide(pb.RepairRejected)))
	mux.Handle("POST /api/v1/targets/{target}/verify", h.needToken(endpoint(h.verifyTarget)))
	mux.Handle("POST /api/v1/targets/{target}/findings/{id}/verify", h.needToken(endpoint(h.verifyFinding)))
}

func (h *handler) verifyFinding(r *http.Request) (proto.Message, error) {
	return h.Backend.VerifyTarget(r.Context(), r.PathValue("target"), &pb.VerifyRequest{Ids: []string{r.PathValue("id")}})
}

func (h *handler) verifyTarget(r *http.Request) (proto.Message, error) {
	request := new(pb.VerifyRequest)
	if err := readMessage(r, request, maxVerifyBody); err != nil {
		return nil, err
	}
	if err := checkNames("ids", request.GetIds()...); err != nil {
		return nil, err
	}
	return h.Backend.VerifyTarget(r.Context(), r.PathValue("target"), request)
}

func (h *handler) listRepairs(r *http.Request) (proto.Message, error) {
	query := r.URL.Query()
	for name := range query {
		if name != "state" && name != "target" {
			return nil, badRequest("%.200q is no parameter here; choose from state, target", name)
		}
	}
	state, target := query.Get("state"), selector.Selector{Target: query.Get("target")}
	if state != "" && !slices.Contains(pb.RepairStates, state) {
		return nil, badRequest("%.200q is no state; %s", state, suggest.Instead(state, pb.RepairStates))
	}
	all, err := h.Backend.Repairs(r.Context())
	chosen := slices.DeleteFunc(slices.Clone(all), func(repair *pb.Repair) bool {
		return state != "" && repair.GetState() != state || !target.MatchesTarget(repair.GetTarget(), nil)
	})
	return &pb.Repairs{Repairs: chosen}, err
}

func (h *handler) getRepair(r *http.Request) (proto.Message, error) {
	return h.Backend.Repair(r.Context(), r.PathValue("id"))
}

func (h *handler) decide(state string) http.Handler {
	return endpoint(func(r *http.Request) (proto.Message, error) {
		decision := new(pb.Decision)
		if err := readMessage(r, decision, maxDecisionBody); err != nil {
			return nil, err
		}
		if strings.TrimSpace(decision.GetAuthor()) == "" {
			return nil, badRequest("a decision needs an author")
		}
		if err := checkAuthorship(decision.GetAuthor(), decision.GetReason()); err != nil {
			return nil, err
		}
		return h.Backend.Decide(r.Context(), r.PathValue("id"), state, decision)
	})
}

// VerifyTarget has the daemon look at a target's intents and read its device once more.
func (c *Client) VerifyTarget(ctx context.Context, target string, request *pb.VerifyRequest) (*pb.Verdict, error) {
	verdict := new(pb.Verdict)
	return verdict, c.call(ctx, http.MethodPost, "/targets/"+segment(target)+"/verify", request, verdict)
}

// Repairs returns the repairs that pass the filter, newest first.
func (c *Client) Repairs(ctx context.Context, filter url.Values) (*pb.Repairs, error) {
	repairs := new(pb.Repairs)
	return repairs, c.call(ctx, http.MethodGet, "/repairs?"+filter.Encode(), nil, repairs)
}

// Repair returns one repair, or ErrNotFound.
func (c *Client) Repair(ctx context.Context, id string) (*pb.Repair, error) {
	repair := new(pb.Repair)
	return repair, c.call(ctx, http.MethodGet, "/repairs/"+segment(id), nil, repair)
}

// Approve allows a proposed repair.
func (c *Client) Approve(ctx context.Context, id string, decision *pb.Decision) (*pb.Repair, error) {
	repair := new(pb.Repair)
	return repair, c.call(ctx, http.MethodPost, "/repairs/"+segment(id)+"/approve", decision, repair)
}

// Reject refuses a repair that has not been written yet.
func (c *Client) Reject(ctx context.Context, id string, decision *pb.Decision) (*pb.Repair, error) {
	repair := new(pb.Repair)
	return repair, c.call(ctx, http.MethodPost, "/repairs/"+segment(id)+"/reject", decision, repair)
}

// Target returns one target with its findings, or ErrNotFound.
func (c *Client) Target(ctx context.Context, name string) (*pb.TargetDetail, error) {
	detail := new(pb.TargetDetail)
	return detail, c.call(ctx, http.MethodGet, "/targets/"+segment(name), nil, detail)
}
