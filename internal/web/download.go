package web

import (
	"io"
	"net/http"
	"time"
)

const downloadTimeout = 30 * time.Minute

// serveFile answers with a file that is written as it is made.
func (h *handler) serveFile(w http.ResponseWriter, contentType, name string, write func(io.Writer) error) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(downloadTimeout))
	body := &download{ResponseWriter: w, contentType: contentType, name: name}
	err := write(body)
	switch {
	case err == nil:
	case !body.started:
		writeError(w, statusOf(err), err.Error())
	default:
		h.Logger.Error("a download was cut short", "file", name, "error", err)
		panic(http.ErrAbortHandler) // The client must not take half a file for a whole one.
	}
}

// download sets a file's headers at its first write, so that an error before that can still be answered as one.
type download struct {
	http.ResponseWriter
	contentType, name string
	started           bool
}

func (d *download) Write(data []byte) (int, error) {
	if !d.started {
		d.started = true
		d.Header().Set("Content-Type", d.contentType)
		d.Header().Set("Content-Disposition", `attachment; filename="`+d.name+`"`)
	}
	return d.ResponseWriter.Write(data)
}
