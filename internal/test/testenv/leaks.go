package testenv

import (
	"testing"

	"go.uber.org/goleak"
)

// VerifyNoLeaks is a TestMain for a package that runs a NATS server. It fails if the tests leave goroutines behind.
// The server itself leaves a few if it is stopped while it creates a stream.
func VerifyNoLeaks(m *testing.M) {
	const server = "github.com/nats-io/nats-server/v2/server"
	goleak.VerifyTestMain(m,
		goleak.IgnoreAnyFunction("os/signal.loop"),
		goleak.IgnoreAnyFunction(server+"/ats.Register.func1"),
		goleak.IgnoreAnyFunction(server+".(*fileStore).flushStreamStateLoop"),
	)
}
