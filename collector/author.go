package collector

import (
	"slices"
	"strings"
	"time"
)

const (
	// authorLife is how long a trigger's author is taken to be behind what changes.
	authorLife = 30 * time.Second
	// maxAuthors bounds the names that one Reading lists.
	maxAuthors = 4
)

// Trigger asks for a read because something is said to have changed. The author may be empty.
// Authors are listed together until a read has started after the last of them.
func (c *Collector) Trigger(author string) {
	if author != "" {
		c.mu.Lock()
		if c.reading.Started.After(c.authorAt) || time.Since(c.authorAt) > authorLife {
			c.authors = nil
		}
		if !slices.Contains(c.authors, author) && len(c.authors) < maxAuthors {
			c.authors = append(c.authors, author)
		}
		c.reading.Author, c.authorAt = strings.Join(c.authors, ", "), time.Now()
		c.mu.Unlock()
	}
	c.Refresh()
}
