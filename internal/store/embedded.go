package store

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/netdrift/netdrift/internal/atomicfile"
)

// embedded is a NATS server in this process. It can be restarted, since JetStream stays off once a disk has been full.
type embedded struct {
	options *server.Options
	log     *slog.Logger
	hadRoom bool // at the last restart

	mu     sync.Mutex
	server *server.Server
}

func startEmbedded(dir string, options *server.Options, log *slog.Logger) (*embedded, error) {
	options.JetStream, options.StoreDir, options.NoSigs = true, dir, true
	options.JetStreamMaxStore = 1 << 50 // streams have their own limits; by default a small disk would refuse them
	options.JetStreamMaxMemory = 64 << 20
	e := &embedded{options: options, log: log}
	return e, e.start()
}

func (e *embedded) start() error {
	if err := os.MkdirAll(e.options.StoreDir, 0o700); err != nil {
		return err
	}
	s, err := server.NewServer(e.options.Clone())
	if err != nil {
		return err
	}
	if !e.options.DontListen {
		if err := s.GlobalAccount().AddMapping(createUnnamed, mappedCreateUnnamed); err != nil {
			return err
		}
	}
	logger := &serverLog{log: e.log}
	s.SetLogger(logger, false, false)
	s.Start()
	for deadline := time.Now().Add(time.Minute); !s.ReadyForConnections(50 * time.Millisecond); {
		if fatal := logger.fatal.Load(); fatal != nil || time.Now().After(deadline) {
			s.Shutdown()
			s.WaitForShutdown()
			if fatal == nil {
				return errors.New("the embedded NATS server did not start")
			}
			return errors.New(*fatal)
		}
	}
	if address, ok := s.Addr().(*net.TCPAddr); ok {
		e.options.Port = address.Port // a restart keeps a port that was chosen for us
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.server = s
	return nil
}

func (e *embedded) current() *server.Server {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.server
}

// InProcessConn lets the daemon's own client follow restarts.
func (e *embedded) InProcessConn() (net.Conn, error) { return e.current().InProcessConn() }

func (e *embedded) stop() {
	s := e.current()
	s.Shutdown()
	s.WaitForShutdown()
}

// restart starts the server again. With afresh it first sets the files aside, unless the disk
// is what fails, or was at the last restart: then the files have not had their chance.
func (e *embedded) restart(afresh bool) error {
	e.stop()
	dir, hadRoom := e.options.StoreDir, e.hadRoom
	e.hadRoom = hasRoom(dir)
	if afresh && hadRoom && e.hadRoom {
		aside := dir + ".damaged"
		if err := errors.Join(os.RemoveAll(aside), os.Rename(dir, aside)); err != nil {
			return err
		}
		e.log.Error("the stored data is damaged, so it was set aside; every device will be read and compared again", "kept_in", aside)
	}
	return e.start()
}

func hasRoom(dir string) bool {
	probe := filepath.Join(dir, "probe")
	return errors.Join(atomicfile.Write(probe, make([]byte, 1<<20)), os.Remove(probe)) == nil
}

// serverLog passes on what the server says about its health.
type serverLog struct {
	log   *slog.Logger
	fatal atomic.Pointer[string]
}

func (l *serverLog) Noticef(string, ...any) {}
func (l *serverLog) Debugf(string, ...any)  {}
func (l *serverLog) Tracef(string, ...any)  {}

func (l *serverLog) Warnf(format string, args ...any) {
	l.log.Warn("the embedded NATS server warns", "text", fmt.Sprintf(format, args...))
}

func (l *serverLog) Errorf(format string, args ...any) {
	l.log.Error("the embedded NATS server reports an error", "text", fmt.Sprintf(format, args...))
}

func (l *serverLog) Fatalf(format string, args ...any) {
	l.fatal.CompareAndSwap(nil, new(fmt.Sprintf(format, args...)))
}
