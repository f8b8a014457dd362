package ndo

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const systemConfig = "api/v1/platform/systemConfig"

// writable holds, for each method, the documents that take it. None of them deploys.
var writable = map[string]*regexp.Regexp{
	http.MethodPatch: regexp.MustCompile(`^(?:api/v1/(?:schemas|templates)|` + systemConfig + `)/` + id + `$`),
	http.MethodPut:   regexp.MustCompile(`^api/v1/(?:tenants|users|labels)/` + id + `$`),
}

// Writer saves changes to documents. Only the remediator makes one.
type Writer struct{ *Client }

// NewWriter checks the options. It does not connect.
func NewWriter(options Options) (Writer, error) {
	client, err := New(options)
	return Writer{client}, err
}

// Apply makes the change that a JSON Patch describes in the document at path.
//
// It first tries the patch on a fresh copy, and returns ErrMoved without writing if it does not fit,
// or if what it adds is there already. That also settles the patch's test operations, which NDO is not known to take.
// The method says what is sent then: PATCH the other operations, or PUT the patched copy, for the documents that take no patch.
func (w Writer) Apply(ctx context.Context, method, path string, patch []byte) error {
	if pattern := writable[method]; pattern == nil || !pattern.MatchString(path) {
		return fmt.Errorf("%q on %q is not a write that netdrift makes", method, path)
	}
	var operations []Operation
	if err := json.Unmarshal(patch, &operations); err != nil {
		return fmt.Errorf("not a JSON Patch: %w", err)
	}
	body, err := w.current(ctx, path)
	if err != nil {
		return err
	}
	body, err = patched(body, operations, true)
	if err != nil {
		return err
	}
	if method == http.MethodPatch {
		// Like the provider's, the patch leaves validation to the deploy, so that one step of several can be saved.
		path += "?validate=false"
		body, err = json.Marshal(slices.DeleteFunc(operations, func(op Operation) bool { return op.Op == "test" }))
		if err != nil {
			return err
		}
	}
	_, err = w.call(ctx, method, path, body)
	return err
}

// current reads what a write to path changes. The system settings are read at another path than they are written.
func (w Writer) current(ctx context.Context, path string) ([]byte, error) {
	if !strings.HasPrefix(path, systemConfig) {
		return w.Get(ctx, path)
	}
	body, err := w.Get(ctx, systemConfig)
	if err != nil {
		return nil, err
	}
	var answer struct{ SystemConfigs json.RawMessage }
	err = json.Unmarshal(body, &answer)
	return answer.SystemConfigs, err
}
