package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

var snakeCase = protojson.MarshalOptions{UseProtoNames: true}

// failure is the body of every error that the API answers.
type failure struct {
	Error string `json:"error"`
}

// problem is an error that has a status, and says no more than its text.
type problem struct {
	kind error
	text string
}

func (p problem) Error() string { return p.text }
func (p problem) Unwrap() error { return p.kind }

func badRequest(format string, args ...any) error {
	return problem{ErrBadRequest, fmt.Sprintf(format, args...)}
}

func notFound(format string, args ...any) error {
	return problem{ErrNotFound, fmt.Sprintf(format, args...)}
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, ErrBadRequest):
		return http.StatusBadRequest
	case errors.Is(err, ErrNotFound):
		return http.StatusNotFound
	}
	return http.StatusServiceUnavailable
}

// endpoint answers a request with a message.
type endpoint func(*http.Request) (proto.Message, error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body []byte
	message, err := e(r)
	if err == nil {
		body, err = snakeCase.Marshal(message)
	}
	if err != nil {
		writeError(w, statusOf(err), err.Error())
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(append(body, '\n'))
}

func writeError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(failure{message})
}

func readMessage(r *http.Request, into proto.Message, limit int64) error {
	body, err := io.ReadAll(io.LimitReader(transform.NewReader(r.Body, unicode.BOMOverride(transform.Nop)), limit+1))
	if err != nil {
		return badRequest("cannot read the body: %v", err)
	}
	if int64(len(body)) > limit {
		return badRequest("the body is larger than the limit of %d MiB", limit>>20)
	}
	if err := protojson.Unmarshal(body, into); err != nil {
		return badRequest("the body is no %s in JSON: %.300v", into.ProtoReflect().Descriptor().Name(), err)
	}
	return nil
}
