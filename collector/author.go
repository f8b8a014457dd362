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
func (c *Collector) Trigger(author string) {
	c.NoteAuthor(author)
	c.Refresh()
}

// NoteAuthor says who is behind what the next reads find. Authors are listed together until a read
// has started after the last of them, since the read cannot tell their changes apart.
func (c *Collector) NoteAuthor(author string) {
	if author == "" {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.reading.Started.After(c.authorAt) || time.Since(c.authorAt) > authorLife {
		c.authors = nil
	}
	if !slices.Contains(c.authors, author) && len(c.authors) < maxAuthors {
		c.authors = append(c.authors, author)
	}
	c.reading.Author, c.authorAt = strings.Join(c.authors, ", "), time.Now()
}
