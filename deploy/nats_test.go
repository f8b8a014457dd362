package deploy

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// startNATS runs the shipped server config. Each user's password is its name and the placeholder.
func startNATS(t *testing.T) (url string) {
	t.Helper()
	for _, user := range []string{"netdrift", "remediator", "subscriber"} {
		t.Setenv("NATS_"+strings.ToUpper(user)+"_PASSWORD", user+placeholder)
	}
	options, err := server.ProcessConfigFile("nats/nats-server.conf")
	check(t, err)
	options.Host, options.Port, options.StoreDir, options.NoSigs = "127.0.0.1", server.RANDOM_PORT, t.TempDir(), true
	options.JetStreamMaxStore = 1 << 40 // whatever room this disk has
	s, err := server.NewServer(options)
	check(t, err)
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	return s.ClientURL()
}

func connect(t *testing.T, url, user string) *nats.Conn {
	t.Helper()
	connection, err := nats.Connect(url, nats.UserInfo(user, user+placeholder), nats.Timeout(time.Minute),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	check(t, err)
	t.Cleanup(connection.Close)
	return connection
}

func TestNATSKeepsEachUserToItsRole(t *testing.T) {
	url := startNATS(t)
	neither := []string{
		"netdrift.drift.opened.iosxe.r1", "netdrift.target.up.iosxe.r1", "netdrift_cluster.prod.a",
		"$JS.API.STREAM.DELETE.NETDRIFT", "$JS.API.STREAM.PURGE.NETDRIFT", "$JS.API.STREAM.UPDATE.NETDRIFT",
		"$KV.NETDRIFT_STATE_prod.key", "$JS.API.DIRECT.GET.KV_NETDRIFT_STATE_prod.key", "$JS.API.CONSUMER.CREATE.KV_NETDRIFT_STATE_prod.c",
	}
	for user, own := range map[string][]string{
		"remediator": {"$JS.API.CONSUMER.MSG.NEXT.NETDRIFT.another"},
		"subscriber": {
			"netdrift.remediation.fixed.iosxe.r1", "$KV.NETDRIFT_REMEDIATION.key",
			"$JS.API.CONSUMER.DELETE.NETDRIFT.remediator", "$JS.API.CONSUMER.MSG.NEXT.NETDRIFT.remediator",
			"$JS.API.CONSUMER.PAUSE.NETDRIFT.remediator", "$JS.ACK.NETDRIFT.remediator.1.1.1.1.0",
		},
	} {
		for _, subject := range append(own, neither...) {
			connection := connect(t, url, user)
			check(t, errors.Join(connection.Publish(subject, nil), connection.FlushTimeout(time.Minute)))
			if !errors.Is(connection.LastError(), nats.ErrPermissionViolation) {
				t.Errorf("%s may publish to %s", user, subject)
			}
		}
	}
}

// The compose file's two configs run with only their addresses changed, and the dry run turned off.
func TestTheRolesSufficeToRepairARouter(t *testing.T) {
	binary, url, dir, listen := netdrift(t), startNATS(t), t.TempDir(), freeAddress(t)
	fixtures := filepath.Join(testenv.Root(), "internal/cli/demo/files")
	router, err := iosxe.Start(iosxe.Options{Config: []byte(read(t, fixtures+"/router.json"))})
	check(t, err)
	defer router.Stop()
	wanted := string(router.Config())

	for _, name := range []string{"NETDRIFT_TOKEN", "DEVICE_PASSWORD", "WRITE_PASSWORD"} {
		t.Setenv(name, placeholder)
	}
	write(t, dir+"/terraform.tfstate", strings.ReplaceAll(read(t, fixtures+"/router.tfstate"), "router8001", "r1"))
	local := strings.NewReplacer(
		"nats://nats:4222", url, "netdrift:9475", listen, ":9475", listen, "/var/lib/netdrift", dir+"/data", "/srv/terraform", dir,
		`"r1.example.net:9339"`, `"`+router.GNMIAddress()+`", plaintext: true`, "dry_run: true", "dry_run: false",
	)
	for verb, file := range map[string]string{"run": "netdrift.yaml", "remediate": "remediate.yaml"} {
		text := local.Replace(read(t, "compose/config/"+file))
		if strings.Contains(text, "example") || !strings.Contains(text, url) || !strings.Contains(text, listen) {
			t.Fatalf("an address was not replaced:\n%s", text)
		}
		serve(t, command(t, binary, verb, "--config", write(t, filepath.Join(dir, file), text)))
	}
	testenv.Eventually(t, "the router has been read", func() bool {
		metrics, _ := get("http://" + listen + "/metrics")
		return strings.Contains(metrics, `netdrift_target_up{target="r1"} 1`) && strings.Contains(metrics, "netdrift_nats_up 1")
	})
	check(t, router.Merge("/native/route-map[name=GITHUB]/route-map-without-order-seq[seq_no=10]/match/source-protocol", `{"bgp": [65099]}`))

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	stream, err := jetstream.New(connect(t, url, "subscriber"))
	check(t, err)
	outcomes, err := stream.OrderedConsumer(ctx, pb.Stream, jetstream.OrderedConsumerConfig{FilterSubjects: []string{"netdrift.remediation.>"}})
	check(t, err)
	outcome, err := outcomes.Next(jetstream.FetchContext(ctx))
	check(t, err)
	if outcome.Subject() != "netdrift.remediation.fixed.iosxe.r1" || string(router.Config()) != wanted {
		t.Errorf("%s: %s\nThe router has %s", outcome.Subject(), outcome.Data(), router.Config())
	}
}
