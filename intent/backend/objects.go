package backend

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// objectSet is the documents of a store that names them by keys: one key, or all that match a glob.
type objectSet struct {
	prefix  string // of each document's name, such as gs://BUCKET/
	pattern string

	// listKeys returns the keys of the states that start with a prefix.
	listKeys func(ctx context.Context, prefix string) ([]string, error)
}

// maxListPages ends a listing that never does.
const maxListPages = 1000

var errEndlessListing = errors.New("the listing has too many pages; start the glob with more of the name")

func (o objectSet) check() error {
	if !doublestar.ValidatePattern(o.pattern) {
		return errors.New("a bracket or brace of the glob is not closed")
	}
	return nil
}

func (o objectSet) list(ctx context.Context) ([]string, error) {
	if !isPattern(o.pattern) {
		return []string{o.prefix + o.pattern}, nil
	}
	keys, err := o.listKeys(ctx, literalPrefix(o.pattern))
	var names []string
	for _, key := range keys {
		if doublestar.MatchUnvalidated(o.pattern, key) {
			names = append(names, o.prefix+key)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func (o objectSet) matches(name string) bool {
	return strings.HasPrefix(name, o.prefix) && doublestar.MatchUnvalidated(o.pattern, o.key(name))
}

func (o objectSet) key(name string) string { return strings.TrimPrefix(name, o.prefix) }
