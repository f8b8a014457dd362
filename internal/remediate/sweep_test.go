package remediate

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestASweepRepairsWhatNoEventBrings(t *testing.T) {
	t.Parallel()
	r := newRig(t, 2, iosxe.Options{})
	r.sweeps = true
	early := r.drift("r1")
	r.start(writeAll + "sweep: 20ms")
	r.expect("fixed")
	r.drift("r2")
	r.expect("fixed")

	// An event that comes after the sweep has had its outcome.
	r.publish(early)
	r.publish(r.drift("r2", func(f *pb.Finding) { f.Flapping = true }))
	r.expect("skipped/flapping")
	r.expectWrites(2)
}

func TestAChangedConfigIsReloaded(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1, iosxe.Options{})
	r.sweeps = true
	r.start("dry_run: false\npolicy: {allow: [{kind: stale}]}")
	r.publish(r.drift("r1"))
	r.expect("skipped/policy")

	path, hangUps, watched := filepath.Join(r.dir, "remediate.yaml"), make(chan os.Signal), make(chan struct{})
	go func() {
		defer close(watched)
		r.last.Watch(t.Context(), func() (*Config, error) { return Load(path, config.Full) }, hangUps)
	}()
	t.Cleanup(func() { <-watched })
	r.save("remediate.yaml", []byte("policy: ["))
	hangUps <- os.Interrupt
	hangUps <- os.Interrupt // so the first has been handled
	if !r.last.Ready() {
		t.Fatal("a bad config stopped the remediator")
	}
	r.save("remediate.yaml", []byte(r.base+writeAll))
	r.expect("fixed")
}

func TestAPausedRemediatorIsNotReady(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1, iosxe.Options{})
	stop := r.start(writeAll)
	_, stream, err := r.broker.Remediation(t.Context())
	r.must(err)
	_, err = stream.PauseConsumer(t.Context(), pb.Stream, "remediator", time.Now().Add(time.Hour))
	r.must(err)
	testenv.Eventually(t, "the remediator is not ready", func() bool { return !r.last.Ready() })

	stop()
	r.start(writeAll)
	r.publish(r.drift("r1"))
	r.expect("fixed")
}

// The values are as the first release wrote them.
func TestTheFirstReleasesRecordsHold(t *testing.T) {
	t.Parallel()
	r := newRig(t, 3, iosxe.Options{})
	bucket, _, err := r.broker.Remediation(t.Context())
	r.must(err)
	stamp := func(at time.Time) []byte {
		text, _ := json.Marshal(at)
		return text
	}
	put := func(key, format string, args ...any) {
		_, err := bucket.Put(t.Context(), "remediator."+key, fmt.Appendf(nil, format, args...))
		r.must(err)
	}
	remember := func(event *pb.Event, rest string) {
		put("target."+event.GetTarget(), `{"version":1,"cases":{%q:{"first_seen":%s,"touched":%[2]s,"seq":%d,%s}}}`,
			event.GetFinding().GetId(), stamp(event.GetFinding().GetFirstSeen().AsTime()), event.GetSeq(), rest)
	}
	failed, unchecked, limited := r.drift("r1"), r.drift("r2"), r.drift("r3")
	remember(failed, `"message":99,"attempts":3,"outcome":{"name":"failed","reason":"refused","message":"attempt 3 of 3"}`)
	remember(unchecked, `"message":1,"attempts":1,"unchecked":true`) // Its event is the stream's first, and comes again.
	r.must(r.devices["r2"].Merge(hostname, `"wanted"`))
	put("hour", `{"version":1,"attempts":[{"target":"r3","time":%s}]}`, stamp(time.Now()))

	r.start(writeAll + "limits: {per_target: 1}")
	r.publish(unchecked)
	r.expect("fixed")
	r.publish(failed)
	r.expect("skipped/replayed")
	r.publish(limited)
	r.expect("deferred/target_limit")
	r.expectWrites(0)
}
