package apic

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	apicclient "github.com/netdrift/netdrift/internal/client/apic"
	"github.com/netdrift/netdrift/model"
)

const (
	readAttempts = 3
	// uniPart names the part that holds uni alone.
	uniPart = ""
)

// part is what a root held when it was last read.
type part struct {
	tree    model.Node // absent for a list that has never been read
	hash    uint64     // of its answers
	refused bool       // it is a list that could not be read, so tree is from an earlier read
}

// readRecord tells the decoder how a tree was read.
type readRecord struct {
	Roots   []string `json:"roots"`
	Refused []string `json:"refused"`
	Roles   []string `json:"roles"`
	Signer  []string `json:"signer"`
}

// Read implements collector.Source.
func (s *source) Read(ctx context.Context, roots []string) (model.Node, error) {
	return s.ReadRoots(ctx, roots, roots)
}

// ReadRoots implements collector.RootReader. It starts over when its answers do not fit together.
func (s *source) ReadRoots(ctx context.Context, roots, stale []string) (model.Node, error) {
	if !slices.Equal(roots, s.roots) {
		stale = roots
	}
	maps.DeleteFunc(s.tooBig, func(_ apicclient.Query, refused time.Time) bool { return time.Since(refused) > tooBigFor })
	for attempt := 1; ; attempt++ {
		c := &cycle{source: s, roots: parseRoots(roots), fresh: map[string]part{}}
		err := c.read(ctx, stale)
		if errors.Is(err, errMoved) && attempt < readAttempts {
			continue
		}
		if err != nil {
			s.roots = nil
			return model.Node{}, err
		}
		for _, text := range append([]string{uniPart}, roots...) {
			if _, isFresh := c.fresh[text]; !isFresh {
				c.fresh[text] = s.parts[text]
			}
		}
		s.roots, s.parts = roots, c.fresh
		return s.assemble()
	}
}

func (c *cycle) read(ctx context.Context, stale []string) error {
	needsUni := len(stale) >= len(c.roots)
	for _, text := range stale {
		r, ok := c.roots[text]
		switch {
		case !ok:
		case r.isList():
			if err := c.readList(ctx, text, r); err != nil {
				return fmt.Errorf("list the class %s: %w", r.query.Class, err)
			}
		default:
			objects, err := c.subtree(ctx, r.query)
			if err != nil {
				return fmt.Errorf("read %s: %w", r.query.DN, err)
			}
			if err := c.keep(text, objects); err != nil {
				return err
			}
			needsUni = needsUni || len(objects) == 0
		}
	}
	if !needsUni {
		return nil
	}
	// A controller that is starting, or has lost its cluster, can answer everything with nothing. Every account sees uni.
	uni, err := c.get(ctx, apicclient.Query{DN: "uni", ConfigOnly: true})
	if err != nil {
		return fmt.Errorf("read uni: %w", err)
	}
	if len(uni.Objects) == 0 {
		return fmt.Errorf("%s does not show uni, which every APIC has, so what it leaves out may still exist", c.controller)
	}
	return c.keep(uniPart, uni.Objects)
}

// readList reads the objects of a class, but for those that a subtree holds. Every fabric has a tenant, a user and a role,
// so an empty list is hidden from the account. Such a list keeps what it last held, and nothing in it counts as deleted.
func (c *cycle) readList(ctx context.Context, text string, r root) error {
	answer, err := c.get(ctx, r.query)
	if err != nil && !apicclient.IsRefusal(err) && !errors.Is(err, errTooBig) {
		return err
	}
	var objects []apicclient.Object
	listed := false
	for _, object := range answer.Objects {
		class, dn, err := identify(object)
		if err != nil || class != r.query.Class || !strings.HasPrefix(dn, r.prefix) {
			continue
		}
		listed = true
		if len(c.roots.subtreesWith(dn)) == 0 {
			objects = append(objects, object)
		}
	}
	if listed {
		return c.keep(text, objects)
	}
	last := c.parts[text]
	if !slices.Equal(slices.Sorted(maps.Keys(c.roots)), c.source.roots) {
		last = part{} // it may hold an object that is now a root, and has since been deleted
	}
	last.refused = true
	c.fresh[text] = last
	return nil
}

// keep decodes the objects of a root, unless they are the same as last time.
func (c *cycle) keep(text string, objects []apicclient.Object) error {
	size := 0
	var hash maphash.Hash
	hash.SetSeed(c.seed)
	for _, object := range objects {
		_, _ = hash.Write(object) // never fails
		size += len(object) + 1
	}
	if last := c.parts[text]; last.tree.Exists() && last.hash == hash.Sum64() {
		c.fresh[text] = part{tree: last.tree, hash: last.hash}
		return nil
	}

	answer := append(make([]byte, 0, size+16), `{"imdata":[`...)
	for i, object := range objects {
		if i > 0 {
			answer = append(answer, ',')
		}
		answer = append(answer, object...)
	}
	tree, err := c.decoder.Decode(append(answer, "]}"...))
	if err != nil {
		return fmt.Errorf("decode the APIC's answer: %w", err)
	}
	c.fresh[text] = part{tree: tree, hash: hash.Sum64()}
	return nil
}

// assemble merges the parts into one tree, which shares their memory.
func (s *source) assemble() (model.Node, error) {
	record := readRecord{Roles: s.client.Roles()}
	if credentials, err := s.credentials(); err == nil && len(credentials.Key) > 0 {
		record.Signer = []string{credentials.Username}
	}
	tree := s.parts[uniPart].tree
	for _, text := range s.roots {
		p := s.parts[text]
		if p.tree.Exists() {
			tree = tree.Merge(p.tree)
			record.Roots = append(record.Roots, text)
		}
		if p.refused {
			record.Refused = append(record.Refused, text)
		}
	}
	answer, err := json.Marshal(struct {
		Objects []struct{} `json:"imdata"`
		Record  readRecord `json:"netdrift"`
	}{Record: record})
	if err != nil {
		return model.Node{}, err
	}
	recorded, err := s.decoder.Decode(answer)
	if err != nil {
		return model.Node{}, err
	}
	return tree.Merge(recorded), nil
}
