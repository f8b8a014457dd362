package platform

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// A Codifier is a Platform that can turn what a device has back into Terraform resources.
// It proposes drafts, the likeliest first. The caller declares each, and takes the first that ends the finding.
type Codifier interface {
	// Amend proposes changes to a resource. It yields none if the resource has no attribute for the finding's node.
	Amend(resource model.Resource, finding model.Finding, live model.Node) iter.Seq[Draft]
	// Create proposes new resources for the node at path. A draft need not cover all that lies below the node.
	// declared holds the target's resources, which show the provider's release and the device's name.
	Create(path model.Path, live model.Node, declared []model.Resource) iter.Seq[Draft]
	// WritesBlocks reports whether HCL gives a list of objects as nested blocks, and not as an attribute.
	WritesBlocks(resourceType, attribute string) bool
}

// Draft is a resource as it would be written. A secret in its attributes is unknown.
type Draft struct {
	Type       string
	Attributes *jsondoc.Value
	Changed    []string // of an amended resource, the attributes to write anew
	ImportID   *string  // of a new resource; nil if it is not known
	Release    string   // of a new resource
}

// AttributesOf returns a copy of a resource's attributes.
func AttributesOf(resource model.Resource) *jsondoc.Value {
	attributes, err := jsondoc.Parse(resource.Attributes)
	if err != nil {
		return &jsondoc.Value{Kind: jsondoc.Object}
	}
	return attributes
}

// Entries returns where the objects of a nested attribute lie, for [jsondoc.Value.At]. The attribute is named as in findings,
// with dots and no indexes. For "", the one entry is the resource itself.
func Entries(attributes *jsondoc.Value, attribute string) [][]string {
	places := [][]string{nil}
	for name := range strings.FieldsFuncSeq(attribute, func(r rune) bool { return r == '.' }) {
		var next [][]string
		for _, place := range places {
			place = append(slices.Clip(place), name)
			value := attributes.At(place...)
			if value.Is(jsondoc.Object) {
				next = append(next, place)
			}
			for i := 0; value.Is(jsondoc.Array) && i < len(value.Items); i++ {
				next = append(next, append(slices.Clip(place), strconv.Itoa(i)))
			}
		}
		places = next
	}
	return places
}

var plainNumber = regexp.MustCompile(`^(0|-?[1-9]\d{0,17})$`)

// Literal returns a device's value as people write it in HCL. Terraform converts it to the attribute's type.
func Literal(text string) jsondoc.Value {
	switch {
	case text == "true" || text == "false":
		return jsondoc.Value{Kind: jsondoc.Bool, Text: text}
	case plainNumber.MatchString(text):
		return jsondoc.Value{Kind: jsondoc.Number, Text: text}
	}
	return Text(text)
}

// Text returns text as a JSON string.
func Text(text string) jsondoc.Value { return jsondoc.Value{Kind: jsondoc.String, Text: text} }

// Appended returns a list with one more element. Any other value counts as an empty list.
func Appended(list *jsondoc.Value, element jsondoc.Value) jsondoc.Value {
	longer := jsondoc.Value{Kind: jsondoc.Array}
	if list.Is(jsondoc.Array) {
		longer.Items = slices.Clone(list.Items)
	}
	longer.Items = append(longer.Items, element)
	return longer
}

// SpellingOf returns the attribute's value that a table of spellings turns into a device's value.
func SpellingOf(spellings map[string]string, value string) string {
	for _, written := range slices.Sorted(maps.Keys(spellings)) {
		if spellings[written] == value {
			return written
		}
	}
	return value
}
