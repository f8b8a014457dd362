//go:build linux

package system

import (
	"net"
	"sync"
	"testing"
)

// cable relays TCP connections to one address, and can fail as a network does.
type cable struct {
	address string

	mu     sync.Mutex
	conns  map[net.Conn]bool
	silent bool
}

func newCable(t *testing.T, to string) *cable {
	c := &cable{address: newAddress(), conns: map[net.Conn]bool{}}
	listener := must(net.Listen("tcp", c.address))
	t.Cleanup(func() { listener.Close(); c.cut() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", to)
			if err != nil {
				near.Close()
				continue
			}
			go c.relay(near, far)
			go c.relay(far, near)
		}
	}()
	return c
}

func (c *cable) relay(from, to net.Conn) {
	c.mu.Lock()
	c.conns[from] = true
	c.mu.Unlock()
	for buffer := make([]byte, 16<<10); ; {
		n, err := from.Read(buffer)
		c.mu.Lock()
		silent := c.silent
		c.mu.Unlock()
		if err == nil && !silent {
			_, err = to.Write(buffer[:n])
		}
		if err != nil {
			break
		}
	}
	from.Close()
	to.Close()
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.conns, from)
}

// swallow drops all that is sent, without a word to either end, until the next cut.
func (c *cable) swallow() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.silent = true
}

// cut ends the connections of the moment. New ones work.
func (c *cable) cut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for conn := range c.conns {
		conn.Close()
	}
	c.silent = false
}
