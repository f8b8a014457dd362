package web

import (
	"context"
	"io"
	"net/http"
)

func (h *handler) writeBackup(w http.ResponseWriter, r *http.Request) {
	h.serveFile(w, "application/gzip", "netdrift.backup", func(body io.Writer) error { return h.Backup(r.Context(), body) })
}

// Backup returns all that the daemon has stored. The caller must close it.
func (c *Client) Backup(ctx context.Context) (io.ReadCloser, error) {
	return c.open(ctx, http.MethodGet, "/backup", nil)
}
