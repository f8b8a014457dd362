package netconf

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	rpc "github.com/Juniper/go-netconf/netconf"

	"github.com/netdrift/netdrift/internal/client/trace"
)

// transport stands in for go-netconf's own, which decodes no chunks, takes a cut message for a whole one,
// and takes a notification for a reply. It carries one call at a time.
type transport struct {
	framer *Framer
	// alive ends with the connection, and its cause says why.
	alive context.Context
	end   context.CancelCauseFunc
	// closed waits until the connection is closed and its reader has returned.
	closed sync.WaitGroup

	trace  *trace.Trace
	redact func(text string) string

	replies chan envelope
	changes chan Change
	// terminated is closed when the device has ended a subscription.
	terminated chan struct{}
	terminate  func()

	// pauseAfterHello is set for netconfd, which loses a chunked request that reaches it together with the hello.
	pauseAfterHello bool

	sentID string
	reply  envelope
}

func newTransport(in io.Reader, out io.Writer, conn io.Closer, limit int) *transport {
	t := &transport{framer: NewFramer(in, out, limit), replies: make(chan envelope, 1), changes: make(chan Change, 16)}
	t.terminated = make(chan struct{})
	t.terminate = sync.OnceFunc(func() { close(t.terminated) })
	t.redact = func(text string) string { return text }
	t.alive, t.end = context.WithCancelCause(context.Background())
	t.closed.Add(1)
	context.AfterFunc(t.alive, func() {
		defer t.closed.Done()
		_ = conn.Close()
	})
	return t
}

// fail ends the connection, and returns the first reason given for that.
func (t *transport) fail(err error) error {
	if errors.Is(err, io.EOF) {
		err = errors.New("the device closed the connection")
	}
	t.end(err)
	return context.Cause(t.alive)
}

func (t *transport) Close() error {
	t.end(errors.New("the connection is closed"))
	t.closed.Wait()
	return nil
}

// ReceiveHello never returns nil, and leaves its error in alive, because go-netconf checks neither.
func (t *transport) ReceiveHello() (*rpc.HelloMessage, error) {
	var hello rpc.HelloMessage
	message, err := t.framer.ReadMessage()
	if err != nil {
		return &hello, t.fail(err)
	}
	// IOS's older agent sends its hello without a namespace.
	decoder := xml.NewDecoder(bytes.NewReader(message))
	decoder.DefaultSpace = BaseNamespace
	if err := decoder.Decode(&hello); err != nil {
		return &hello, t.fail(err)
	}
	t.pauseAfterHello = bytes.Contains(message, []byte("http://netconfcentral.org/ns/yuma-"))
	// Nearly all of a hello's 79 kB name modules, and not even reliably.
	var protocol []string
	for _, capability := range hello.Capabilities {
		if !strings.Contains(capability, "module=") {
			protocol = append(protocol, strings.TrimSpace(capability))
		}
	}
	hello.Capabilities = protocol
	return &hello, nil
}

func (t *transport) SendHello(hello *rpc.HelloMessage) error {
	message, err := xml.Marshal(hello)
	if err != nil {
		return t.fail(err)
	}
	err = t.Send(message)
	if t.pauseAfterHello {
		time.Sleep(250 * time.Millisecond)
	}
	return err
}

func (t *transport) SetVersion(version string) { t.framer.Chunked = version == "v1.1" }

func (t *transport) Send(message []byte) error {
	sent, err := openEnvelope(message)
	if err == nil {
		t.sentID = sent.id
		err = t.framer.WriteMessage(append([]byte(xml.Header), message...))
	}
	if err != nil {
		return t.fail(err)
	}
	return nil
}

// Receive keeps a reply's data from go-netconf, which would parse and copy a whole configuration only to look for errors.
func (t *transport) Receive() ([]byte, error) {
	select {
	case t.reply = <-t.replies:
	case <-t.alive.Done():
		select {
		case t.reply = <-t.replies: // It arrived whole before the end.
		default:
			return nil, context.Cause(t.alive)
		}
	}
	// A server that could not read the request cannot repeat its id.
	if t.reply.id != t.sentID && (t.reply.id != "" || t.reply.first != "rpc-error") {
		err := errors.New("the device answered another request than the one sent")
		t.end(err)
		return nil, err
	}
	if t.reply.first == "data" && !bytes.Contains(t.reply.Body, []byte("rpc-error")) {
		return []byte("<rpc-reply/>"), nil
	}
	return t.reply.XML, nil
}

// dispatch separates replies from notifications until the connection ends.
func (t *transport) dispatch() error {
	for {
		message, err := t.framer.ReadMessage()
		if err != nil {
			return err
		}
		received, err := openEnvelope(message)
		if err != nil {
			return err
		}
		switch received.name {
		case "rpc-reply":
			select {
			case t.replies <- received:
			default:
				return errors.New("the device sent a reply that nothing asked for")
			}
		case "notification":
			t.trace.Received(len(message))
			change, ok := parseChange(message)
			if change.terminated {
				t.terminate()
			} else if ok {
				select {
				case t.changes <- change:
				default: // Those that wait lead to a read, which sees this change too.
				}
			}
		default:
			return fmt.Errorf("the device sent <%.40s>, which is neither a reply nor a notification", received.name)
		}
	}
}

// Reply is an rpc-reply.
type Reply struct {
	// XML is the whole message.
	XML []byte
	// Body is what follows the opening tag, and so is the same for the same answer.
	Body []byte
}

// envelope is a message of which only the first two tags are parsed.
type envelope struct {
	Reply
	name, id, first string
}

func openEnvelope(message []byte) (envelope, error) {
	e := envelope{Reply: Reply{XML: message}}
	decoder := xml.NewDecoder(bytes.NewReader(message))
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return e, errors.New("a message is not well-formed XML")
		}
		switch token := token.(type) {
		case xml.EndElement:
			return e, nil
		case xml.StartElement:
			if e.name != "" {
				e.first = token.Name.Local
				return e, nil
			}
			e.name, e.Body = token.Name.Local, message[decoder.InputOffset():]
			for _, attr := range token.Attr {
				if attr.Name.Local == "message-id" {
					e.id = attr.Value
				}
			}
		}
	}
}
