package page

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// location is the page that is shown, with its parameters. It makes the links to other views of that page.
type location struct {
	Page       string
	Parameters url.Values
}

// Here returns the link to this page as it is.
func (l location) Here() string { return l.link(l.Parameters) }

func (l location) link(parameters url.Values) string {
	path := l.Page
	if path == "fleet" {
		path = "./"
	}
	parameters = maps.Clone(parameters)
	maps.DeleteFunc(parameters, func(_ string, values []string) bool { return strings.Join(values, "") == "" })
	return strings.TrimSuffix(path+"?"+parameters.Encode(), "?")
}

// With returns the link to this page with one parameter changed, or with "" removed.
func (l location) With(name, value string) string {
	parameters := maps.Clone(l.Parameters)
	parameters.Del("page")
	parameters.Del("page_token")
	parameters.Set(name, value)
	return l.link(parameters)
}

// labelLink is a target's label, as a link to the targets that have it.
type labelLink struct{ Name, Value, Link string }

// Labels returns links that add a label to the fleet's filters, and keep the others.
func (l location) Labels(labels map[string]string) []labelLink {
	if l.Page != "fleet" {
		l = location{Page: "fleet", Parameters: url.Values{}}
	}
	var links []labelLink
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		parameters := maps.Clone(l.Parameters)
		parameters.Del("page")
		others := slices.DeleteFunc(slices.Clone(parameters["label"]), func(label string) bool { return strings.HasPrefix(label, name+"=") })
		parameters["label"] = append(others, name+"="+labels[name])
		links = append(links, labelLink{name, labels[name], l.link(parameters)})
	}
	return links
}

// Besides returns the filters of the URL that a form with these fields cannot show.
func (l location) Besides(fields ...string) url.Values {
	rest := maps.Clone(l.Parameters)
	for _, name := range append(fields, "page", "page_token", "name") {
		rest.Del(name)
	}
	return rest
}

// Filtered reports whether the URL narrows the list.
func (l location) Filtered() bool {
	for _, values := range l.Besides() {
		if strings.Join(values, "") != "" {
			return true
		}
	}
	return false
}

// choice is one drop-down filter.
type choice struct {
	Name, Chosen string
	Options      []string
}

// Choice returns the drop-down for a parameter. A glob that came by URL becomes one more option.
func (l location) Choice(name string, options []string) choice {
	chosen := l.Parameters.Get(name)
	if chosen != "" && !slices.Contains(options, chosen) {
		options = append(slices.Clone(options), chosen)
	}
	return choice{name, chosen, options}
}

// paging places a page in its list. Previous and Next are page numbers, or empty.
type paging struct {
	First, Last, Total int
	Previous, Next     string
}

// turnTo returns the page that the view asks for, or the last one once the list has shrunk.
func turnTo[T any](v *view, items []T, size int) []T {
	pages := max(1, (len(items)+size-1)/size)
	number, _ := strconv.Atoi(v.Parameters.Get("page")) // Anything else is the first page.
	number = min(max(number, 1), pages)
	start, end := (number-1)*size, min(number*size, len(items))
	v.Paging = paging{First: start + 1, Last: end, Total: len(items)}
	if number > 1 {
		v.Paging.Previous = strconv.Itoa(number - 1)
	}
	if number < pages {
		v.Paging.Next = strconv.Itoa(number + 1)
	}
	return items[start:end]
}
