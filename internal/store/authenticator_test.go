package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestASubscriberCannotUseARemediatorsConsumer(t *testing.T) {
	dir := openDir(t, t.TempDir())
	open := func() *Broker {
		return must(OpenBroker(config.NATS{Listen: "127.0.0.1:0"}, dir, func() (string, error) { return "token", nil }, quiet))
	}
	broker := open()
	login := func(options ...nats.Option) *nats.Conn {
		options = append(options, nats.Timeout(time.Minute), nats.ReconnectWait(time.Millisecond), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
		conn := must(nats.Connect(broker.URL(), options...))
		t.Cleanup(conn.Close)
		return conn
	}
	refused := func(conn *nats.Conn, subject string) bool {
		_ = errors.Join(conn.Publish(subject, nil), conn.FlushTimeout(time.Minute)) // a refusal shows as the last error
		return errors.Is(conn.LastError(), nats.ErrPermissionViolation)
	}
	check := func(consumer string, want bool) {
		t.Helper()
		for _, subject := range []string{
			"$JS.API.CONSUMER.PAUSE.NETDRIFT." + consumer, "$JS.API.CONSUMER.DELETE.NETDRIFT." + consumer,
			"$JS.API.CONSUMER.MSG.NEXT.NETDRIFT." + consumer, "$JS.API.CONSUMER.DURABLE.CREATE.NETDRIFT." + consumer,
			"$JS.API.CONSUMER.CREATE.NETDRIFT." + consumer + ".netdrift.x", "$JS.ACK.NETDRIFT." + consumer + ".1.1.1.1.0",
		} {
			if got := refused(login(), subject); got != want {
				t.Errorf("a subscriber is refused %s: %t", subject, got)
			}
		}
	}
	check("remediator", true)
	check("campus", false)

	early := login()
	remediator := login(nats.Token(RemediatorToken("token")), nats.Name(RemediatorClient+"campus"))
	if refused(remediator, "$JS.API.CONSUMER.MSG.NEXT.NETDRIFT.campus") {
		t.Error("the remediator may not use its own consumer")
	}
	testenv.Eventually(t, "a subscriber that was there before is refused too", func() bool {
		return refused(early, "$JS.API.CONSUMER.PAUSE.NETDRIFT.campus")
	})

	broker.Close()
	broker = open()
	defer broker.Close()
	check("campus", true)
	check("own", false)
}

// The server has an older subject for creating a consumer, which does not name it.
func TestASubscriberCannotReplaceARemediatorsConsumer(t *testing.T) {
	broker := must(OpenBroker(config.NATS{Listen: "127.0.0.1:0"}, openDir(t, t.TempDir()), func() (string, error) { return "token", nil }, quiet))
	defer broker.Close()
	own := must(broker.js.CreateConsumer(t.Context(), pb.Stream, jetstream.ConsumerConfig{Durable: "remediator", FilterSubject: "netdrift.drift.>"}))
	subscriber := must(nats.Connect(broker.URL(), nats.Timeout(time.Minute), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})))
	defer subscriber.Close()
	for _, durable := range []string{"", "remediator"} {
		settings := own.CachedInfo().Config
		settings.Durable, settings.FilterSubject = durable, "netdrift.none"
		request := fmt.Appendf(nil, `{"stream_name": %q, "config": %s}`, pb.Stream, must(json.Marshal(settings)))
		answer := must(subscriber.Request("$JS.API.CONSUMER.CREATE."+pb.Stream, request, time.Minute))
		if filter := must(own.Info(t.Context())).Config.FilterSubject; filter != "netdrift.drift.>" {
			t.Fatalf("its filter is now %s: %s", filter, answer.Data)
		}
	}

	older := must(subscriber.JetStream(nats.MaxWait(time.Minute)))
	events := must(older.SubscribeSync("netdrift.drift.>"))
	must(broker.js.Publish(t.Context(), "netdrift.drift.opened", []byte("event")))
	if got := must(events.NextMsg(time.Minute)); string(got.Data) != "event" {
		t.Errorf("an older client's own consumer got %q", got.Data)
	}
}
