package apic

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/internal/client/login"
	"github.com/netdrift/netdrift/internal/client/rest"
)

// Answer is what a controller returned for a query.
type Answer struct {
	Objects    []Object
	Total      int    // how many objects match, on all pages
	Controller string // the host that answered

	subscription string
}

// Object is one entry of an answer's imdata, as JSON: {CLASS: {"attributes": …, "children": …}}.
type Object []byte

func objectsOf(values []jsontext.Value) []Object {
	objects := make([]Object, len(values))
	for i, value := range values {
		objects[i] = Object(value)
	}
	return objects
}

// Head returns an object's class and properties, without reading its children.
func (o Object) Head() (class string, properties map[string]string, err error) {
	d := jsontext.NewDecoder(bytes.NewBuffer(o), lenient)
	enter := func() bool {
		token, err := d.ReadToken()
		return err == nil && token.Kind() == '{'
	}
	if !enter() || json.UnmarshalDecode(d, &class) != nil || !enter() {
		return "", nil, errNotObject
	}
	for member := ""; json.UnmarshalDecode(d, &member) == nil; {
		if member != "attributes" {
			if d.SkipValue() != nil {
				break
			}
			continue
		}
		var values map[string]scalar
		if json.UnmarshalDecode(d, &values) != nil {
			break
		}
		properties = make(map[string]string, len(values))
		for name, value := range values {
			properties[name] = string(value)
		}
		return class, properties, nil
	}
	return "", nil, errNotObject
}

var (
	errNotObject = errors.New("the answer holds something that is not a managed object")

	// A description typed in another encoding must not make a whole tenant unreadable.
	lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
)

// scalar is a string that the APIC may also send as a number.
type scalar string

func (s *scalar) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if kind := d.PeekKind(); kind != '"' && kind != '0' {
		return d.SkipValue()
	}
	token, err := d.ReadToken()
	if err == nil {
		*s = scalar(token.String())
	}
	return err
}

const (
	tooBigText   = "result dataset is too big"
	maxErrorText = 300
)

// Error is an error object that a controller sent.
type Error struct {
	Status int // of HTTP
	Code   string
	Text   string
}

func (e *Error) Error() string {
	return fmt.Sprintf("the APIC answered %q (HTTP %d, code %s)", e.Text, e.Status, e.Code)
}

func (e *Error) denied() bool {
	return e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden || e.Code == "401" || e.Code == "403"
}

// IsTooBig reports whether a query must be split. Releases differ in the code, so the text decides.
func IsTooBig(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(refusal.Text, tooBigText)
}

// IsRefusal reports whether a controller understood a request and turned it down. A failed login is not that.
func IsRefusal(err error) bool {
	refusal, ok := err.(*Error) //nolint:errorlint // the refusal of a login is wrapped, and must not match
	return ok && refusal.Status < http.StatusInternalServerError && !refusal.blamesSession()
}

func (e *Error) blamesSession() bool {
	text := strings.ToLower(e.Text)
	return e.denied() && (strings.Contains(text, "token") || strings.Contains(text, "signature") || strings.Contains(text, "padding"))
}

// isVerdict reports whether an error is about the request, rather than the controller that got it.
func isVerdict(err error) bool {
	if errors.Is(err, login.ErrRefused) {
		return true
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Status < http.StatusInternalServerError || IsTooBig(err)
	}
	return errors.Is(err, errCredentials)
}

// busyError marks an answer that is worth asking for again after a pause.
type busyError struct {
	reason string
	header http.Header
}

func (e *busyError) Error() string { return "the APIC is busy: " + e.reason }

// checkAnswer checks status, JSON, error object and count, all of which must agree before an absence is believed.
func checkAnswer(response rest.Answer, r request) (Answer, error) {
	status, body := response.Status, response.Body
	var document struct {
		Total        *scalar           `json:"totalCount"`
		Subscription scalar            `json:"subscriptionId"`
		Objects      *[]jsontext.Value `json:"imdata"`
	}
	throttled := status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests
	if err := json.Unmarshal(body, &document, lenient); err != nil || document.Objects == nil {
		if throttled {
			return Answer{}, &busyError{fmt.Sprintf("HTTP %d", status), response.Header}
		}
		return Answer{}, fmt.Errorf("got %s in place of an APIC's answer (HTTP %d)", describe(body), status)
	}

	answer := Answer{Objects: objectsOf(*document.Objects), Total: len(*document.Objects), subscription: string(document.Subscription)}
	if refusal := refusalIn(answer, status, r.secrets); refusal != nil {
		if (throttled || refusal.Code == "503") && !IsTooBig(refusal) {
			return Answer{}, &busyError{refusal.Error(), response.Header}
		}
		return Answer{}, refusal
	}
	if document.Total != nil {
		total, err := strconv.Atoi(string(*document.Total))
		if err != nil {
			return Answer{}, errors.New("the answer's totalCount is not a number")
		}
		answer.Total = total
	}
	if got := len(answer.Objects); got < answer.Total && (!r.paged || got == 0) {
		return Answer{}, &busyError{reason: fmt.Sprintf("it counted %d objects and sent %d", answer.Total, got)}
	}
	return answer, nil
}

// refusalIn finds an error object, which may come under any status.
func refusalIn(answer Answer, status int, secrets []string) *Error {
	if len(answer.Objects) > 0 {
		if class, properties, _ := answer.Objects[0].Head(); class == "error" {
			text := login.Redact(properties["text"], secrets...)
			return &Error{Status: status, Code: properties["code"], Text: text[:min(len(text), maxErrorText)]}
		}
	}
	if status != http.StatusOK {
		return &Error{Status: status, Code: strconv.Itoa(status), Text: http.StatusText(status)}
	}
	return nil
}

// describe names what a body is, without quoting it.
func describe(body []byte) string {
	body = bytes.TrimSpace(body)
	switch {
	case len(body) == 0:
		return "an empty page"
	case body[0] == '<':
		return "an HTML page"
	default:
		return "other text"
	}
}
