package model_test

import (
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/test/toy"
	"github.com/netdrift/netdrift/model"
)

func TestPathForms(t *testing.T) {
	s := toy.New(t)
	list := s.Child("list")
	path := model.Path{list.Step(`A/[b]\c=`), list.Child("set").Step("X")}
	equal(t, path.String(), `/list[name=A/[b\]\\c=]/set`)
	equal(t, path.Exact(), `/list[name=A/[b\]\\c=]/set[.=X]`)
	equal(t, path.Identity(), `/list[name=a/[b\]\\c=]/set[.=x]`)
	equal(t, s.Path(path.Exact()).Exact(), path.Exact())
}

func TestBadPaths(t *testing.T) {
	for text, want := range map[string]string{
		"/box//leaf":                "element 2 of the path has no name",
		"/list[name=a":              "lacks its closing bracket",
		"/list[a]":                  "write a key as [name=value]",
		"/list[name=a]x":            "text follows its keys",
		"/list/leaf":                "write an entry of list as list[name=…]",
		"/pair[name=a]":             "pair[name=…][seq=…]",
		"/box[name=a]":              "takes no keys",
		"/box/nope":                 `unknown name "nope" below box`,
		strings.Repeat("/box", 200): "more than 128 elements",
	} {
		if _, err := toy.New(t).ParsePath(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParsePath(f *testing.F) {
	f.Add(`/list[name=a\]]/pair[seq=1][name=\\]/set[.=1]`)
	f.Add("box/leaf/")
	f.Add("list[name=]/pair")
	f.Add("pair[seq=][name=\x00A]")
	f.Fuzz(func(t *testing.T, text string) {
		s := toy.New(t)
		path, err := s.ParsePath(text)
		if err != nil {
			return
		}
		again, err := s.ParseExact(path.Exact())
		if err != nil || again.Identity() != path.Identity() {
			t.Fatalf("%q was written as %q, which reads as %q: %v", text, path.Exact(), again.Exact(), err)
		}
	})
}
