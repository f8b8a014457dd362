// Package storetest gives tests the daemon's embedded broker, with the limits that it puts on subscribers.
package storetest

import (
	"log/slog"
	"testing"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

// Broker returns a broker that has its stream, and runs until the test ends.
func Broker(t testing.TB, apiToken string) *store.Broker {
	t.Helper()
	dir, err := store.OpenDir(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = dir.Close() })
	broker, err := store.OpenBroker(config.NATS{Listen: "127.0.0.1:0"}, dir, func() (string, error) { return apiToken, nil }, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(broker.Close)
	testenv.Eventually(t, "the broker is up", broker.Up)
	return broker
}
