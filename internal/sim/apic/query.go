package apic

import (
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// query is a GET of a DN or of a class.
type query struct {
	dn, class string
	options   url.Values
}

func (f *Fabric) query(q query, s *session) (answer, *refusal) {
	configOnly := q.options.Get("rsp-prop-include") == "config-only"
	v := view{nested: q.options.Get("rsp-subtree") == "full", configOnly: configOnly, rns: !configOnly, hides: f.hides}
	if slices.Contains(f.denied, q.class) {
		return answer{}, &refusal{http.StatusForbidden, "403", "Access denied"}
	}
	selected, refused := q.filter(f.scope(q, v))
	if refused != nil {
		return answer{}, refused
	}
	result := answer{Total: len(selected)}
	size := 0
	for _, o := range q.page(selected) {
		size++
		if v.nested {
			size += len(slices.Collect(v.subtree(o))) - 1
		}
		if size > f.options.MaxObjects {
			return answer{}, badRequest("400", "Unable to process the query, result dataset is too big")
		}
		result.Objects = append(result.Objects, v.render(o, true))
	}
	if q.options.Get("subscription") == "yes" {
		result.Subscription, refused = s.subscribe(q)
	}
	return result, refused
}

func (f *Fabric) scope(q query, v view) []*object {
	if q.class == "aaaModLR" {
		return slices.Clone(f.audit)
	}
	if q.class != "" {
		return v.ofClass(f.root, q.class)
	}
	top := f.root.find(q.dn)
	for above := top; above != nil; above = above.parent {
		if !v.shows(above) {
			return nil
		}
	}
	switch target := q.options.Get("query-target"); {
	case top == nil:
		return nil
	case target == "children":
		return v.children(top)
	case target == "subtree":
		return slices.Collect(v.subtree(top))
	}
	return []*object{top}
}

var comparison = regexp.MustCompile(`^(eq|gt)\(\w+\.(\w+),"(.*)"\)$`)

func (q query) filter(objects []*object) ([]*object, *refusal) {
	if classes := q.options.Get("target-subtree-class"); classes != "" {
		objects = slices.DeleteFunc(objects, func(o *object) bool { return !slices.Contains(strings.Split(classes, ","), o.class) })
	}
	filter := q.options.Get("query-target-filter")
	if filter == "" {
		return objects, nil
	}
	parts := comparison.FindStringSubmatch(filter)
	if parts == nil {
		return nil, badRequest("301", "Incorrect filter format for %s", filter)
	}
	want := map[string]int{"eq": 0, "gt": 1}[parts[1]]
	return slices.DeleteFunc(objects, func(o *object) bool { return strings.Compare(o.properties[parts[2]], parts[3]) != want }), nil
}

// page cuts out the page asked for. Without order-by each page has its own order, so pages repeat and lose objects.
func (q query) page(objects []*object) []*object {
	number, _ := strconv.Atoi(q.options.Get("page"))
	size, _ := strconv.Atoi(q.options.Get("page-size"))
	switch order := q.options.Get("order-by"); {
	case strings.HasSuffix(order, ".created|desc"):
		slices.Reverse(objects)
	case order != "":
		slices.SortFunc(objects, byDN)
	case size > 0:
		rand.New(rand.NewPCG(uint64(number), 0)).Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
	}
	if size <= 0 {
		return objects
	}
	start := min(max(number, 0)*size, len(objects))
	return objects[start:min(start+size, len(objects))]
}
