package store

import (
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestAnAdministratorsSettingsAreKept(t *testing.T) {
	external := must(startEmbedded(t.TempDir(), &server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT}, quiet))
	defer external.stop()
	conn := must(nats.Connect(external.current().ClientURL()))
	defer conn.Close()
	js := must(jetstream.New(conn))
	settingsOf := func(stream string) jetstream.StreamConfig {
		return must(js.Stream(t.Context(), stream)).CachedInfo().Config
	}

	settings := config.NATS{
		URL: conn.ConnectedUrl(), MaxAge: time.Hour, MaxBytes: 1 << 20, StoreMaxBytes: 1 << 20, Replicas: 1,
		Defaulted: config.NATSDefaulted{MaxAge: true, MaxBytes: true, Replicas: true, StoreMaxBytes: true},
	}
	start := func() {
		broker, bucket := must(OpenBroker(settings, nil, nil, quiet)), must(OpenShared(settings, "c", quiet))
		leases := must(OpenLeases(settings, "c", time.Minute, quiet))
		defer broker.Close()
		defer bucket.Close()
		defer leases.Close()
		testenv.Eventually(t, "all is set up", func() bool { return broker.Up() && bucket.Up() && leases.bucket.Up() })
	}
	streams := []string{pb.Stream, "KV_NETDRIFT_STATE_c", "KV_NETDRIFT_LEASES_c"}

	start()
	for _, name := range streams {
		theirs := settingsOf(name)
		if theirs.MaxBytes <= 0 {
			t.Errorf("%s was created without max_bytes", name)
		}
		theirs.MaxBytes, theirs.Duplicates = 5<<20, time.Second
		must(js.UpdateStream(t.Context(), theirs))
	}
	settings.MaxAge, settings.Defaulted.MaxAge = 2*time.Hour, false
	start()
	for _, name := range streams {
		if got := settingsOf(name); got.MaxBytes != 5<<20 || got.Duplicates != time.Second {
			t.Errorf("%s now has max_bytes %d and a duplicate window of %s", name, got.MaxBytes, got.Duplicates)
		}
	}
	if got := settingsOf(pb.Stream).MaxAge; got != 2*time.Hour {
		t.Errorf("the config's max_age gave %s", got)
	}
}
