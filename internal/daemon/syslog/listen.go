package syslog

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"
)

const (
	// maxMessage bounds a message. The rest of a longer one is dropped.
	maxMessage = 8 << 10
	// maxConnections bounds the TCP connections from one sender.
	maxConnections = 8
	// flushAfter is how long a message on TCP may wait for the line break that IOS does not always send.
	flushAfter = 500 * time.Millisecond
	// socketBuffer holds the burst of a whole fleet that is changed at once, as far as the kernel allows.
	socketBuffer = 4 << 20
)

// Listener is one port, open for both UDP and TCP.
type Listener struct {
	udp *net.UDPConn
	tcp *net.TCPListener

	mu          sync.Mutex
	connections map[netip.Addr]int
}

// Listen opens the port.
func Listen(address string) (*Listener, error) {
	local, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("syslog.listen: %w", err)
	}
	l := &Listener{connections: map[netip.Addr]int{}}
	l.tcp, err = net.ListenTCP("tcp", local)
	if err != nil {
		return nil, fmt.Errorf("syslog.listen: %w", err)
	}
	l.udp, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(l.Addr()))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("syslog.listen: %w", err), l.tcp.Close())
	}
	_ = l.udp.SetReadBuffer(socketBuffer) // The default serves too.
	return l, nil
}

// Addr returns the address that is listened on.
func (l *Listener) Addr() netip.AddrPort { return l.tcp.Addr().(*net.TCPAddr).AddrPort() }

// Serve passes messages to a Receiver until ctx ends, and then closes the port.
func (l *Listener) Serve(ctx context.Context, r *Receiver) {
	var serving sync.WaitGroup
	defer serving.Wait()
	serving.Go(func() { r.resolveNames(ctx) })
	serving.Go(func() { l.serveUDP(r) })
	context.AfterFunc(ctx, func() {
		_ = l.udp.Close()
		_ = l.tcp.Close()
	})
	for {
		conn, err := l.tcp.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(100 * time.Millisecond) // The process may be out of file descriptors.
			continue
		}
		serving.Go(func() { l.serveTCP(ctx, conn, r) })
	}
}

func (l *Listener) serveUDP(r *Receiver) {
	buffer := make([]byte, maxMessage)
	for {
		n, from, err := l.udp.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil {
			r.receive(plain(from.Addr()), string(buffer[:n]))
		}
	}
}

func (l *Listener) serveTCP(ctx context.Context, conn *net.TCPConn, r *Receiver) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	sender := plain(conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr())
	if !r.senders.Load().knows(sender) {
		r.dropUnknown(sender)
		return
	}
	defer l.count(sender, -1)
	if l.count(sender, +1) > maxConnections {
		return
	}
	// A Scanner gives up its last message only at an error, so a pause is made one, and another Scanner follows.
	for {
		messages := bufio.NewScanner(&pausingReader{conn: conn})
		messages.Split(splitMessages)
		for messages.Scan() {
			if message := messages.Text(); strings.HasPrefix(message, "<") {
				r.receive(sender, message)
			}
		}
		if !errors.Is(messages.Err(), os.ErrDeadlineExceeded) {
			return
		}
	}
}

// count changes the number of a sender's connections, and returns it.
func (l *Listener) count(sender netip.Addr, change int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.connections[sender] += change
	return l.connections[sender]
}

// pausingReader waits for its first bytes without limit, and then fails at the first pause of flushAfter.
type pausingReader struct {
	conn    net.Conn
	started bool
}

func (p *pausingReader) Read(buffer []byte) (int, error) {
	var deadline time.Time
	if p.started {
		deadline = time.Now().Add(flushAfter)
	}
	p.started = true
	if err := p.conn.SetReadDeadline(deadline); err != nil {
		return 0, err
	}
	return p.conn.Read(buffer)
}

// messageEnd matches what ends a message on TCP: a trailer, or the priority of the next one.
// The lengths of octet counting are left at the end of the message before, where they do no harm.
var messageEnd = regexp.MustCompile(`[\n\x00]|<\d{1,3}>`)

// splitMessages is a bufio.SplitFunc. Its tokens are messages, which start with their priority, and what lies between them.
func splitMessages(data []byte, atEOF bool) (advance int, message []byte, err error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	advance = min(len(data), maxMessage)
	if end := messageEnd.FindIndex(data[1:advance]); end != nil {
		advance = end[0] + 1
	} else if !atEOF && advance < maxMessage {
		return 0, nil, nil
	}
	return advance, data[:advance], nil
}
