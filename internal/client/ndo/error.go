package ndo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/netdrift/netdrift/internal/client/rest"
)

// ErrGone matches the answers by which NDO itself says that a document does not exist.
var ErrGone = errors.New("the document does not exist")

var goneText = regexp.MustCompile(`(?i)(not found|no documents in result|^Template ID \S+ invalid)\.?$`)

// Error is an answer that is not the document asked for.
type Error struct {
	Status  int
	Code    int // NDO's own, which is not always the status
	Message string
	notJSON bool
}

func (e *Error) Error() string {
	switch {
	case e.notJSON:
		return fmt.Sprintf("HTTP %d with an answer that is not JSON", e.Status)
	case e.Message == "":
		return fmt.Sprintf("HTTP %d", e.Status)
	}
	return fmt.Sprintf("HTTP %d: %.200q", e.Status, e.Message)
}

// Is recognises ErrGone. A proxy's 404 page, or a refusal that speaks of a user who was "not found", is not that.
func (e *Error) Is(target error) bool {
	if target != ErrGone || e.expired() || e.turnedAway() || e.transient() {
		return false
	}
	if e.Status >= 500 {
		return strings.HasSuffix(e.Message, "no documents in result")
	}
	return e.Code == http.StatusNotFound || goneText.MatchString(e.Message)
}

// Denied reports that NDO refused a fresh token, so that the account may not read the document.
func (e *Error) Denied() bool {
	return e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden
}

// Final reports a refusal that asking again would not change.
func (e *Error) Final() bool { return !e.turnedAway() && !e.transient() }

func (e *Error) expired() bool {
	return e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden ||
		e.Status == http.StatusInternalServerError && e.says("token") && e.says("expired")
}

// turnedAway reports that NDO did not act on the request, so that even a write may be repeated.
func (e *Error) turnedAway() bool {
	return e.Status == http.StatusTooManyRequests || e.Status == http.StatusServiceUnavailable ||
		e.says("save post processing in progress")
}

// transient reports a fault on the way, which leaves open whether NDO acted.
func (e *Error) transient() bool {
	return e.notJSON && e.Status/100 == 2 || e.Status == http.StatusBadGateway || e.Status == http.StatusGatewayTimeout ||
		e.Status == http.StatusInternalServerError && e.says("proxy")
}

func (e *Error) says(text string) bool { return strings.Contains(strings.ToLower(e.Message), text) }

// checkAnswer returns nil for a good answer. An error may come with any status.
func checkAnswer(method string, answer rest.Answer) *Error {
	ok := answer.Status/100 == 2
	if ok && method != http.MethodGet && len(answer.Body) == 0 {
		return nil
	}
	var body struct {
		Code           int
		Message, Error string
	}
	// An array, or a member of another type, leaves the fields empty.
	_, notJSON := errors.AsType[*json.SyntaxError](json.Unmarshal(answer.Body, &body))
	if ok && !notJSON && body.Code == 0 && body.Error == "" {
		return nil
	}
	return &Error{Status: answer.Status, Code: body.Code, Message: cmp.Or(body.Message, body.Error), notJSON: notJSON}
}
