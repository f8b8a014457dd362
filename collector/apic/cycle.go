package apic

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	apicclient "github.com/netdrift/netdrift/internal/client/apic"
)

// tooBigFor is how long a query that was too big is split without asking, since the refusal is costly for the APIC.
const tooBigFor = time.Hour

// pageSizes are tried in turn. The objects of a page come with all below them, so even ten can be too many.
var pageSizes = []int{1000, 100, 10}

var (
	errMoved  = errors.New("the answers do not fit together")
	errTooBig = errors.New("the APIC says that the result dataset is too big")
)

// cycle is one attempt to read some roots from one controller.
type cycle struct {
	*source
	roots      rootSet
	controller string
	fresh      map[string]part // what it has read, by root
}

func (c *cycle) get(ctx context.Context, query apicclient.Query) (apicclient.Answer, error) {
	if _, known := c.tooBig[query]; known {
		return apicclient.Answer{}, errTooBig
	}
	answer, err := c.client.Get(ctx, query)
	switch {
	case apicclient.IsTooBig(err):
		c.tooBig[query] = time.Now()
		return answer, errTooBig
	case err != nil:
		return answer, err
	case c.controller != "" && c.controller != answer.Controller:
		return answer, fmt.Errorf("%w: %s took over from %s", errMoved, answer.Controller, c.controller)
	}
	c.controller = answer.Controller
	return answer, nil
}

// subtree returns the object that top names and all below it: in one answer, or else class by class.
func (c *cycle) subtree(ctx context.Context, top apicclient.Query) ([]apicclient.Object, error) {
	whole := top
	whole.Nested = true
	answer, err := c.get(ctx, whole)
	if !errors.Is(err, errTooBig) {
		return answer.Objects, err
	}

	answer, err = c.get(ctx, top)
	if err != nil || len(answer.Objects) == 0 {
		return nil, err
	}
	objects := answer.Objects
	children := top
	children.Scope = apicclient.Children
	byClass, err := c.list(ctx, children)
	if err != nil {
		return nil, err
	}
	for _, children.Class = range slices.Sorted(maps.Keys(byClass)) {
		below, err := c.class(ctx, children, byClass[children.Class])
		if err != nil {
			return nil, err
		}
		objects = append(objects, below...)
	}
	return objects, nil
}

// list returns the DNs that a flat query selects, by class.
func (c *cycle) list(ctx context.Context, query apicclient.Query) (map[string][]string, error) {
	answer, err := c.get(ctx, query)
	if err != nil {
		return nil, err
	}
	byClass := map[string][]string{}
	for _, object := range answer.Objects {
		class, dn, err := identify(object)
		if err != nil {
			return nil, err
		}
		byClass[class] = append(byClass[class], dn)
	}
	return byClass, nil
}

// class returns the subtrees of the children of one class, which lie at dns: by the page, or else one by one.
func (c *cycle) class(ctx context.Context, query apicclient.Query, dns []string) ([]apicclient.Object, error) {
	query.Nested, query.OrderBy = true, query.Class+".dn"
	for i, size := range pageSizes {
		query.PageSize = size
		if i > 0 && size >= len(dns) {
			continue // the first page would be as big as before
		}
		if objects, err := c.pages(ctx, query, len(dns)); !errors.Is(err, errTooBig) {
			return objects, err
		}
	}
	var objects []apicclient.Object
	for _, dn := range dns {
		subtree, err := c.subtree(ctx, apicclient.Query{DN: dn, ConfigOnly: query.ConfigOnly})
		if err != nil {
			return nil, err
		}
		objects = append(objects, subtree...)
	}
	return objects, nil
}

// pages reads all pages of a query. A change between two can shift an object out of both, so they must add up.
func (c *cycle) pages(ctx context.Context, query apicclient.Query, total int) ([]apicclient.Object, error) {
	var objects []apicclient.Object
	seen := map[string]bool{}
	for query.Page = 0; query.Page*query.PageSize < total; query.Page++ {
		page, err := c.get(ctx, query)
		if err != nil {
			return nil, err
		}
		if page.Total != total {
			return nil, fmt.Errorf("%w: the count of %s went from %d to %d", errMoved, query.Class, total, page.Total)
		}
		for _, object := range page.Objects {
			_, dn, err := identify(object)
			if err != nil {
				return nil, err
			}
			seen[dn] = true
		}
		objects = append(objects, page.Objects...)
	}
	if len(seen) != total {
		return nil, fmt.Errorf("%w: the pages of %s hold %d of %d objects", errMoved, query.Class, len(seen), total)
	}
	return objects, nil
}

func identify(object apicclient.Object) (class, dn string, err error) {
	class, properties, err := object.Head()
	if err == nil && properties["dn"] == "" {
		err = errors.New("the answer holds an object without a dn")
	}
	return class, properties["dn"], err
}
