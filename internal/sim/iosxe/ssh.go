package iosxe

import (
	"context"
	"errors"
	"net"
	"sync"

	"golang.org/x/crypto/ssh"

	"github.com/netdrift/netdrift/model"
)

// netconfServer lasts from a start of the device to its stop, as do sessions, locks and the candidate.
type netconfServer struct {
	device *Device
	stop   context.CancelFunc

	mu       sync.Mutex
	sessions int
	locks    map[string]*session // by datastore
	pending  []edit              // what the candidate holds beyond running
	// rollback is what running held before a commit that confirming has not confirmed yet.
	rollback   model.Node
	confirming *session
}

func (d *Device) serveNETCONF(listener net.Listener) {
	ctx, stop := context.WithCancel(context.Background())
	server := &netconfServer{device: d, stop: stop, locks: map[string]*session{}}
	d.netconf = server
	d.serving.Go(func() {
		<-ctx.Done()
		_ = listener.Close()
	})
	d.serving.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			d.serving.Go(func() { server.serveSSH(ctx, conn) })
		}
	})
}

func (s *netconfServer) serveSSH(ctx context.Context, conn net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	config := &ssh.ServerConfig{PasswordCallback: func(login ssh.ConnMetadata, password []byte) (*ssh.Permissions, error) {
		if !s.device.accepts(login.User(), string(password)) {
			return nil, errors.New("bad login")
		}
		return &ssh.Permissions{}, nil
	}}
	config.KeyExchanges = s.device.options.KeyExchanges
	config.AddHostKey(ownIdentity().hostKey)
	secured, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	s.device.serving.Go(func() { ssh.DiscardRequests(requests) })
	for offer := range channels {
		channel, requests, err := offer.Accept()
		if err != nil {
			return
		}
		s.device.serving.Go(func() {
			for request := range requests {
				var subsystem struct{ Name string }
				granted := request.Type == "subsystem" && ssh.Unmarshal(request.Payload, &subsystem) == nil && subsystem.Name == "netconf"
				if request.Reply(granted, nil) == nil && granted {
					s.device.serving.Go(func() { s.serveSession(ctx, channel, secured.User()) })
				}
			}
		})
	}
}
