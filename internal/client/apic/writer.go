package apic

import (
	"context"
	"errors"
	"net/http"
	"strings"
)

// Writer changes a fabric. Only the remediator makes one.
type Writer struct{ client *Client }

// NewWriter checks the configuration. It does not connect.
func NewWriter(config Config) (*Writer, error) {
	client, err := New(config)
	if err != nil {
		return nil, err
	}
	return &Writer{client}, nil
}

// Post merges body into the object that path names, as /api/mo/DN.json without escapes.
// A merge can safely be repeated, so it is retried like a query.
func (w *Writer) Post(ctx context.Context, path string, body []byte) error {
	inUni := path == "/api/mo/uni.json" || strings.HasPrefix(path, "/api/mo/uni/")
	if !inUni || !strings.HasSuffix(path, ".json") || strings.Contains(path, "/../") {
		return errors.New("an APIC edit needs a path of the form /api/mo/uni/….json")
	}
	_, err := w.client.anywhere(ctx, request{method: http.MethodPost, target: escape(path), body: body})
	return err
}

// Close drops idle connections.
func (w *Writer) Close() { w.client.Close() }
