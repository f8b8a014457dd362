package apic

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
)

// session is one login on one controller. It lasts through refreshes, each of which adds a token.
type session struct {
	controller    *controller
	expires       time.Time
	subscriptions map[string]*subscription
	events        chan []byte // nil until a websocket is open
	ended         context.Context
	end           context.CancelFunc
}

type subscription struct {
	query    query
	lifetime time.Duration
	lapses   time.Time
}

func newSession(c *controller) *session {
	s := &session{controller: c, subscriptions: map[string]*subscription{}}
	s.ended, s.end = context.WithCancel(context.Background())
	return s
}

func (s *session) subscribe(q query) (id string, refused *refusal) {
	if s == nil || s.events == nil {
		return "", &refusal{http.StatusMethodNotAllowed, "405", "Unable to subscribe, websocket not opened"}
	}
	seconds, _ := strconv.Atoi(q.options.Get("refresh-timeout"))
	id = strconv.Itoa(72057594037927937 + len(s.subscriptions))
	s.subscriptions[id] = &subscription{query: q, lifetime: time.Duration(cmp.Or(seconds, 60)) * time.Second}
	return id, s.refresh(id)
}

func (s *session) refresh(id string) *refusal {
	if s == nil || s.subscriptions[id] == nil {
		return badRequest("400", "Subscription refresh timeout")
	}
	s.subscriptions[id].lapses = time.Now().Add(s.subscriptions[id].lifetime)
	return nil
}

func (c *controller) serveSocket(w http.ResponseWriter, r *http.Request, token string) {
	events := make(chan []byte, 256)
	c.fabric.mu.Lock()
	s := c.session(token)
	if s != nil {
		s.events = events
	}
	c.fabric.mu.Unlock()
	if s == nil {
		http.Error(w, "<html>403 Forbidden</html>", http.StatusForbidden)
		return
	}
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer socket.CloseNow() //nolint:errcheck // nothing is left to lose
	for ctx := socket.CloseRead(s.ended); err == nil; {
		select {
		case event := <-events:
			err = socket.Write(ctx, websocket.MessageText, event)
		case <-ctx.Done():
			return
		}
	}
}

// selects reports whether a subscription is told of a change to an object.
func (q query) selects(o *object) bool {
	if q.class == "" {
		return strings.HasPrefix(o.dn+"/", q.dn+"/")
	}
	return o.class == q.class || q.options.Get("query-target") == "subtree" && o.parent != nil && q.selects(o.parent)
}

// notify sends an event to the subscribers of an object, or for uni to all.
func (f *Fabric) notify(o *object, status string) {
	told := map[*session]bool{}
	for s := range maps.Values(f.sessions) {
		var ids []string
		for id, sub := range s.subscriptions {
			if time.Now().Before(sub.lapses) && (o.dn == "uni" || sub.query.selects(o)) {
				ids = append(ids, id)
			}
		}
		if len(ids) == 0 || told[s] {
			continue
		}
		told[s] = true
		slices.Sort(ids)
		event, _ := json.Marshal(struct {
			IDs     []string     `json:"subscriptionId"`
			Objects []wireObject `json:"imdata"`
		}{ids, one(o.class, map[string]string{"dn": o.dn, "status": status}).Objects})
		select {
		case s.events <- event:
		default: // nothing is replayed for a slow reader
		}
	}
}
