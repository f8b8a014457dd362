package ndo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

const (
	maxLiveFile   = 128 << 20
	maxValueBytes = 8 << 20

	// A value takes about 20 bytes of a real document. Allowing one for each 12 keeps memory in proportion to any input.
	bytesPerValue = 12
	spareValues   = 1 << 17
)

var errNotNDO = errors.New(`this is not a live file of NDO, which is a schema, or one JSON object whose keys are API paths such as "api/v1/schemas/ID"`)

// Decode reads one JSON object whose keys are API paths and whose values are NDO's answers.
// It also takes a bare schema or template.
func (p *Platform) Decode(data []byte) (model.Node, error) {
	file, err := parseWithinLimits(data)
	if err != nil {
		return model.Node{}, err
	}
	if !file.Is(jsondoc.Object) || len(file.Items) == 0 {
		return model.Node{}, errNotNDO
	}
	texts, told := map[string][]byte{}, facts{}
	if !strings.HasPrefix(file.Items[0].Name, "api/") {
		file, err = asLiveFile(file)
		if err != nil {
			return model.Node{}, err
		}
		told.note("true", "bare")
	}
	inFile := map[string]bool{}
	for document := range file.All() {
		if !strings.HasPrefix(document.Name, "api/") {
			return model.Node{}, errNotNDO
		}
		if inFile[document.Name] {
			return model.Node{}, fmt.Errorf("%.200q is there twice", document.Name)
		}
		inFile[document.Name] = true
	}

	var d decoder
	d.Start(p.schema.Step())
	buffer := make([]byte, 0, len(data)) // growing it instead would take several times the memory
	for document := range file.All() {
		path := document.Name
		list, isList := listAt(path)
		gone, err := isGone(document)
		switch {
		case isList && isDenial(document):
			told.note("denied", "list", list.node)
			*document, err = pick(document, "code"), nil
		case isList && list.entries(document).Is(jsondoc.Array):
			told.note("read", "list", list.node)
			d.list(p.schema, list, document, inFile)
		case isList || gone:
			continue
		case err == nil:
			err = d.document(p.schema, document)
		}
		if err != nil {
			return model.Node{}, fmt.Errorf("%.200q: %w", path, err)
		}
		told.learn(path, document)
		start := len(buffer)
		buffer = document.AppendJSON(buffer)
		texts[path] = buffer[start:]
	}
	d.items(p.schema.Child(documentsNode), texts)
	d.items(p.schema.Child(factsNode), told)
	return d.Finish(), nil
}

func parseWithinLimits(data []byte) (*jsondoc.Value, error) {
	if len(data) > maxLiveFile {
		return nil, fmt.Errorf("the documents are larger than %d MiB", maxLiveFile>>20)
	}
	values := bytes.Count(data, []byte(",")) + bytes.Count(data, []byte("[")) + bytes.Count(data, []byte("{"))
	if values > spareValues+len(data)/bytesPerValue {
		return nil, fmt.Errorf("it has more than one value for each %d bytes, which no document of NDO has", bytesPerValue)
	}
	file, err := jsondoc.Parse(data)
	if err == nil && hasLongValue(file) {
		return nil, fmt.Errorf("a value is longer than %d MiB", maxValueBytes>>20)
	}
	return file, err
}

func hasLongValue(v *jsondoc.Value) bool {
	for item := range v.All() {
		if hasLongValue(item) {
			return true
		}
	}
	return max(len(v.Text), len(v.Name)) > maxValueBytes
}

// asLiveFile files one of NDO's own answers under its API path: a schema, a template, or the list of whole schemas.
func asLiveFile(answer *jsondoc.Value) (*jsondoc.Value, error) {
	documents := []jsondoc.Value{*answer}
	if list := answer.Get("schemas"); list.Is(jsondoc.Array) && len(list.Items) > 0 {
		documents = list.Items
	}
	file := &jsondoc.Value{Kind: jsondoc.Object}
	for _, document := range documents {
		folder, id := "api/v1/schemas/", document.Get("id").String()
		switch {
		case document.Get("templateType").IsScalar():
			folder, id = "api/v1/templates/", document.Get("templateId").String()
		case !document.Get("templates").Is(jsondoc.Array):
			return nil, errNotNDO
		}
		if !validID.MatchString(id) {
			return nil, fmt.Errorf(`this document of NDO does not give its id, which a state needs; wrap it as {"%sID": …}`, folder)
		}
		document.Name = folder + id
		file.Items = append(file.Items, document)
	}
	return file, nil
}

// Encode writes the documents as NDO gave them, but for their secrets.
func (p *Platform) Encode(tree model.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := jsontext.NewEncoder(&out, jsontext.WithIndent(" "), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	err := encoder.WriteToken(jsontext.BeginObject)
	for _, document := range tree.Get(documentsNode).Sorted() {
		err = cmp.Or(err, encoder.WriteToken(jsontext.String(firstKey(document.Step))), encoder.WriteValue([]byte(document.Get("value").Value())))
	}
	err = cmp.Or(err, encoder.WriteToken(jsontext.EndObject))
	return out.Bytes(), err
}

var notFound = regexp.MustCompile(`(?i)(not found|no documents in result|^Template ID \S+ invalid)\.?$`)

// isGone tells NDO's answer for a deleted document from a document. Any other error answer says nothing of it.
func isGone(answer *jsondoc.Value) (bool, error) {
	code, text := answer.Get("code").String(), answer.Get("error").String()
	switch {
	case code == "" && text == "":
		return false, nil
	case code != "401" && code != "403" && (code == "404" || notFound.MatchString(cmp.Or(text, answer.Get("message").String()))):
		return true, nil
	}
	return false, errors.New("this is an error answer, and not one that says the document does not exist")
}

// decoder packs JSON into a tree. It takes only the members that the table knows.
type decoder struct {
	model.Builder

	// rule is set for the content of an intent file's rule, where an unknown member is an error.
	rule bool
}

// document adds a document's configuration, and takes the secrets out of the JSON.
func (d *decoder) document(root *model.Schema, document *jsondoc.Value) error {
	kind, id := kindAt(document.Name)
	hideURLPasswords(document)
	schema := root.Child(kind.node)
	if schema == nil {
		hideSecrets(document, nil)
		return nil
	}
	hideSecrets(document, shapeOf(schema))
	if !document.Is(jsondoc.Object) || len(document.Items) == 0 {
		return errors.New("the document is empty, or not a JSON object")
	}
	if kind.node == deploymentsNode {
		for template, state := range deploymentStates(document) {
			d.OpenAt(schema.Step(id, template))
			d.Add(schema.Child("state").Leaf(state))
			d.Close()
		}
		return nil
	}
	if id == "" {
		return d.object(schema.Step(), document)
	}
	return d.object(schema.Step(id), document)
}

func (d *decoder) items(container *model.Schema, values map[string][]byte) {
	item := container.Child("item")
	d.Open(container)
	for _, name := range sorted(values) {
		d.OpenAt(item.Step(name))
		d.Leaf(item.Child("value"), values[name])
		d.Close()
	}
	d.Close()
}

func (d *decoder) object(step model.Step, v *jsondoc.Value) error {
	d.OpenAt(step)
	defer d.Close()
	return d.members(step.Schema, v)
}

func (d *decoder) members(parent *model.Schema, v *jsondoc.Value) error {
	s := shapeOf(parent)
	if !v.Is(jsondoc.Object) {
		return fmt.Errorf("%s is not an object", s.member)
	}
	if d.rule {
		if err := checkNames(parent, v); err != nil {
			return err
		}
	}
	content, _ := s.content(v)
	for _, child := range s.children {
		member := cmp.Or(content.Get(child.member), v.Get(child.member))
		if member.Is(jsondoc.Null) || child.isKey() || d.rule && child != s.viewFor(child.member, member.Get("0")) {
			continue
		}
		if err := d.member(parent.Child(child.Name), member); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) member(schema *model.Schema, v *jsondoc.Value) error {
	s := shapeOf(schema)
	switch {
	case s.Shape == model.Leaf:
		if s.kind == boxedType && v.Is(jsondoc.Array) {
			v = v.Get("0")
		}
		if !v.Is(jsondoc.Null) {
			d.Add(schema.Leaf(textOf(v)))
		}
	case v.Is(jsondoc.String) && v.Text == "":
	case s.Shape == model.Container:
		return d.object(schema.Step(), v)
	case !v.Is(jsondoc.Array) && (s.separator == "" || !v.IsScalar()):
		return fmt.Errorf("%s is not a list", s.member)
	case s.Shape == model.LeafList:
		for _, text := range s.scalars(v) {
			d.Add(schema.Leaf(text))
		}
	default:
		for i := range v.Items {
			if err := d.object(entryStep(schema, &v.Items[i], i), &v.Items[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// scalars returns the entries of a leaf-list.
func (s *shape) scalars(v *jsondoc.Value) []string {
	var texts []string
	for item := range v.All() {
		texts = append(texts, textOf(item))
	}
	if v.IsScalar() && s.separator != "" {
		texts = strings.Split(v.Text, s.separator)
	}
	kept := texts[:0]
	for _, text := range texts {
		text = strings.TrimSpace(text)
		if text != "" && text != s.filler {
			kept = append(kept, text)
		}
	}
	return kept
}

// entryStep names the entry at a position of a list or leaf-list.
func entryStep(schema *model.Schema, entry *jsondoc.Value, position int) model.Step {
	switch {
	case schema.Shape == model.LeafList:
		return schema.Step(strings.TrimSpace(textOf(entry)))
	case shapeOf(schema).positional():
		return schema.Step(strconv.Itoa(position))
	}
	keys := make([]string, len(schema.Keys))
	for i, key := range schema.Keys {
		// A path keeps its keys apart with this byte.
		keys[i] = strings.ReplaceAll(textOf(entry.At(strings.Split(key, "/")...)), "\x00", "\uFFFD")
	}
	return schema.Step(keys...)
}

// secretName is wide, since documents hold more than the provider manages, such as the BGP and OSPF keys of an L3Out.
var secretName = regexp.MustCompile(`(?i)passw|passphrase|secret|psk|token|community|key(id|s|string)?$`)

// hideSecrets replaces the text in every member that has a secret's name and is not in the table.
func hideSecrets(v *jsondoc.Value, s *shape) {
	for item := range v.All() {
		switch known := s.anyView(item.Name); {
		case v.Is(jsondoc.Array):
			hideSecrets(item, s)
		case s != nil && s.member == "expressions": // a selector's key is the name of a tag
		case known == nil && secretName.MatchString(item.Name):
			hide(item)
		default:
			hideSecrets(item, known)
		}
	}
}

func hide(v *jsondoc.Value) {
	if v.Is(jsondoc.String) && v.Text != "" {
		v.Text = model.Hidden
	}
	for item := range v.All() {
		hide(item)
	}
}
