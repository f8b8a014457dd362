package report

import (
	"fmt"
	"io"
	"time"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// logEvery is how often progress is told where each telling stays, as in a CI log.
const logEvery = 5 * time.Second

// Progress tells how far a check of several targets has come. On a terminal it rewrites one line.
type Progress struct {
	w        io.Writer
	terminal bool
	logged   time.Time
	states   map[string]int
}

// NewProgress returns a Progress that counts time from now.
func NewProgress(w io.Writer) *Progress {
	return &Progress{w: w, terminal: IsTerminal(w), logged: time.Now(), states: map[string]int{}}
}

// Add counts a target that is done.
func (p *Progress) Add(status *pb.Target, done, total int) {
	p.states[status.GetState()]++
	text := fmt.Sprintf("Checked %d of %d: %s", done, total, list(tally(p.states[pb.StateInSync], "", "in sync"),
		tally(p.states[pb.StateDrifted], "", "drifted"), tally(p.states[pb.StateUnknown], "", "unknown")))
	switch {
	case done == total:
	case p.terminal:
		fmt.Fprint(p.w, "\r\x1b[K", text)
	case time.Since(p.logged) >= logEvery:
		p.logged = time.Now()
		fmt.Fprintln(p.w, text)
	}
}

// Clear makes room for the report.
func (p *Progress) Clear() {
	if p.terminal {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}
