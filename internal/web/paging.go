package web

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/netdrift/netdrift/internal/web/filter"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	defaultPageSize = 100
	maxPageSize     = 1000
)

var pageParameters = []string{"page_size", "page_token"}

// query is the filters and the page that a request asks for.
type query struct {
	*filter.Filter
	after    key
	pageSize int
}

// parseQuery is parseFilters for a list whose page tokens are keys.
func parseQuery(r *http.Request, allowed ...[]string) (*query, error) {
	q, err := parseFilters(r, allowed...)
	if token := r.URL.Query().Get("page_token"); err == nil && token != "" {
		q.after, err = parseToken(token)
	}
	return q, err
}

func parseFilters(r *http.Request, allowed ...[]string) (*query, error) {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, badRequest("the query is malformed: %v", err)
	}
	q := &query{pageSize: defaultPageSize}
	q.Filter, err = filter.Parse(values, allowed...)
	if err != nil {
		return nil, badRequest("%v", err)
	}
	if size := values.Get("page_size"); size != "" {
		q.pageSize, err = strconv.Atoi(size)
		if err != nil || q.pageSize < 1 || q.pageSize > maxPageSize {
			return nil, badRequest("page_size must be from 1 to %d", maxPageSize)
		}
	}
	return q, nil
}

// key is an item's place in its list. A page token holds the last key served, not a count,
// so that items that come and go between two requests hide or repeat no others.
type key [3]string

func targetKey(t *pb.Target) key   { return key{t.GetName()} }
func findingKey(f *pb.Finding) key { return key{f.GetTarget(), f.GetPath(), f.GetId()} }

func (k key) compare(other key) int { return slices.Compare(k[:], other[:]) }

func (k key) token() string {
	text, _ := json.Marshal(k)
	return base64.RawURLEncoding.EncodeToString(text)
}

func parseToken(token string) (after key, err error) {
	text, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || json.Unmarshal(text, &after) != nil {
		return after, badRequest("page_token is not one that this API gave")
	}
	return after, nil
}

// cut sorts items, and returns the page that the query asks for and the token of the next.
func cut[T any](items []T, q *query, keyOf func(T) key) (page []T, next string) {
	slices.SortFunc(items, func(a, b T) int { return keyOf(a).compare(keyOf(b)) })
	start, found := slices.BinarySearchFunc(items, q.after, func(item T, k key) int { return keyOf(item).compare(k) })
	if found {
		start++
	}
	page = items[start:]
	if len(page) <= q.pageSize {
		return page, ""
	}
	return page[:q.pageSize], keyOf(page[q.pageSize-1]).token()
}
