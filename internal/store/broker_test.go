package store

import (
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/config"
)

func TestATakenPortIsNamed(t *testing.T) {
	taken := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer func() { _ = taken.Close() }()
	_, err := OpenBroker(config.NATS{Listen: taken.Addr().String()}, openDir(t, t.TempDir()), nil, quiet)
	if err == nil || !strings.Contains(err.Error(), "address already in use") {
		t.Errorf("got %v", err)
	}
}

// The server's update of a stream races with a subscriber that makes its consumer just then.
func TestAStreamIsUpdatedOnlyWhenItsSettingsChange(t *testing.T) {
	for _, settings := range []config.NATS{{}, {MaxAge: time.Minute, MaxBytes: 1 << 20, Replicas: 1}} {
		settings.Listen = "127.0.0.1:0"
		broker := must(OpenBroker(settings, openDir(t, t.TempDir()), nil, quiet))
		t.Cleanup(broker.Close)
		requests := must(broker.nats.SubscribeSync("$JS.API.STREAM.UPDATE.*"))
		updates := func(err error) int {
			t.Helper()
			if err = errors.Join(err, broker.nats.Flush()); err != nil {
				t.Fatal(err)
			}
			count, _, _ := requests.Pending()
			return count
		}

		if got := updates(broker.setUp(t.Context())); got != 0 {
			t.Errorf("the same settings made %d updates", got)
		}
		settings.MaxBytes = 2 << 20
		if updates(broker.declareStream(t.Context(), settings)) == 0 {
			t.Error("a new limit made no update")
		}
	}
}
