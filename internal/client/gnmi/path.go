package gnmi

import (
	"errors"
	"fmt"
	"strings"

	pb "github.com/openconfig/gnmi/proto/gnmi"
)

// Origin makes IOS-XE take module names in paths, and give them in values.
const Origin = "rfc7951"

func rootPath(root string) *pb.Path {
	return &pb.Path{Origin: Origin, Elem: []*pb.PathElem{{Name: root}}}
}

// ParsePath reads a path in gNMI string form, /a/b[key=value]/c, where a backslash escapes ] and itself in a value.
func ParsePath(text string) (*pb.Path, error) {
	path := &pb.Path{Origin: Origin}
	for rest := text; rest != ""; {
		fail := func(want string) error {
			return fmt.Errorf("path: want %s at byte %d", want, len(text)-len(rest))
		}
		if rest[0] != '/' {
			return nil, fail(`"/"`)
		}
		rest = rest[1:]
		end := strings.IndexAny(rest+"/", "/[")
		if end == 0 {
			return nil, fail("a name")
		}
		elem := &pb.PathElem{Name: rest[:end], Key: map[string]string{}}
		for rest = rest[end:]; strings.HasPrefix(rest, "["); {
			key, after, _ := strings.Cut(rest[1:], "=")
			value, after, closed := cutKeyValue(after)
			if _, twice := elem.Key[key]; twice || !closed || key == "" || strings.ContainsAny(key, "[]/") {
				return nil, fail("[key=value], each key once,")
			}
			elem.Key[key], rest = value, after
		}
		path.Elem = append(path.Elem, elem)
	}
	if len(path.Elem) == 0 {
		return nil, errors.New("path: empty")
	}
	return path, nil
}

func cutKeyValue(text string) (value, rest string, closed bool) {
	var unescaped []byte
	for i := 0; i < len(text); i++ {
		if text[i] == ']' {
			return string(unescaped), text[i+1:], true
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		unescaped = append(unescaped, text[i])
	}
	return "", "", false
}
