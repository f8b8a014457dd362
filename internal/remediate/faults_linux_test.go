package remediate

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var (
	faultSeed  = flag.Uint64("faults.seed", 1, "the seed of the fault run")
	faultSteps = flag.Int("faults.steps", 40, "the number of steps in the fault run")
)

const (
	prefixes = "/native/ip/prefix-lists"
	// The limits are not what is tested here.
	unlimited = writeAll + "sweep: 200ms\nlimits: {per_target: 2000, per_hour: 2000, drifted_findings: 2000, attempts: 100}"
)

// faultRun is a router with one prefix list, of which a local state and a remote one each declare some lines.
// Every step uses a line that no other step does, so each line has one right end.
type faultRun struct {
	*loop
	device *iosxe.Device
	random *rand.Rand

	local, deletable []int
	byHand           map[int]string // the kind of finding that each edit by hand makes
	nextLine, serial int
	remediators      [2]*Remediator
	stops            [2]func()

	remoteMu          sync.Mutex
	remote            []int
	slow, unavailable bool
}

func prefixState(lineage string, serial int, lines []int) []byte {
	var entries []string
	for _, line := range lines {
		entries = append(entries, fmt.Sprintf(`{"name": "P", "seq": %d, "action": "permit", "ip": "10.0.0.0/8"}`, line))
	}
	return fmt.Appendf(nil, `{"version": 4, "serial": %d, "lineage": %q, "resources": [{"mode": "managed", "type": "iosxe_prefix_list", "name": "p",
		"provider": "provider[\"terraform.example/ciscodevnet/iosxe\"]", "instances": [{"attributes": {"prefixes": [%s]}}]}]}`,
		serial, lineage, strings.Join(entries, ","))
}

func (f *faultRun) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	f.remoteMu.Lock()
	state, slow, unavailable := prefixState("remote", len(f.remote), f.remote), f.slow, f.unavailable
	f.remoteMu.Unlock()
	if slow {
		time.Sleep(80 * time.Millisecond) // the answer is then out of date, too
	}
	if unavailable {
		http.Error(w, "forbidden", http.StatusForbidden)
		return
	}
	_, _ = w.Write(state)
}

func (f *faultRun) changeRemote(change func()) {
	f.remoteMu.Lock()
	defer f.remoteMu.Unlock()
	change()
}

func (f *faultRun) saveLocal() {
	f.serial++
	f.save("terraform.tfstate", prefixState("local", f.serial, f.local))
}

func (f *faultRun) newLine() int {
	f.nextLine++
	return f.nextLine
}

func (f *faultRun) addLine(line int) {
	f.must(f.device.Merge(prefixes, fmt.Sprintf(`{"prefixes": [{"name": "P", "no": %d, "action": "permit", "ip": "10.0.0.0/8"}]}`, line)))
}

// pause lets the daemon and the remediators get to some point in their work.
func (f *faultRun) pause() { time.Sleep(time.Duration(f.random.IntN(30_000)) * time.Microsecond) }

func (f *faultRun) startRemediator(i int) {
	f.stops[i] = f.start(unlimited)
	f.remediators[i] = f.last
}

// kill ends a remediator so that it records nothing more, and then lets its lease run out.
func (f *faultRun) kill(i int) {
	f.remediators[i].current.Load().connection.Close()
	f.stops[i]()
	survivor := f.remediators[1-i]
	survivor.busy.Lock()
	f.skew.Add(int64(5 * time.Minute))
	survivor.busy.Unlock()
	f.startRemediator(i)
}

func (f *faultRun) step() {
	switch f.random.IntN(8) {
	case 0, 1:
		line := f.newLine()
		f.byHand[line] = "stale"
		f.addLine(line)
	case 2:
		if len(f.deletable) > 0 {
			line := f.deletable[0]
			f.deletable, f.byHand[line] = f.deletable[1:], "missing"
			f.must(f.device.Delete(fmt.Sprintf("%s/prefixes[name=P][no=%d]", prefixes, line)))
		}
	case 3: // an apply under the lock, which leaves the state unreadable for a moment
		unlock, line := f.lockState(), f.newLine()
		f.addLine(line)
		f.pause()
		if f.serial%4 == 1 {
			// Some applies last long enough for a remediator to verify the line that they have added.
			f.changeRemote(func() { f.unavailable = false })
			reads := f.device.Reads()
			testenv.Eventually(f.t, "the daemon reads the router", func() bool { return f.device.Reads() > reads+6 })
		}
		f.save("terraform.tfstate", []byte(`{"version": 4, "ser`))
		f.pause()
		f.local = append(f.local, line)
		f.saveLocal()
		f.must(os.Remove(filepath.Join(f.dir, ".terraform.tfstate.lock.info")))
		unlock()
	case 4: // an apply of the remote state, which the daemon may not be able to see
		line := f.newLine()
		f.changeRemote(func() { f.remote = append(f.remote, line) })
		f.addLine(line)
	case 5:
		f.changeRemote(func() { f.slow, f.unavailable = f.random.IntN(2) == 0, f.random.IntN(4) == 0 })
	default:
		// Most moments are idle ones, so it waits a little for one that is not.
		victim := f.random.IntN(2)
		for tries := 0; tries < 50 && f.remediators[victim].busy.TryLock(); tries++ {
			f.remediators[victim].busy.Unlock()
			time.Sleep(time.Millisecond)
		}
		f.kill(victim)
	}
	f.pause()
}

var lineInPath = regexp.MustCompile(`\[no=(\d+)\]`)

func TestFaultsMakeNoWrongWriteAndNoneTwice(t *testing.T) {
	device, reach := startRouter(t, iosxe.Options{}, "1")
	f := &faultRun{
		loop: &loop{rig: &rig{t: t, dir: t.TempDir(), sweeps: true}}, device: device,
		random: rand.New(rand.NewPCG(*faultSeed, 0)), byHand: map[int]string{},
	}
	for range *faultSteps/8 + 1 {
		local, remote := f.newLine(), f.newLine()
		f.local, f.remote, f.deletable = append(f.local, local), append(f.remote, remote), append(f.deletable, local, remote)
		f.addLine(local)
		f.addLine(remote)
	}
	f.saveLocal()
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	// Without a time to settle, findings open in the middle of an apply, and only the remediators' own checks hold them back.
	f.startDaemon(reach, fmt.Sprintf("settle: 1ms\nabsorbed: resolve\nintents: [{name: local, source: terraform.tfstate, target: r1}, {name: remote, source: %q, target: r1}]", server.URL))
	f.startRemediator(0)
	f.startRemediator(1)
	for range *faultSteps {
		f.step()
	}
	f.changeRemote(func() { f.slow, f.unavailable = false, false })

	var written []*pb.Repair
	defer func() {
		if t.Failed() {
			t.Logf("the router has %s\nwith %v\nafter the edits %v\nand the repairs %v", device.Config(), f.daemon.Findings(), f.byHand, written)
		}
	}()
	testenv.Eventually(t, "the router is repaired, and every repair has ended", func() bool {
		lines := strings.Count(string(device.Config()), `"no":`)
		if len(f.findings()) > 0 || lines != len(f.local)+len(f.remote) {
			return false
		}
		all, err := f.daemon.Repairs(t.Context())
		written = all
		return err == nil && !slices.ContainsFunc(all, func(repair *pb.Repair) bool { return repair.GetState() == pb.RepairWriting })
	})

	repaired, writes := map[int]int{}, 0
	for _, repair := range written {
		for _, finding := range repair.GetFindings() {
			line, _ := strconv.Atoi(lineInPath.FindStringSubmatch(finding.GetPath())[1])
			if f.byHand[line] != finding.GetKind() {
				t.Errorf("the repair %s took line %d for %s, which no edit by hand made it", repair.GetId(), line, finding.GetKind())
			}
			if repair.GetState() == pb.RepairFixed {
				repaired[line]++
			}
		}
		if repair.GetState() == pb.RepairFixed {
			writes++
		}
	}
	for line := range f.byHand {
		if repaired[line] != 1 {
			t.Errorf("line %d was repaired %d times", line, repaired[line])
		}
	}
	if device.Writes() != writes {
		t.Errorf("the router saw %d writes for %d repairs", device.Writes(), writes)
	}
	t.Logf("%d edits by hand were repaired in %d writes, through %d kills", len(f.byHand), writes, f.skew.Load()/int64(5*time.Minute))
}
