package netconf

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	rpc "github.com/Juniper/go-netconf/netconf"
)

// Writer changes a device's running configuration. Only the remediator makes one.
type Writer struct{ options Options }

// NewWriter returns a writer, without connecting to the device.
func NewWriter(options Options) *Writer { return &Writer{options} }

// Check decides whether a commit is kept.
type Check struct {
	// Run is called while the commit is in effect. An error rolls it back.
	Run func(context.Context) error
	// Timeout bounds Run. A device that has heard nothing for confirmMargin longer rolls back by itself.
	Timeout time.Duration
}

const (
	confirmMargin = 30 * time.Second
	cancelTimeout = 10 * time.Second
)

// ErrRolledBack is wrapped by the error for a commit that took effect and was not confirmed.
var ErrRolledBack = errors.New("the commit was not confirmed, so the device rolls it back")

// Apply sends an edit-config for each body, which is a config element or its content, under one lock in a session of its own.
// Given a check, it uses a confirmed commit where the device has that. Elsewhere it does not run the check.
// An edit that timed out may have been applied all the same.
func (w *Writer) Apply(ctx context.Context, check *Check, bodies ...string) error {
	configs := make([]string, len(bodies))
	for i, body := range bodies {
		var err error
		configs[i], err = configElement(body)
		if err != nil {
			return err
		}
	}
	c, err := Dial(ctx, w.options)
	if err != nil {
		return err
	}
	// The end of the session releases its locks, also when close-session does not get through.
	defer func() {
		closing, cancel := context.WithTimeout(ctx, cancelTimeout)
		defer cancel()
		_, _ = c.callOnce(closing, rpc.RawMethod("<close-session/>"))
		_ = c.Close()
	}()
	switch {
	case check != nil && c.Supports("candidate") && c.Supports("confirmed-commit"):
		return c.commitConfirmed(ctx, configs, *check)
	case c.Supports("writable-running"):
		if err := c.callEach(ctx, rpc.MethodLock("running")); err != nil {
			return err
		}
		return c.callEach(ctx, c.edits("running", configs...)...)
	case c.Supports("candidate"):
		return c.commit(ctx, configs, "<commit/>")
	default:
		return fmt.Errorf("%w: the device offers neither a writable running nor a candidate datastore", ErrRefused)
	}
}

func (c *Client) commit(ctx context.Context, configs []string, commit rpc.RawMethod) error {
	// A candidate that holds someone's edits cannot be locked, so those are neither committed nor discarded here.
	if err := c.callEach(ctx, rpc.MethodLock("running"), rpc.MethodLock("candidate")); err != nil {
		return err
	}
	err := c.callEach(ctx, append(c.edits("candidate", configs...), commit)...)
	if err != nil {
		// A dirty candidate stops IOS-XE from copying CLI changes into its database.
		_, _ = c.call(ctx, rpc.RawMethod("<discard-changes/>"))
	}
	return err
}

// commitConfirmed leaves the rollback to the end of the session, which works also where the edit has cut that off.
func (c *Client) commitConfirmed(ctx context.Context, configs []string, check Check) error {
	seconds := int((check.Timeout + confirmMargin).Seconds())
	tentative := fmt.Sprintf("<commit><confirmed/><confirm-timeout>%d</confirm-timeout></commit>", seconds)
	if err := c.commit(ctx, configs, rpc.RawMethod(tentative)); err != nil {
		return err
	}
	checking, cancel := context.WithTimeout(ctx, check.Timeout)
	defer cancel()
	// netconfd cannot roll back a datastore that is locked, even by the session that made the commit.
	err := c.callEach(checking, rpc.MethodUnlock("running"))
	if err == nil {
		err = check.Run(checking)
	}
	if err != nil {
		c.cancelCommit(ctx)
		return fmt.Errorf("%w: %w", ErrRolledBack, err)
	}
	if err := c.callEach(ctx, "<commit/>"); err != nil {
		return fmt.Errorf("%w: %w", ErrRolledBack, err)
	}
	return nil
}

// cancelCommit rolls back at once, and leaves the candidate clean. A device that cannot does so when the session ends.
func (c *Client) cancelCommit(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, cancelTimeout)
	defer cancel()
	_ = c.callEach(ctx, "<cancel-commit/>", "<discard-changes/>")
}

func (c *Client) callEach(ctx context.Context, methods ...rpc.RawMethod) error {
	for _, method := range methods {
		if _, err := c.call(ctx, method); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) edits(datastore string, configs ...string) (methods []rpc.RawMethod) {
	var onError string
	if c.Supports("rollback-on-error") {
		onError = "<error-option>rollback-on-error</error-option>"
	}
	for _, config := range configs {
		methods = append(methods, rpc.RawMethod("<edit-config><target><"+datastore+"/></target>"+onError+config+"</edit-config>"))
	}
	return methods
}

// configElement wraps a body, and makes sure that it cannot reach out of its wrapper or its message.
func configElement(body string) (string, error) {
	first, err := openEnvelope([]byte(body))
	if err != nil || strings.Contains(body, endOfMessage) {
		return "", errors.New("the edit is not well-formed XML")
	}
	if first.name != "config" {
		body = "<config>" + body + "</config>"
	}
	decoder := xml.NewDecoder(strings.NewReader(strings.TrimSpace(body)))
	err = decoder.Decode(new(struct{}))
	if _, end := decoder.Token(); err != nil || !errors.Is(end, io.EOF) {
		return "", errors.New("the edit is not well-formed XML")
	}
	return body, nil
}
