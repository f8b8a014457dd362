package iosxe

import (
	"context"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/model"
)

const (
	declaration = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"
	ok          = "<ok/>"
)

type session struct {
	server *netconfServer
	device *Device
	user   string

	sending sync.Mutex
	framer  *netconf.Framer
}

func (s *netconfServer) serveSession(ctx context.Context, channel io.ReadWriteCloser, user string) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	defer channel.Close()
	own := &session{server: s, device: s.device, user: user, framer: netconf.NewFramer(channel, channel, 64<<20)}
	defer s.release(own)
	own.send(s.hello())
	hello, err := own.framer.ReadMessage()
	if err != nil {
		return
	}
	own.framer.Chunked = strings.Contains(string(hello), "urn:ietf:params:netconf:base:1.1")
	for {
		message, err := own.framer.ReadMessage()
		if err != nil {
			return
		}
		request, err := parseXML(message)
		if err != nil || len(request.children) != 1 {
			return
		}
		operation := request.children[0]
		own.send(fmt.Sprintf(`<rpc-reply xmlns=%q message-id="%s">%s</rpc-reply>`,
			netconf.BaseNamespace, html.EscapeString(request.attribute("", "message-id")), own.answer(ctx, operation)))
		if operation.Name.Local == "close-session" {
			return
		}
	}
}

func (s *netconfServer) hello() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions++
	datastore := "writable-running"
	if s.device.options.Candidate {
		datastore = "candidate"
	}
	confirmed := ""
	if s.device.options.ConfirmedCommit {
		confirmed = "<capability>urn:ietf:params:netconf:capability:confirmed-commit:1.1</capability>"
	}
	// The last capability is padded in the real hello too.
	return fmt.Sprintf(`<hello xmlns=%q><capabilities>
<capability>urn:ietf:params:netconf:base:1.0</capability>
<capability>urn:ietf:params:netconf:base:1.1</capability>
<capability>urn:ietf:params:netconf:capability:%s:1.0</capability>%s
<capability>urn:ietf:params:netconf:capability:rollback-on-error:1.0</capability>
<capability>urn:ietf:params:netconf:capability:interleave:1.0</capability>
<capability>
        urn:ietf:params:netconf:capability:notification:1.1
      </capability>
</capabilities><session-id>%d</session-id></hello>`, netconf.BaseNamespace, datastore, confirmed, s.sessions)
}

// send leaves a failure for the next read to find.
func (s *session) send(message string) {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.framer.WriteMessage([]byte(declaration + message))
}

func (s *session) answer(ctx context.Context, operation *element) string {
	name := operation.Name.Local
	if slices.Contains([]string{"lock", "edit-config", "commit", "copy-config", "delete-config", "save-config"}, name) {
		s.device.writes.Add(1)
	}
	quirks, awaitQuirks := s.device.awaitQuirks(ctx.Done())
	switch scripted := s.device.scriptedRPCError(name); {
	case scripted != "":
		return scripted
	case name == "close-session":
		s.server.release(s)
		return ok
	case !awaitQuirks || quirks.Busy && name != "lock":
		return rpcError("resource-denied", "resource denied: Sync is in progress")
	case quirks.Busy:
		return rpcError("lock-denied", "the configuration database is locked by session 18 yang_mgmt_infra tcp (system from 127.0.0.1)")
	case quirks.DenyReads:
		return rpcError("access-denied", "access denied")
	case quirks.EchoPassword:
		return rpcError("operation-failed", s.device.echo())
	case name == "is-syncing":
		return s.server.isSyncing(quirks)
	case name == "get":
		return s.get(operation.child("filter"), quirks)
	case name == "get-config":
		return s.getConfig(operation.child("filter"), quirks)
	case name == "create-subscription":
		return s.createSubscription(ctx, quirks)
	case name == "establish-subscription":
		return s.establishSubscription(ctx, operation, quirks)
	default:
		return s.server.write(s, operation)
	}
}

func rpcError(tag, message string) string {
	return "<rpc-error><error-type>application</error-type><error-tag>" + tag + "</error-tag><error-severity>error</error-severity>" +
		`<error-message xml:lang="en">` + html.EscapeString(message) + "</error-message></rpc-error>"
}

// getConfig honours a filter's top level, which is all that a collector asks of it.
func (s *session) getConfig(filter *element, quirks Quirks) string {
	defer s.device.reads.Add(1)
	tree := s.device.current()
	for root := range tree.Children() {
		asked := filter.child(root.Schema.Name[strings.IndexByte(root.Schema.Name, ':')+1:])
		if quirks.AnswerNothing || filter != nil && (asked == nil || asked.Name.Space != codec().Namespace(root.Schema.Module)) {
			tree = tree.Without(model.Path{root.Step})
		}
	}
	return "<data>" + string(codec().EncodeXML(tree)) + "</data>"
}

func (s *session) createSubscription(ctx context.Context, quirks Quirks) string {
	if quirks.OnChange == OnChangeRefused {
		return rpcError("access-denied", "access denied")
	}
	s.follow(ctx, func(user string) string {
		return `<netconf-config-change xmlns="urn:ietf:params:xml:ns:yang:ietf-netconf-notifications"><changed-by><username>` +
			html.EscapeString(user) + `</username><session-id>0</session-id></changed-by><datastore>running</datastore></netconf-config-change>`
	})
	return ok
}

func (s *session) establishSubscription(ctx context.Context, request *element, quirks Quirks) string {
	const (
		events = "urn:ietf:params:xml:ns:yang:ietf-event-notifications"
		result = `<subscription-result xmlns='` + events + `' xmlns:notif-bis="` + events + `">notif-bis:%s</subscription-result>`
		push   = `<%[1]s xmlns="urn:ietf:params:xml:ns:yang:ietf-yang-push"><subscription-id>2147483648</subscription-id><%[2]s/></%[1]s>`
	)
	if request.Name.Space != events {
		return rpcError("unknown-namespace", "")
	}
	if filter := request.child("xpath-filter"); quirks.OnChange == OnChangeRefused || filter == nil || filter.text != "/ios:native" {
		return fmt.Sprintf(result, "error-no-such-option")
	}
	s.follow(ctx, func(string) string { return fmt.Sprintf(push, "push-change-update", "datastore-changes-xml") })
	// A real device's first notification overtakes the reply too.
	s.notify(fmt.Sprintf(push, "push-update", "datastore-contents-xml"))
	return fmt.Sprintf(result, "ok") + `<subscription-id xmlns='` + events + `'>2147483648</subscription-id>`
}

// follow sends an event for each change, until the session ends.
func (s *session) follow(ctx context.Context, event func(user string) string) {
	_, revisions, stop := s.device.watch()
	s.device.serving.Go(func() {
		defer stop()
		for {
			select {
			case <-ctx.Done():
				return
			case change := <-revisions:
				if change.terminated {
					s.notify(`<subscription-terminated xmlns="urn:ietf:params:xml:ns:yang:ietf-event-notifications">` +
						`<subscription-id>2147483648</subscription-id></subscription-terminated>`)
					return
				}
				s.notify(event(change.user))
			}
		}
	})
}

func (s *session) notify(event string) {
	s.send(`<notification xmlns="urn:ietf:params:xml:ns:netconf:notification:1.0"><eventTime>` +
		time.Now().UTC().Format(time.RFC3339Nano) + "</eventTime>" + event + "</notification>")
}
