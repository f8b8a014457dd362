package web

import (
	"net/http"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/netdrift/netdrift/internal/web/filter"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	// MaxPlan is the size of the largest plan that accept takes.
	MaxPlan = 96 << 20

	maxAcceptBody  = MaxPlan/3*4 + 1<<20 // a plan travels in base64
	maxSilenceBody = 1 << 20
	heartbeat      = 15 * time.Second
)

func (h *handler) routeAPI(mux *http.ServeMux) {
	mux.Handle("GET /api/v1/targets", endpoint(h.listTargets))
	mux.Handle("GET /api/v1/targets/{target}", endpoint(h.getTarget))
	mux.Handle("GET /api/v1/targets/{target}/findings/{id}", endpoint(h.getFinding))
	mux.Handle("GET /api/v1/findings", endpoint(h.listFindings))
	mux.Handle("GET /api/v1/intents", endpoint(h.listIntents))
	mux.Handle("GET /api/v1/acceptances", endpoint(h.listAcceptances))
	mux.Handle("GET /api/v1/silences", endpoint(h.listSilences))
	mux.HandleFunc("GET /api/v1/events", h.streamEvents)

	mux.Handle("POST /api/v1/silences", h.needToken(endpoint(h.addSilence)))
	mux.Handle("DELETE /api/v1/silences/{id}", h.needToken(endpoint(h.removeSilence)))
	mux.Handle("POST /api/v1/accept", h.needToken(endpoint(h.accept)))
}

func (h *handler) listTargets(r *http.Request) (proto.Message, error) {
	q, err := parseQuery(r, filter.TargetParameters, pageParameters)
	if err != nil {
		return nil, err
	}
	targets := q.Targets(h.Backend.Targets(), nil)
	page, next := cut(targets, q, targetKey)
	return &pb.Report{Targets: page, Total: uint32(len(targets)), NextPageToken: next}, nil
}

func (h *handler) target(name string) (*pb.TargetDetail, error) {
	detail, ok := h.Backend.Target(name)
	if !ok {
		return nil, notFound("no target is named %.200q", name)
	}
	return detail, nil
}

func (h *handler) getTarget(r *http.Request) (proto.Message, error) {
	return h.target(r.PathValue("target"))
}

func (h *handler) getFinding(r *http.Request) (proto.Message, error) {
	detail, err := h.target(r.PathValue("target"))
	if err != nil {
		return nil, err
	}
	id := r.PathValue("id")
	i := slices.IndexFunc(detail.GetFindings(), func(f *pb.Finding) bool { return f.GetId() == id })
	if i < 0 {
		return nil, notFound("the target has no finding %.200q", id)
	}
	return detail.GetFindings()[i], nil
}

func (h *handler) listFindings(r *http.Request) (proto.Message, error) {
	q, err := parseQuery(r, filter.FindingParameters, pageParameters)
	if err != nil {
		return nil, err
	}
	findings := q.Findings(h.Backend.Findings(), h.Backend.Targets(), nil)
	page, next := cut(findings, q, findingKey)
	return &pb.Report{Findings: page, Total: uint32(len(findings)), NextPageToken: next}, nil
}

func (h *handler) listIntents(*http.Request) (proto.Message, error) {
	intents := h.Backend.Intents()
	return &pb.Report{Intents: intents, Total: uint32(len(intents))}, nil
}

func (h *handler) listAcceptances(r *http.Request) (proto.Message, error) {
	q, err := parseQuery(r, filter.TargetParameters)
	if err != nil {
		return nil, err
	}
	all := &pb.Acceptances{}
	for _, target := range q.Targets(h.Backend.Targets(), nil) {
		detail, _ := h.Backend.Target(target.GetName())
		all.Acceptances = append(all.Acceptances, detail.GetAcceptances()...)
	}
	return all, nil
}

func (h *handler) listSilences(*http.Request) (proto.Message, error) {
	return &pb.Silences{Silences: h.Backend.Silences()}, nil
}

func (h *handler) addSilence(r *http.Request) (proto.Message, error) {
	silence := new(pb.Silence)
	if err := readMessage(r, silence, maxSilenceBody); err != nil {
		return nil, err
	}
	return h.Backend.AddSilence(r.Context(), silence)
}

func (h *handler) removeSilence(r *http.Request) (proto.Message, error) {
	return new(emptypb.Empty), h.Backend.RemoveSilence(r.Context(), r.PathValue("id"), r.URL.Query().Get("author"))
}

func (h *handler) accept(r *http.Request) (proto.Message, error) {
	request := new(pb.AcceptRequest)
	if err := readMessage(r, request, maxAcceptBody); err != nil {
		return nil, err
	}
	return h.Backend.Accept(r.Context(), request)
}

// streamEvents writes one event a line, and an empty line now and then so that each end can tell a dead peer.
func (h *handler) streamEvents(w http.ResponseWriter, r *http.Request) {
	var events <-chan *pb.Event
	q, err := parseQuery(r, filter.FindingParameters)
	if err == nil {
		events, err = h.Backend.Events(r.Context())
	}
	if err != nil {
		writeError(w, statusOf(err), err.Error())
		return
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	if r.Method == http.MethodHead {
		return
	}
	control := http.NewResponseController(w)
	send := func(line []byte) error {
		_ = control.SetWriteDeadline(time.Now().Add(2 * heartbeat))
		if _, err := w.Write(append(line, '\n')); err != nil {
			return err
		}
		return control.Flush()
	}
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for err = send(nil); err == nil; {
		select {
		case <-ticker.C:
			err = send(nil)
		case event, open := <-events:
			if !open {
				return
			}
			if !q.PassesEvent(event) {
				continue
			}
			var line []byte
			line, err = snakeCase.Marshal(event)
			if err == nil {
				err = send(line)
			}
		}
	}
}
