package netconf

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/netdrift/netdrift/collector"
	netconfclient "github.com/netdrift/netdrift/internal/client/netconf"
)

const (
	syncCheckTimeout = 10 * time.Second
	// syncCheckPause follows a question that the device refused or left unanswered. A device logs each refusal.
	syncCheckPause = time.Hour
)

var (
	_ collector.SyncChecker = (*source)(nil)
	_ collector.SaveChecker = (*source)(nil)
)

// CheckSync implements collector.SyncChecker.
func (s *source) CheckSync(ctx context.Context) error {
	if time.Now().Before(s.nextSyncCheck) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, syncCheckTimeout)
	defer cancel()
	// Beside gNMI, a NETCONF server that is down must not slow every read. Watch is what reconnects to it.
	client := s.shared.Load()
	if !s.syncChecked {
		s.syncChecked = true
		client, _ = s.session(ctx)
	}
	if client == nil || client.Err() != nil {
		return nil
	}
	reply, err := client.Ask(ctx, s.decoder.SyncRequest())
	if refused(err) || errors.Is(err, context.DeadlineExceeded) {
		s.nextSyncCheck = time.Now().Add(syncCheckPause)
	}
	if err != nil {
		return nil // A device that does not say is not known to lag.
	}
	return s.decoder.CheckSync(reply.XML)
}

// Unsaved implements collector.SaveChecker.
func (s *source) Unsaved(ctx context.Context) (bool, error) {
	client, err := s.session(ctx)
	if err != nil {
		return false, err
	}
	module, path, _ := strings.Cut(strings.TrimPrefix(s.decoder.UnsavedPath(), "/"), ":")
	names := strings.Split(path, "/")
	filter := ""
	for _, name := range slices.Backward(names) {
		filter = fmt.Sprintf(`<%s xmlns=%q>%s</%[1]s>`, name, s.decoder.Namespace(module), filter)
	}
	reply, err := client.Ask(ctx, `<get><filter type="subtree">`+filter+`</filter></get>`)
	if refused(err) {
		return false, fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	}
	if err != nil {
		return false, err
	}
	unsaved, err := strconv.ParseBool(textOf(reply.XML, names[len(names)-1]))
	if err != nil {
		return false, errors.ErrUnsupported
	}
	return unsaved, nil
}

// textOf returns the text of the first element with a name, or "".
func textOf(document []byte, name string) (text string) {
	decoder := xml.NewDecoder(bytes.NewReader(document))
	for {
		token, err := decoder.Token()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name {
			_ = decoder.DecodeElement(&text, &start) // A damaged element has no text.
			return strings.TrimSpace(text)
		}
	}
}

// refused reports whether the device will not do a thing, however often it is asked.
func refused(err error) bool {
	return !errors.Is(err, netconfclient.ErrBusy) && (errors.Is(err, netconfclient.ErrRefused) || errors.Is(err, netconfclient.ErrDenied))
}
