package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/internal/web/audit"
	"github.com/netdrift/netdrift/internal/web/filter"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// History is the rows of what has happened.
type History interface {
	audit.Rows
	// Page returns up to size rows that a filter chooses, newest first. The token is empty, or that of the page before.
	Page(ctx context.Context, f *filter.Filter, size int, token string) (*pb.History, error)
}

// Configurations is the history of the targets' configurations.
type Configurations interface {
	// At returns a target's masked configuration as it was at a time, and when it was first read so. It is nil if none is kept.
	At(ctx context.Context, target string, at time.Time) (content []byte, readAt time.Time, err error)
}

const defaultReportPeriod = 90 * 24 * time.Hour

func (h *handler) routeHistory(mux *http.ServeMux) {
	mux.Handle("GET /api/v1/history", endpoint(h.listHistory))
	mux.HandleFunc("GET /api/v1/report", h.writeReport)
	// A whole configuration tells far more than the findings do.
	mux.Handle("GET /api/v1/targets/{target}/configuration", h.needToken(http.HandlerFunc(h.writeConfiguration)))
}

func (h *handler) listHistory(r *http.Request) (proto.Message, error) {
	q, err := parseFilters(r, filter.RowParameters, pageParameters)
	if err != nil {
		return nil, err
	}
	page, err := h.History.Page(r.Context(), q.Filter, q.pageSize, r.URL.Query().Get("page_token"))
	if errors.Is(err, filter.ErrInvalid) {
		return nil, badRequest("%v", err)
	}
	return page, err
}

func (h *handler) writeReport(w http.ResponseWriter, r *http.Request) {
	q, err := parseFilters(r, filter.RowParameters, []string{"format"})
	if err != nil {
		writeError(w, statusOf(err), err.Error())
		return
	}
	if now := h.Now(); q.Until.IsZero() || q.Until.After(now) {
		q.Until = now
	}
	if q.Since.IsZero() {
		q.Since = q.Until.Add(-defaultReportPeriod)
	}
	write, contentType, name := audit.HTML, "text/html", "netdrift-report.html"
	switch r.URL.Query().Get("format") {
	case "", "html":
	case "csv":
		write, contentType, name = audit.CSV, "text/csv", "netdrift-report.csv"
	default:
		writeError(w, http.StatusBadRequest, "format must be html or csv")
		return
	}
	h.serveFile(w, contentType+"; charset=utf-8", name, func(body io.Writer) error {
		return write(r.Context(), body, audit.Request{Rows: h.History, Filter: q.Filter, Targets: h.Backend.Targets()})
	})
}

func (h *handler) writeConfiguration(w http.ResponseWriter, r *http.Request) {
	at, target := h.Now(), r.PathValue("target")
	if text := r.URL.Query().Get("at"); text != "" {
		var err error
		at, err = time.Parse(time.RFC3339, text)
		if err != nil {
			writeError(w, http.StatusBadRequest, "at must be a time such as 2026-01-31T22:00:00Z")
			return
		}
	}
	content, readAt, err := h.Configurations.At(r.Context(), target, at)
	if err == nil && content == nil {
		err = notFound("the history has no configuration of %.200q as of %s; it starts at a target's first read", target, at.Format(time.RFC3339))
	}
	if err != nil {
		writeError(w, statusOf(err), err.Error())
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Last-Modified", readAt.UTC().Format(http.TimeFormat))
	_, _ = w.Write(content) // The client has gone if this fails.
}

// History returns one page of the rows that pass the filter, newest first.
func (c *Client) History(ctx context.Context, query url.Values) (*pb.History, error) {
	page := new(pb.History)
	return page, c.call(ctx, http.MethodGet, "/history?"+query.Encode(), nil, page)
}

// Report returns the report on the rows that pass the filter. The caller must close it.
func (c *Client) Report(ctx context.Context, query url.Values) (io.ReadCloser, error) {
	return c.open(ctx, http.MethodGet, "/report?"+query.Encode(), nil)
}

// Configuration returns a target's masked configuration as it was at a time.
func (c *Client) Configuration(ctx context.Context, target string, at time.Time) ([]byte, error) {
	query := url.Values{"at": {at.Format(time.RFC3339Nano)}}
	body, err := c.open(ctx, http.MethodGet, "/targets/"+segment(target)+"/configuration?"+query.Encode(), nil)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}
