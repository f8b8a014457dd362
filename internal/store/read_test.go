package store

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestReadGoesOnFromAPositionAlsoInANewStream(t *testing.T) {
	dir, err := OpenDir(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer dir.Close()
	settings := config.NATS{Listen: "127.0.0.1:0"}
	broker, err := OpenBroker(settings, dir, func() (string, error) { return "token", nil }, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer broker.Close()
	testenv.Eventually(t, "the broker is up", broker.Up)

	publish := func(bodies string) {
		t.Helper()
		for _, body := range bodies {
			if err := broker.Publish(t.Context(), &nats.Msg{Subject: "netdrift.test", Data: fmt.Appendf(nil, "%c", body)}); err != nil {
				t.Fatal(err)
			}
		}
	}
	var position Position
	expect := func(limit int, want string) {
		t.Helper()
		messages, err := broker.Read(t.Context(), position, limit)
		var got strings.Builder
		for _, message := range messages {
			got.Write(message.Body)
			position = message.Position
		}
		if err != nil || got.String() != want {
			t.Fatalf("got %q and %v, want %q", &got, err, want)
		}
	}

	expect(10, "")
	publish("x")
	position = Position{Time: time.Now()}
	expect(10, "")
	publish("abc")
	expect(2, "ab")
	expect(2, "c")
	expect(2, "")
	// The new stream is first longer than the position's sequence, and then shorter.
	for _, bodies := range []string{"defghi", "j"} {
		if err := broker.js.DeleteStream(t.Context(), pb.Stream); err != nil {
			t.Fatal(err)
		}
		if err := broker.declareStream(t.Context(), settings); err != nil {
			t.Fatal(err)
		}
		publish(bodies)
		expect(10, bodies)
	}
}
