package store

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"io/fs"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/netdrift/netdrift/internal/config"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// RemediatorClient and the name of its consumer make a remediator's name as a client of NATS.
const RemediatorClient = "netdrift remediate "

var (
	subscriberMayPublish = []string{
		"$JS.API.INFO", "$JS.API.STREAM.NAMES", "$JS.API.STREAM.LIST", "$JS.ACK.>", "$JS.FC.>",
		"$JS.API.STREAM.INFO.*", "$JS.API.STREAM.MSG.GET.*", "$JS.API.DIRECT.GET.>", "$JS.API.CONSUMER.>", mappedCreateUnnamed,
	}
	remediatorMayPublish = slices.Concat(subscriberMayPublish, []string{"netdrift.remediation.>", "$KV.NETDRIFT_REMEDIATION.>"})

	consumerName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,80}$`)
)

// authenticator admits clients to the embedded broker. Only the daemon may publish drift events or change the stream,
// and only a remediator may use a remediator's consumer.
type authenticator struct {
	settings config.NATS
	ownToken string
	apiToken func() (string, error)
	log      *slog.Logger
	// dir holds an empty file for each remediator's consumer, so that it is protected while its remediator is away.
	dir string

	mu        sync.Mutex
	broker    *embedded // nil until it has started
	protected []string  // the names of the remediators' consumers
}

// loadProtected recalls the consumers of the remediators that have logged in before.
func (a *authenticator) loadProtected() error {
	a.protected = []string{"remediator", "remediator-dry-run"}
	files, err := os.ReadDir(a.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, file := range files {
		if consumerName.MatchString(file.Name()) {
			a.protected = append(a.protected, file.Name())
		}
	}
	return nil
}

func (a *authenticator) setBroker(broker *embedded) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.broker = broker
}

// RemediatorToken returns the login on the embedded broker of whoever holds the API's token.
// It is a hash, so that another broker which is sent it learns nothing.
func RemediatorToken(apiToken string) string {
	sum := sha256.Sum256([]byte("netdrift remediator\x00" + apiToken))
	return hex.EncodeToString(sum[:])
}

// Check implements server.Authentication.
func (a *authenticator) Check(client server.ClientAuthentication) bool {
	switch login := client.GetOpts(); {
	case same(login.Token, a.ownToken):
		client.RegisterUser(&server.User{Username: "netdrift"})
	case a.isRemediator(login):
		if consumer, ok := strings.CutPrefix(login.Name, RemediatorClient); ok {
			a.protect(consumer, client.GetID())
		}
		client.RegisterUser(restrictedUser("remediator", remediatorMayPublish, nil))
	case a.isSubscriber(login):
		a.mu.Lock()
		defer a.mu.Unlock()
		client.RegisterUser(restrictedUser("subscriber", subscriberMayPublish, consumerSubjects(a.protected)))
	default:
		return false
	}
	return true
}

func restrictedUser(name string, allow, deny []string) *server.User {
	return &server.User{Username: name, Permissions: &server.Permissions{Publish: &server.SubjectPermission{Allow: allow, Deny: deny}}}
}

// consumerSubjects returns the subjects on which a client could change these consumers, or take their messages.
func consumerSubjects(consumers []string) []string {
	var subjects []string
	for _, name := range consumers {
		consumer := pb.Stream + "." + name
		for _, verb := range []string{"CREATE", "DELETE", "PAUSE", "UNPIN", "RESET", "*.*"} {
			subjects = append(subjects, "$JS.API.CONSUMER."+verb+"."+consumer)
		}
		subjects = append(subjects, "$JS.API.CONSUMER.CREATE."+consumer+".>", "$JS.ACK."+consumer+".>", "$JS.ACK.*.*."+consumer+".>")
	}
	return subjects
}

// protect keeps subscribers from a consumer. A client's permissions are fixed when it logs in,
// so the first time that a name is seen, the other clients are made to reconnect.
func (a *authenticator) protect(consumer string, remediatorID uint64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !consumerName.MatchString(consumer) || slices.Contains(a.protected, consumer) {
		return
	}
	a.protected = append(a.protected, consumer)
	err := errors.Join(os.MkdirAll(a.dir, 0o700), os.WriteFile(filepath.Join(a.dir, consumer), nil, 0o600))
	if err != nil {
		a.log.Warn("cannot note a remediator's consumer; after a restart it is unprotected until the remediator connects", "consumer", consumer, "err", err)
	}
	if a.broker == nil {
		return
	}
	broker := a.broker.current()
	clients, err := broker.Connz(&server.ConnzOptions{Limit: math.MaxInt32})
	if err != nil {
		a.log.Warn("cannot list the broker's clients", "err", err)
		return
	}
	for _, client := range clients.Conns {
		isDaemon := client.Port == 0 // it connects within the process
		if client.Cid != remediatorID && !isDaemon {
			_ = broker.DisconnectClientByID(client.Cid) // it fails only if the client has gone
		}
	}
}

func (a *authenticator) isRemediator(login *server.ClientOpts) bool {
	token, err := a.apiToken()
	return err == nil && token != "" && same(login.Token, RemediatorToken(token))
}

func (a *authenticator) isSubscriber(login *server.ClientOpts) bool {
	return holds(a.settings.Token, login.Token) && holds(a.settings.Password, login.Password) &&
		(a.settings.Username == "" || login.Username == a.settings.Username)
}

func holds(secret config.Secret, given string) bool {
	want, err := secret.Read()
	return !secret.IsSet() || err == nil && want != "" && same(given, want)
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
