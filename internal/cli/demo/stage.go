package demo

import (
	"bytes"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/netdrift/netdrift/internal/atomicfile"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon"
	"github.com/netdrift/netdrift/internal/remediate"
	"github.com/netdrift/netdrift/internal/sim/apic"
	"github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/sim/ndo"
	"github.com/netdrift/netdrift/internal/web"
)

const (
	router           = "router8001"
	quietRouter      = "router8002"
	firstAS          = 65001
	daemonConfig     = "netdrift.yaml"
	remediatorConfig = "remediate.yaml"
)

//go:embed files
var files embed.FS

func embedded(name string) []byte {
	data, err := files.ReadFile("files/" + name)
	if err != nil {
		panic(err) // the names are constants
	}
	return data
}

// stage is all that runs during the demo. Its exported fields fill the configs' templates.
type stage struct {
	Listen, Username   string
	Routers            map[string]*iosxe.Device
	Fabric             *apic.Fabric
	Orchestrator       *ndo.Server
	DaemonURL, NATSURL string

	dir, password string
	daemon        *daemon.Daemon
	subscriber    *subscriber
	cleanups      []func()
}

func setStage(listen, version string) (_ *stage, err error) {
	s := &stage{Listen: listen, Username: "demo", password: rand.Text(), Routers: map[string]*iosxe.Device{}}
	s.dir, err = os.MkdirTemp("", "netdrift-demo-")
	if err != nil {
		return nil, err
	}
	s.onClose(func() { _ = os.RemoveAll(s.dir) })
	if err = s.startNetwork(); err == nil {
		err = s.startDaemon(version)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *stage) onClose(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

func (s *stage) close() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

// startNetwork starts each simulator in agreement with its state.
func (s *stage) startNetwork() (err error) {
	for _, name := range []string{router, quietRouter} {
		device, err := iosxe.Start(iosxe.Options{Config: embedded("router.json"), Username: s.Username, Password: s.password, TLS: true})
		if err != nil {
			return err
		}
		s.Routers[name] = device
		s.onClose(device.Stop)
	}
	s.Fabric, err = apic.Start(embedded("aci.json"), apic.Options{Username: s.Username, Password: s.password})
	if err != nil {
		return err
	}
	s.onClose(s.Fabric.Close)
	s.Orchestrator, err = ndo.Start(embedded("ndo.json"), ndo.Options{Username: s.Username, Password: s.password})
	if err != nil {
		return err
	}
	s.onClose(s.Orchestrator.Close)
	return errors.Join(
		s.saveRouterState(router, firstAS),
		s.saveRouterState(quietRouter, firstAS),
		s.save("sites/terraform.tfstate", embedded("ndo.tfstate")),
		s.save("tenants/terraform.tfstate", embedded("aci.tfstate")),
		s.save("password", []byte(s.password)),
	)
}

func (s *stage) startDaemon(version string) error {
	if err := s.saveConfig(daemonConfig); err != nil {
		return err
	}
	daemon, err := daemon.Start(daemon.Options{ConfigPath: filepath.Join(s.dir, daemonConfig), Version: version})
	if err != nil {
		return err
	}
	s.onClose(daemon.Close)
	s.daemon, s.DaemonURL, s.NATSURL = daemon, web.LocalURL(daemon.Addr()), daemon.NATSURL()
	s.subscriber, err = subscribe(s.NATSURL)
	if err != nil {
		return err
	}
	s.onClose(s.subscriber.close)
	return s.saveConfig(remediatorConfig)
}

func (s *stage) startRemediator(ctx context.Context) (stop func(), err error) {
	c, err := remediate.Load(filepath.Join(s.dir, remediatorConfig), config.Full)
	if err != nil {
		return nil, err
	}
	remediator, err := remediate.New(c, slog.New(slog.DiscardHandler), nil)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { _ = remediator.Run(ctx) }) // a failure shows as an outcome that never comes
	return func() { cancel(); running.Wait() }, nil
}

// saveRouterState writes the state in which a router matches one AS. Each later AS is the next serial.
func (s *stage) saveRouterState(name string, as int) error {
	state := strings.NewReplacer(
		router, name,
		strconv.Itoa(firstAS), strconv.Itoa(as),
		`"serial":1,`, `"serial":`+strconv.Itoa(1+as-firstAS)+`,`,
	).Replace(string(embedded("router.tfstate")))
	return s.save("wan/"+name+".tfstate", []byte(state))
}

func (s *stage) saveConfig(name string) error {
	var text bytes.Buffer
	if err := template.Must(template.ParseFS(files, "files/"+name)).Execute(&text, s); err != nil {
		return err
	}
	return s.save(name, text.Bytes())
}

// save writes by renaming, so that the daemon never sees half a file.
func (s *stage) save(name string, content []byte) error {
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, content)
}
