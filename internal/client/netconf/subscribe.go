package netconf

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"

	rpc "github.com/Juniper/go-netconf/netconf"
)

// Change says that the running configuration may have changed.
type Change struct {
	// User made the change. It is empty where the device does not tell.
	User string

	terminated bool
}

// ErrTerminated means that the device has ended a subscription, although the session lasts.
var ErrTerminated = errors.New("the device terminated the subscription")

const (
	createSubscription rpc.RawMethod = `<create-subscription xmlns="urn:ietf:params:xml:ns:netconf:notification:1.0"/>`
	// IOS-XE implements the 2016 draft of yang-push.
	establishSubscription = `<establish-subscription xmlns="urn:ietf:params:xml:ns:yang:ietf-event-notifications"` +
		` xmlns:yp="urn:ietf:params:xml:ns:yang:ietf-yang-push"><stream>yp:yang-push</stream>` +
		`<yp:xpath-filter>%s</yp:xpath-filter><yp:dampening-period>0</yp:dampening-period></establish-subscription>`
)

// Subscribe asks for both netconf-config-change, which names the user, and yang-push, which also sees the CLI.
// It fails only if the device grants neither.
func (c *Client) Subscribe(ctx context.Context, xpath string) error {
	_, eventsErr := c.call(ctx, createSubscription)
	if eventsErr == nil && !c.Supports("interleave") {
		return nil // The session now takes no further request.
	}
	pushErr := c.establish(ctx, xpath)
	if err := c.Err(); err != nil || eventsErr == nil || pushErr == nil {
		return err
	}
	return fmt.Errorf("netconf-config-change: %w; yang-push: %w", eventsErr, pushErr)
}

func (c *Client) establish(ctx context.Context, xpath string) error {
	reply, err := c.call(ctx, rpc.RawMethod(fmt.Sprintf(establishSubscription, escape(xpath))))
	if err != nil {
		return err
	}
	// A refusal is a normal reply.
	var answer struct {
		Result string `xml:"subscription-result"`
	}
	if err := xml.Unmarshal(reply.XML, &answer); err != nil {
		return errors.New("the reply is not well-formed XML")
	}
	result := strings.TrimSpace(answer.Result)
	result = result[strings.IndexByte(result, ':')+1:]
	if result != "ok" {
		return fmt.Errorf("%w: %.40s", ErrRefused, result)
	}
	return nil
}

// NextChange waits for a notification, and fails when ctx, the session or a subscription ends.
func (c *Client) NextChange(ctx context.Context) (Change, error) {
	select {
	case change := <-c.transport.changes:
		return change, nil
	case <-c.transport.terminated:
		return Change{}, ErrTerminated
	case <-c.transport.alive.Done():
		return Change{}, c.Err()
	case <-ctx.Done():
		return Change{}, ctx.Err()
	}
}

// parseChange reads no further than it must: a push holds a whole configuration, and serves only as a trigger.
func parseChange(notification []byte) (Change, bool) {
	decoder := xml.NewDecoder(bytes.NewReader(notification))
	for {
		token, err := decoder.Token()
		if err != nil {
			return Change{}, false
		}
		start, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		switch start.Name.Local {
		case "notification", "eventTime":
		case "push-update", "push-change-update", "subscription-resumed":
			return Change{}, true
		case "subscription-terminated", "subscription-suspended", "notificationComplete":
			return Change{terminated: true}, true
		case "netconf-config-change":
			var event struct {
				User      string `xml:"changed-by>username"`
				Datastore string `xml:"datastore"`
			}
			_ = decoder.DecodeElement(&event, &start) // A damaged one is still a reason to read.
			return Change{User: strings.TrimSpace(event.User)}, strings.TrimSpace(event.Datastore) != "startup"
		default:
			return Change{}, false
		}
	}
}
