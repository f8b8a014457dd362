package store

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Older clients create a consumer on a subject that does not name it. The server would let such a request replace
// any consumer, whatever the client's permissions, so the embedded broker maps that subject to the daemon.
const (
	createUnnamed       = "$JS.API.CONSUMER.CREATE." + pb.Stream
	mappedCreateUnnamed = "_NETDRIFT.CONSUMER.CREATE"
)

const refusedConsumer = `{"type":"io.nats.jetstream.api.v1.consumer_create_response",` +
	`"error":{"code":400,"err_code":10003,"description":"a subscriber may not create a consumer of that name"}}`

// forwardUnnamed passes each such request on under its consumer's name, which the server then holds it to.
func (a *authenticator) forwardUnnamed(conn *nats.Conn) error {
	_, err := conn.Subscribe(mappedCreateUnnamed, func(request *nats.Msg) {
		var asked struct {
			Config struct{ Name string }
		}
		_ = json.Unmarshal(request.Data, &asked) // The server says what is wrong with it.
		name := cmp.Or(asked.Config.Name, rand.Text())
		answer := []byte(refusedConsumer)
		if consumerName.MatchString(name) && !a.isProtected(name) {
			forwarded, err := conn.Request(createUnnamed+"."+name, request.Data, callTimeout)
			if err != nil {
				return // The client times out, as it would have.
			}
			answer = forwarded.Data
		}
		// The daemon may publish anywhere, so it does not answer on a subject that the client may not use.
		if !isReserved(request.Reply) {
			_ = request.Respond(answer)
		}
	})
	if err != nil {
		return err
	}
	return conn.Flush()
}

func (a *authenticator) isProtected(consumer string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Contains(a.protected, consumer)
}

func isReserved(subject string) bool {
	return strings.HasPrefix(subject, "$") || strings.HasPrefix(subject, "netdrift.") || subject == mappedCreateUnnamed
}
