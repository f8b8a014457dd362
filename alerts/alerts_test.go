package alerts_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// world is a store and a stream in memory, which can fail before or after they act.
type world struct {
	mu           sync.Mutex
	values       map[string][]byte
	revisions    map[string]uint64
	revision     uint64
	stream       []*pb.Event
	streamNumber int64
	brokerDown   bool
	maxPayload   int
	flaky        *rand.Rand
}

var errFault = errors.New("a fault")

func (w *world) fault() error {
	if w.flaky != nil && w.flaky.IntN(6) == 0 {
		return errFault
	}
	return nil
}

func (w *world) Get(_ context.Context, key string) ([]byte, uint64, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.values[key], w.revisions[key], nil
}

func (w *world) PutWithTail(ctx context.Context, key string, value []byte, tail [][]byte, revision uint64) (uint64, error) {
	return w.Put(ctx, key, slices.Concat(value, slices.Concat(tail...)), revision)
}

func (w *world) Put(_ context.Context, key string, value []byte, revision uint64) (uint64, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.fault() != nil || w.revisions[key] != revision {
		return 0, errFault
	}
	w.revision++
	w.values[key], w.revisions[key] = value, w.revision
	return w.revision, w.fault()
}

func (w *world) Delete(_ context.Context, key string, _ uint64) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.values, key)
	delete(w.revisions, key)
	return nil
}

func (w *world) Keys(_ context.Context, kind string) ([]string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Keys(w.values)), func(key string) bool { return !strings.HasPrefix(key, kind+".") }), nil
}

func (w *world) Watch(context.Context, []string, func(string, uint64)) error { return errFault }

func (w *world) Publish(_ context.Context, message *nats.Msg) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.brokerDown || w.fault() != nil {
		return errFault
	}
	if w.maxPayload > 0 && len(message.Data) > w.maxPayload {
		return alerts.ErrTooLarge
	}
	event := &pb.Event{}
	if err := protojson.Unmarshal(message.Data, event); err != nil {
		panic(err)
	}
	if !slices.ContainsFunc(w.stream, func(e *pb.Event) bool { return e.Id == message.Header.Get(nats.MsgIdHdr) }) {
		w.stream = append(w.stream, event)
	}
	return w.fault()
}

func (w *world) Latest(context.Context, string) ([]byte, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.brokerDown || w.fault() != nil {
		return nil, errFault
	}
	if len(w.stream) == 0 {
		return nil, nil
	}
	return protojson.Marshal(w.stream[len(w.stream)-1])
}

func (w *world) Stream() alerts.Stream {
	w.mu.Lock()
	defer w.mu.Unlock()
	return alerts.Stream{Created: time.Unix(w.streamNumber+1, 0)}
}

func (w *world) change(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

// fold plays the stream as a subscriber would, and fails over any event that is out of turn.
func (w *world) fold(t *testing.T) map[string]string {
	t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	open, seq := map[string]string{}, uint32(0)
	for _, event := range w.stream {
		if event.Seq <= seq {
			t.Fatalf("seq %d follows %d", event.Seq, seq)
		}
		if event.Type == pb.TypeTargetAdded {
			clear(open)
		}
		seq = event.Seq
		if event.Finding == nil {
			continue
		}
		id := event.Finding.Id
		if _, known := open[id]; known == (event.Type == pb.TypeOpened) {
			t.Fatalf("%s for %s, of which it is %t that it is open", event.Type, id, known)
		}
		open[id] = event.Finding.Actual
		if event.Type == pb.TypeResolved {
			delete(open, id)
		}
	}
	return open
}

func (w *world) story() (lines []string) {
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, event := range w.stream {
		if f := event.Finding; f != nil {
			lines = append(lines, fmt.Sprint(strings.TrimPrefix(event.Type, "netdrift.drift."), " ", f.Status, " flapping=", f.Flapping))
		}
	}
	return lines
}

func newWorld() *world { return &world{values: map[string][]byte{}, revisions: map[string]uint64{}} }

// instance starts a Manager that holds r1.
func (w *world) instance(t *testing.T, policy alerts.Policy) (*alerts.Manager, *alerts.Record) {
	t.Helper()
	manager := alerts.NewManager(w, w, slog.New(slog.DiscardHandler))
	manager.SetPolicy(policy)
	record, err := manager.Open(t.Context(), alerts.TargetKey("r1.lab"))
	if err != nil || manager.Silences().Load(t.Context()) != nil {
		t.Fatal(err)
	}
	record.Update(time.Now(), func(tx *alerts.Tx) {
		tx.Resume()
		tx.SetStatus(&pb.Target{Name: "r1.lab", Platform: "iosxe", State: pb.StateInSync, Labels: map[string]string{"site": "lab"}})
	})
	go manager.Run(t.Context())
	t.Cleanup(func() { record.Close(t.Context()) })
	return manager, record
}

func raise(record *alerts.Record, id, actual string) {
	record.Update(time.Now(), func(tx *alerts.Tx) {
		tx.Upsert(&pb.Finding{Id: id, Target: "r1.lab", Kind: "changed", Cause: pb.CauseDevice, Path: "/" + id, Actual: actual}, "/"+id, "")
	})
}

func fix(record *alerts.Record, id string) {
	record.Update(time.Now(), func(tx *alerts.Tx) { tx.Clear(id) })
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func TestNoEventIsLostOrRepeatedThroughFaultsAndCrashes(t *testing.T) {
	for seed := range uint64(5) {
		testenv.Bubble(t, func(t *testing.T) {
			w, r, device := newWorld(), rand.New(rand.NewPCG(seed, 1)), map[string]string{}
			w.flaky = rand.New(rand.NewPCG(seed, 2))
			_, record := w.instance(t, alerts.Policy{})
			for range 300 {
				id := fmt.Sprint("f", r.IntN(8))
				switch r.IntN(12) {
				case 0:
					crashed, crash := context.WithCancel(t.Context())
					crash()
					record.Close(crashed)
					_, record = w.instance(t, alerts.Policy{})
					for i := range 8 {
						if id := fmt.Sprint("f", i); device[id] == "" {
							fix(record, id)
						} else {
							raise(record, id, device[id])
						}
					}
				case 1, 2, 3, 4:
					delete(device, id)
					fix(record, id)
				default:
					device[id] = fmt.Sprint(r.IntN(3))
					raise(record, id, device[id])
				}
				time.Sleep(time.Duration(r.IntN(400)) * time.Millisecond)
			}
			time.Sleep(5 * time.Minute)
			equal(t, w.fold(t), device)
		})
	}
}

func TestClosingStoresWhatChangedWhileTheBrokerWasAway(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w := newWorld()
		_, record := w.instance(t, alerts.Policy{})
		synctest.Wait()
		w.change(func() { w.brokerDown = true })
		raise(record, "early", "1")
		synctest.Wait()
		raise(record, "late", "2")
		hurried, cancel := context.WithCancel(t.Context())
		cancel()
		record.Close(hurried)

		w.change(func() { w.brokerDown = false })
		w.instance(t, alerts.Policy{})
		synctest.Wait()
		equal(t, w.fold(t), map[string]string{"early": "1", "late": "2"})
	})
}

func TestUnsentEventsAreBounded(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w, device := newWorld(), map[string]string{}
		manager, record := w.instance(t, alerts.Policy{})
		raise(record, "old", "1")
		raise(record, "back", "1")
		synctest.Wait()
		w.change(func() { w.brokerDown = true })
		for i := range 6000 {
			raise(record, fmt.Sprint(i), "x")
			if i > 0 {
				fix(record, fmt.Sprint(i-1))
			}
			if i%200 == 0 {
				time.Sleep(time.Second)
			}
			if i == 300 {
				fix(record, "old")
				fix(record, "back")
				raise(record, "back", "2")
			}
		}
		device["5999"], device["back"] = "x", "2"
		if stored, _, _ := w.Get(t.Context(), string(alerts.TargetKey("r1.lab"))); len(stored) > 400_000 {
			t.Errorf("the record has grown to %d bytes", len(stored))
		}
		w.change(func() { w.brokerDown = false })
		time.Sleep(time.Minute)
		equal(t, w.fold(t), device)
		if len(w.stream) > 2000 {
			t.Errorf("%d events waited", len(w.stream))
		}
		equal(t, len(manager.Findings()), 2)
	})
}

func TestAnInstanceThatWasTakenOverPublishesNothing(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w := newWorld()
		_, paused := w.instance(t, alerts.Policy{})
		raise(paused, "a", "1")
		synctest.Wait()
		_, successor := w.instance(t, alerts.Policy{})
		synctest.Wait()

		fix(paused, "a")
		raise(paused, "b", "1")
		<-paused.Lost()
		raise(successor, "a", "1")
		equal(t, w.story(), []string{"opened open flapping=false"})
	})
}

func TestAnInstanceThatSleptThroughARemovalPublishesNothing(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w := newWorld()
		_, paused := w.instance(t, alerts.Policy{})
		synctest.Wait()
		_, successor := w.instance(t, alerts.Policy{})
		_, err := successor.Retire(t.Context())
		equal(t, err, nil)

		raise(paused, "a", "1")
		<-paused.Lost()
		equal(t, w.story(), nil)
	})
}

func TestAnOldWriteIsNoLicenceToPublish(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w := newWorld()
		w.brokerDown = true
		_, stuck := w.instance(t, alerts.Policy{})
		raise(stuck, "a", "1")
		time.Sleep(time.Second)
		w.instance(t, alerts.Policy{})
		<-stuck.Lost() // without an edit, and long before the stream forgets the ids of its events
	})
}

func TestARecordThatWentBackIsAnnouncedAnew(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w := newWorld()
		_, record := w.instance(t, alerts.Policy{})
		raise(record, "kept", "1")
		synctest.Wait()
		backup := maps.Clone(w.values)
		raise(record, "forgotten", "1")
		record.Close(t.Context())

		w.change(func() { w.values, w.brokerDown = backup, true })
		_, record = w.instance(t, alerts.Policy{})
		raise(record, "new", "1")
		time.Sleep(time.Second)
		w.change(func() { w.brokerDown = false })
		time.Sleep(time.Second)
		equal(t, w.fold(t), map[string]string{"kept": "1", "new": "1"})
	})
}

func TestAResolutionThatIsLostWithTheStreamIsMadeGood(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w := newWorld()
		_, record := w.instance(t, alerts.Policy{})
		raise(record, "a", "1")
		synctest.Wait()
		heard := slices.Clone(w.stream)
		fix(record, "a")
		synctest.Wait()

		// A subscriber goes on with the new stream from what it had heard of the old.
		w.change(func() { w.stream, w.streamNumber = heard, 1 })
		time.Sleep(2 * time.Second)
		equal(t, w.fold(t), map[string]string{})
	})
}

func TestAFlappingFindingIsDamped(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w := newWorld()
		_, record := w.instance(t, alerts.Policy{FlapChanges: 4, FlapWindow: 10 * time.Minute, FlapHold: 2 * time.Minute})
		for range 50 {
			raise(record, "a", "1")
			time.Sleep(30 * time.Second)
			fix(record, "a")
			time.Sleep(30 * time.Second)
		}
		damped := []string{"opened open flapping=false", "resolved open flapping=false", "opened open flapping=false", "updated open flapping=true"}
		equal(t, w.story(), damped)
		time.Sleep(2 * time.Minute)
		equal(t, w.story(), append(damped, "resolved open flapping=false"))
	})
}

func TestASilenceStartsAndEndsOnTime(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w := newWorld()
		manager, record := w.instance(t, alerts.Policy{})
		raise(record, "a", "1")
		_, err := manager.Silences().Add(t.Context(), &pb.Silence{
			Selector: &pb.Selector{Target: "r1.*"},
			StartsAt: timestamppb.New(time.Now().Add(time.Minute)), EndsAt: timestamppb.New(time.Now().Add(3 * time.Minute)),
		})
		equal(t, err, nil)
		want := []string{"opened open flapping=false", "updated silenced flapping=false", "updated open flapping=false"}
		for i := range want {
			equal(t, w.story(), want[:i+1])
			time.Sleep(2 * time.Minute)
		}
		equal(t, len(manager.Silences().List()), 0)
	})
}

func TestASilenceTakesEveryGlobOfATarget(t *testing.T) {
	for _, pattern := range []string{"r1.lab", "r*", "r?.lab", "r[0-3].lab"} {
		testenv.Bubble(t, func(t *testing.T) {
			w := newWorld()
			manager, record := w.instance(t, alerts.Policy{})
			raise(record, "a", "1")
			_, err := manager.Silences().Add(t.Context(), &pb.Silence{
				Selector: &pb.Selector{Target: pattern}, StartsAt: timestamppb.Now(), EndsAt: timestamppb.New(time.Now().Add(time.Minute)),
			})
			equal(t, err, nil)
			equal(t, pattern+" "+manager.Findings()[0].Status, pattern+" silenced")
		})
	}
}

func TestMetricsKeepAClassThatHasHadFindings(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		manager, record := newWorld().instance(t, alerts.Policy{})
		raise(record, "early", "1")
		record.Update(time.Now(), func(tx *alerts.Tx) { tx.Absorb("early", "") })
		want := `
# HELP netdrift_findings Differences between a target and its intent.
# TYPE netdrift_findings gauge
netdrift_findings{cause="device",kind="changed",platform="iosxe",severity="warning",status="absorbed",target="r1.lab"} 1
netdrift_findings{cause="device",kind="changed",platform="iosxe",severity="warning",status="open",target="r1.lab"} 0
# HELP netdrift_target_info The target's platform and labels, for routing.
# TYPE netdrift_target_info gauge
netdrift_target_info{platform="iosxe",site="lab",target="r1.lab"} 1
`
		equal(t, testutil.CollectAndCompare(manager, strings.NewReader(want), "netdrift_findings", "netdrift_target_info"), nil)
		equal(t, manager.Findings()[0].Id, "early")
	})
}

func TestARecordOfANewerReleaseIsLeftAlone(t *testing.T) {
	w := newWorld()
	w.values["target.r1"], w.revisions["target.r1"] = []byte{0x08, 2}, 1 // version: 2
	_, err := alerts.NewManager(w, w, slog.New(slog.DiscardHandler)).Open(t.Context(), alerts.TargetKey("r1"))
	if err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("got %v", err)
	}
}

func TestMessage(t *testing.T) {
	message := alerts.Message(&pb.Event{
		Id: "E-1", Type: pb.TypeOpened, Target: "r1.lab >*", Platform: "iosxe", Seq: 1, Time: timestamppb.New(time.Unix(0, 0)),
		Finding: &pb.Finding{Path: "/a[name=\"é b\r\n]", ChangedBy: "x"},
	})
	equal(t, message.Subject, "netdrift.drift.opened.iosxe.r1=2Elab=20=3E=2A")
	equal(t, message.Header, nats.Header{
		"Nats-Msg-Id": {"E-1"}, "ce-id": {"E-1"}, "ce-specversion": {"1.0"}, "ce-type": {pb.TypeOpened},
		"ce-source": {"/netdrift/targets/r1=2Elab=20=3E=2A"}, "ce-subject": {"/a[name=%22%C3%A9%20b%0D%0A]"},
		"ce-time": {"1970-01-01T00:00:00Z"}, "ce-datacontenttype": {"application/json"},
	})
	if body := string(message.Data); !strings.Contains(body, `"seq":1,`) || !strings.Contains(body, `"changed_by":"x"`) {
		t.Errorf("the body is %s", body)
	}
}

func TestAKeyThatIsNotUTF8IsStored(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		const node = "/route-map[name=K\xf6ln]"
		w := newWorld()
		_, record := w.instance(t, alerts.Policy{})
		record.Update(time.Now(), func(tx *alerts.Tx) { tx.Upsert(&pb.Finding{Id: "f"}, node, "") })
		equal(t, w.story(), []string{"opened open flapping=false"})
		_, next := w.instance(t, alerts.Policy{})
		next.Update(time.Now(), func(tx *alerts.Tx) { equal(t, tx.Entries()[0].Node, node) })
	})
}

func TestAnEventThatIsTooLargeBlocksNothing(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w := newWorld()
		w.maxPayload = 600
		manager, record := w.instance(t, alerts.Policy{})
		long := strings.Repeat("x", w.maxPayload)
		record.Update(time.Now(), func(tx *alerts.Tx) {
			tx.Upsert(&pb.Finding{Id: "long fix", Actual: "1", Fix: &pb.Fix{Refusal: long}}, "/a", "")
			tx.Upsert(&pb.Finding{Id: "long value", Actual: long}, "/b", "")
			tx.Upsert(&pb.Finding{Id: long}, "/c", "")
			tx.Upsert(&pb.Finding{Id: "short", Actual: "2"}, "/d", "")
		})
		synctest.Wait()
		equal(t, w.fold(t), map[string]string{"long fix": "1", "long value": "", "short": "2"})
		want := `
# HELP netdrift_events_shortened_total Events that the broker refused for their size, and took in a shorter form.
# TYPE netdrift_events_shortened_total counter
netdrift_events_shortened_total 2
`
		equal(t, testutil.CollectAndCompare(manager, strings.NewReader(want), "netdrift_events_shortened_total"), nil)
	})
}

func TestWhatTheStreamHasLostIsAnnouncedAgain(t *testing.T) {
	for name, restarts := range map[string]bool{"it is deleted while the daemon runs": false, "it is emptied while the daemon is down": true} {
		t.Run(name, func(t *testing.T) {
			testenv.Bubble(t, func(t *testing.T) {
				w := newWorld()
				_, record := w.instance(t, alerts.Policy{})
				raise(record, "a", "1")
				synctest.Wait()
				w.change(func() { w.stream = nil })
				if restarts {
					record.Close(t.Context())
					w.instance(t, alerts.Policy{})
				} else {
					w.change(func() { w.streamNumber++ })
				}
				time.Sleep(time.Minute)
				equal(t, w.fold(t), map[string]string{"a": "1"})
				equal(t, len(w.stream), 2)
			})
		})
	}
}

func TestNoIDIsUsedTwiceAfterAllHasGoneBackInTime(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w := newWorld()
		_, record := w.instance(t, alerts.Policy{})
		record.Close(t.Context())
		values, stream := maps.Clone(w.values), slices.Clone(w.stream)
		var ids []string
		for _, finding := range []string{"a", "b"} {
			w.change(func() { w.values, w.stream = maps.Clone(values), slices.Clone(stream) })
			_, record = w.instance(t, alerts.Policy{})
			raise(record, finding, "1")
			record.Close(t.Context())
			ids = append(ids, w.stream[len(w.stream)-1].Id)
		}
		if ids[0] == ids[1] {
			t.Errorf("two events have the id %s", ids[0])
		}
	})
}

func TestATargetThatComesBackWithinAWeekResumes(t *testing.T) {
	for away, want := range map[time.Duration]map[string]string{6 * 24 * time.Hour: {"a": "1"}, 8 * 24 * time.Hour: {}} {
		testenv.Bubble(t, func(t *testing.T) {
			w := newWorld()
			manager := alerts.NewManager(w, w, slog.New(slog.DiscardHandler))
			open := func() *alerts.Record {
				record, err := manager.Open(t.Context(), alerts.TargetKey("r1.lab"))
				equal(t, err, nil)
				return record
			}
			record := open()
			record.Update(time.Now(), func(tx *alerts.Tx) {
				tx.SetStatus(&pb.Target{Name: "r1.lab"})
				tx.Save("baseline", []byte("kept"))
			})
			raise(record, "a", "1")
			_, err := record.Retire(t.Context())
			equal(t, err, nil)
			record.Close(t.Context())
			equal(t, w.fold(t), map[string]string{})

			time.Sleep(away)
			_, record = w.instance(t, alerts.Policy{})
			synctest.Wait()
			equal(t, w.fold(t), want)
			record.Update(time.Now(), func(tx *alerts.Tx) { equal(t, len(tx.Checkpoint()), len(want)) })
		})
	}
}

func TestAFlappingFindingThatSettlesOpenIsAnnouncedWithItsLatestValue(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		w := newWorld()
		_, record := w.instance(t, alerts.Policy{FlapChanges: 2, FlapWindow: time.Minute, FlapHold: time.Minute})
		for _, value := range []string{"1", "2", "3"} {
			raise(record, "a", value)
		}
		time.Sleep(2 * time.Minute)
		equal(t, w.story(), []string{"opened open flapping=false", "updated open flapping=true", "updated open flapping=false"})
		equal(t, w.fold(t), map[string]string{"a": "3"})
	})
}
