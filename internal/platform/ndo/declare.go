package ndo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

const notYetKnown = "it is not known yet, or is marked sensitive"

// declaration holds the state of turning one resource into claims.
type declaration struct {
	resource *resourceType
	live     model.Node
	gaps     platform.Coverage
	reads    []string // the documents that it takes to judge the resource
}

// Declare adds a resource's claims.
func (p *Platform) Declare(claims *model.Claims, owner *model.Owner, resource model.Resource, live model.Node) platform.Coverage {
	return declare(claims.For(owner), resource, live).gaps
}

// Roots returns API paths, always with the paths of the lists. In a path, {SCHEMA/TEMPLATE} stands for the id of that template's tenant.
func (p *Platform) Roots(resources []model.Resource, rules []model.Path) []string {
	var roots []string
	for _, resource := range resources {
		scratch := model.NewClaims(p.schema, p).For(&model.Owner{})
		roots = append(roots, declare(scratch, resource, model.Node{}).reads...)
	}
	for _, path := range rules {
		roots = append(roots, documentsFor(path)...)
	}
	for _, list := range documentLists {
		roots = append(roots, list.path)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// documentsFor returns the document that holds a path, and for one at a site the list of the sites' names.
func documentsFor(path model.Path) []string {
	if len(path) == 0 {
		return nil
	}
	switch _, document := documentOf(path[0]); {
	case document == "":
		return nil
	case len(path) > 1 && shapeOf(path[1].Schema).isSite():
		return []string{document, dashboardSites}
	default:
		return []string{document}
	}
}

func declare(root model.Cursor, resource model.Resource, live model.Node) *declaration {
	d := &declaration{resource: table().resources[resource.Type], live: live}
	attributes, err := jsondoc.Parse(resource.Attributes)
	switch {
	case d.resource == nil:
		d.gap("", platform.Unsupported, "this type is not in releases 1.7 to 3.0 of the provider")
	case err != nil || !attributes.Is(jsondoc.Object):
		d.gap("", platform.Unsupported, "its attributes are not a JSON object")
	default:
		s := &scope{declaration: d, attributes: attributes}
		if strings.HasPrefix(resource.Type, "mso_schema_template_deploy") {
			s.overruleSites(root)
		}
		if path := s.locate(root.Schema()); path != nil {
			s.declareAt(root, path)
		}
	}
	if d.resource != nil && d.resource.Action != "" && (len(d.reads) == 0 || len(d.gaps) > 0) {
		d.gaps = platform.Coverage{{Reason: platform.Action, Detail: "it " + d.resource.Action}}
	}
	return d
}

func (d *declaration) gap(attribute string, reason platform.Reason, detail string) {
	if !slices.ContainsFunc(d.gaps, func(gap platform.Gap) bool { return gap.Attribute == attribute }) {
		d.gaps = append(d.gaps, platform.Gap{Attribute: attribute, Reason: reason, Detail: detail})
	}
}

// locate returns the path of the resource's node, or notes why it has none.
func (s *scope) locate(root *model.Schema) model.Path {
	for _, v := range s.resource.Path {
		holds, certain := s.holds(v.When)
		if !holds {
			continue
		}
		path, unknown := s.route(root, table().routes[v.From])
		switch {
		case unknown || !certain:
			s.gap("", platform.NotKnown, "what identifies it is not known yet, or is marked sensitive")
		case path == nil:
			s.gap("", platform.Unsupported, "an attribute that identifies it is empty")
		case documentsFor(path) == nil:
			s.gap("", platform.Unsupported, "the id of its document is not one that NDO makes")
		default:
			return path
		}
		return nil
	}
	s.gap("", platform.Unsupported, "its attributes fit no place that netdrift knows")
	return nil
}

// route follows elements of the table. It gives no path if an entry has none of its keys, or one that is unknown.
func (s *scope) route(schema *model.Schema, elements []model.Element) (path model.Path, unknown bool) {
	for _, element := range elements {
		names := sorted(element.Keys)
		keys := make([]string, len(names))
		for i, name := range names {
			keys[i], _ = s.fill(element.Keys[name])
		}
		if slices.Contains(keys, model.Unknown) {
			return nil, true
		}
		// The first steps name a document and a template, for which nothing is optional.
		if len(keys) > 0 && cmp.Or(keys...) == "" || len(path) < 2 && slices.Contains(keys, "") {
			return nil, false
		}
		schema = childSchema(schema, element.Name, names)
		path = append(path, schema.Step(keys...))
	}
	return path, false
}

func childSchema(parent *model.Schema, member string, keys []string) *model.Schema {
	return parent.Child(shapeOf(parent).find(member, keys).Name)
}

func (s *scope) declareAt(root model.Cursor, path model.Path) {
	r := s.resource
	s.reads = append(s.reads, documentsFor(path)...)
	if fact(s.live, "bare") != "" && extentOf(s.live, path[0]) != whole {
		s.gap("", platform.NotKnown, "the live file is a bare document, and not the one that holds this")
		return
	}
	if r.Action != "" && s.live.Exists() && !s.live.At(path).Exists() {
		s.gap("", platform.Action, "") // NDO does not tell what became of it
		return
	}
	if path[0].Keys() == nil && s.live.Exists() && !s.live.Child(path[0]).Exists() {
		// Nobody can delete a document that has no id.
		s.gap("", platform.Unsupported, "this NDO does not give the document "+path[0].Schema.Name)
		return
	}
	at := root.Walk(path.Parent())
	if r.Owns == "parent" {
		at = at.Own().Require().Keep() // its other entries keep it in being
	}
	at = at.Child(path.Last())
	if r.Owns != "lists" && r.Action == "" {
		at = at.Own().Require()
	}
	here := shapeOf(at.Schema())
	if r.Permanent || here.siteLocal() && !slices.Contains([]string{"2", "3"}, fact(s.live, "major")) {
		at.Keep()
	}
	if here.isSite() {
		s.expectDeployed(root, path)
	}
	if tolerated, _ := s.route(at.Schema(), table().routes[r.Tolerates]); tolerated != nil {
		root.Walk(path).Walk(tolerated).Tolerate()
	}
	s.block(at, r.block)
	if r.Action == "" {
		r.eachUncompared(s.attributes, "", func(name string, _ *jsondoc.Value, reason platform.Reason) {
			if reason != "" {
				s.gap(name, reason, "")
			}
		})
	}
}

func (s *scope) block(at model.Cursor, b block) {
	for _, member := range sorted(b.Fields) {
		if v, text, ok := s.choose(b.Fields[member]); ok {
			s.field(at, table().routes[member], v, text)
		}
	}
	s.sent(at, b.Sent)
	if slices.ContainsFunc(s.resource.WriteOnly, func(name string) bool { return !isEmpty(s.own(name)) }) {
		at.Child(at.Schema().Child(secretNode).Step()).Withhold()
	}
	for i := range b.Lists {
		s.list(at, &b.Lists[i])
	}
}

// move follows a route of the table whose keys are constant.
func (s *scope) move(at model.Cursor, elements []model.Element) model.Cursor {
	if len(elements) > 0 && elements[0].Name == ".." {
		at, elements = at.Up(), elements[1:]
	}
	path, _ := s.route(at.Schema(), elements)
	return at.Walk(path)
}

func (s *scope) field(at model.Cursor, member []model.Element, v value, text string) {
	if text == "" && v.Default != "" {
		return // not one of the member's values: the provider found none to store
	}
	leaf := s.move(at, member).As(s.nameOf(v))
	if text == model.Unknown {
		s.gap(s.nameOf(v), platform.NotKnown, notYetKnown)
	}
	implied := leaf.Schema().IsDefault(text) || isZero(text) && v.Default == ""
	if implied || v.IfPresent {
		leaf.Optional()
	}
	if implied || s.resource.Permanent || member[0].Name == ".." {
		leaf.Keep()
	}
	if v.Suffix {
		leaf.Using(func(want, got string) bool { return strings.HasSuffix(got, want) })
	}
	if v.Older != "" {
		leaf.Twin(leaf.Up().Claim().Path().Append(leaf.Up().Schema().Child(v.Older).Step()))
	}
	leaf.Want(strings.Clone(text))
}

// sent leaves with an entry's claim the members that a fix needs to create it.
func (s *scope) sent(at model.Cursor, members map[string]choice) {
	object, holder := jsondoc.Value{Kind: jsondoc.Object}, at
	for _, member := range sorted(members) {
		_, text, _ := s.choose(members[member])
		if text == "" || text == "0" || text == model.Unknown {
			continue
		}
		if entry := strings.LastIndex(member, "]/"); entry >= 0 {
			elements := table().routes[member]
			holder, member = s.move(at, elements[:len(elements)-1]), member[entry+2:]
		}
		setAt(&object, member, table().typeOf(shapeOf(holder.Schema()).member+"/"+member).written(member, text))
	}
	if len(object.Items) > 0 {
		anything := func(_, _ string) bool { return true }
		holder.Child(holder.Schema().Child(sentNode).Step()).As("").Optional().Keep().Using(anything).Want(string(object.JSON()))
	}
}

func (s *scope) list(at model.Cursor, l *list) {
	holds, certain := s.holds(l.When)
	entries := s.own(l.From)
	if l.From == "" {
		entries = new(array(*s.attributes))
	}
	name := strings.TrimSuffix(s.prefix+l.From, ".")
	switch {
	case !holds || entries.Is(jsondoc.Null) || l.Shared && entries.Is(jsondoc.Array) && len(entries.Items) == 0:
		return
	case !certain || entries.Is(jsondoc.Unknown):
		s.gap(cmp.Or(name, l.Member), platform.NotKnown, notYetKnown)
		return
	case !entries.Is(jsondoc.Array):
		s.gap(name, platform.Unsupported, "it is not a list")
		return
	}
	member := table().routes[l.Member]
	parent := s.move(at, member[:len(member)-1]).As(name)
	schema := childSchema(parent.Schema(), member[len(member)-1].Name, sorted(l.Key))

	complete := l.From != ""
	var order []model.Step
	for i := range entries.Items {
		entry := &scope{declaration: s.declaration, attributes: &entries.Items[i], outer: s, prefix: strings.TrimPrefix(name+".", "."), position: i}
		selected, certain := entry.holds(l.Select)
		keys := entry.keys(l)
		switch {
		case !selected || cmp.Or(keys...) == "":
		case !certain || slices.Contains(keys, model.Unknown):
			// Any live entry might be this one, so none can be called stale.
			s.gap(name, platform.NotKnown, "what identifies an entry is not known yet, or is marked sensitive")
			complete = false
		default:
			order = append(order, schema.Step(keys...))
			cursor := parent.Child(order[len(order)-1])
			if s.outer == nil && s.resource.Owns == "lists" {
				cursor = cursor.Own()
			}
			entry.block(cursor.Require(), l.block)
		}
	}
	if complete && l.Member == "userAssociations" && superusersJoinTenants(s.live) {
		complete = false
		parent.Child(schema.Step()).Tolerate()
	}
	if complete {
		parent.Whole(schema, nil)
	}
	if l.Ordered {
		parent.InOrder(order)
	}
}

// keys returns what identifies the entry that is this scope.
func (s *scope) keys(l *list) []string {
	if l.Key == nil {
		text, _ := s.evaluate(value{From: scalarKey, Values: l.Values})
		if text == l.Filler {
			return nil
		}
		return []string{strings.TrimSpace(text)}
	}
	var keys []string
	for _, member := range sorted(l.Key) {
		_, text, _ := s.choose(l.Key[member])
		keys = append(keys, text)
	}
	return keys
}
