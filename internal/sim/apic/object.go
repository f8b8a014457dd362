package apic

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/netdrift/netdrift/internal/platform/aci"
)

// wireObject is an object as the API sends and takes it: one class, and its body.
type wireObject map[string]wireBody

type wireBody struct {
	Attributes map[string]string `json:"attributes"`
	Children   []wireObject      `json:"children,omitempty"`
}

func (w wireObject) open() (class string, body wireBody) {
	for class, body := range w {
		return class, body
	}
	return "", wireBody{}
}

// rn returns the relative name that an object's attributes give or imply, else "".
func (w wireObject) rn() string {
	class, body := w.open()
	if dn := body.Attributes["dn"]; dn != "" {
		return lastRN(dn)
	}
	built, ok := aci.RN(class, func(property string) string { return body.Attributes[property] })
	if !ok {
		built = ""
	}
	return cmp.Or(body.Attributes["rn"], built)
}

func lastRN(dn string) string {
	rns := aci.SplitDN(dn)
	return rns[len(rns)-1]
}

// answer is the envelope of everything that the API sends.
type answer struct {
	Total        int          `json:"totalCount,string"`
	Subscription string       `json:"subscriptionId,omitempty"`
	Objects      []wireObject `json:"imdata"`
}

func (a answer) json() []byte {
	data, _ := json.Marshal(a, json.Deterministic(true)) // strings that came from JSON always encode
	return data
}

type object struct {
	class      string
	dn, rn     string
	properties map[string]string
	parent     *object
	children   map[string]*object // by rn
}

func (o *object) find(dn string) *object {
	for _, rn := range aci.SplitDN(dn) {
		o = o.children[rn]
		if o == nil {
			return nil
		}
	}
	return o
}

// make returns the child of that rn, which it adds if need be.
func (o *object) make(rn string) *object {
	if o.children[rn] == nil {
		if o.children == nil {
			o.children = map[string]*object{}
		}
		child := &object{class: aci.GuessClass(o.class, rn), dn: strings.TrimPrefix(o.dn+"/"+rn, "/"), rn: rn, properties: map[string]string{}, parent: o}
		child.set(aci.NamingProperties(child.class, rn))
		o.children[rn] = child
	}
	return o.children[rn]
}

// set takes the properties among an object's attributes, and returns those that changed as the audit log words them.
func (o *object) set(attributes map[string]string) (changes []string) {
	for name, value := range attributes {
		if old, had := o.properties[name]; name != "dn" && name != "rn" && name != "status" && (!had || old != value) {
			o.properties[name] = value
			changes = append(changes, name+" (Old: "+old+", New: "+value+")")
		}
	}
	slices.Sort(changes)
	return changes
}

// load adds an object of a live file below o, or where its DN says, together with any parents that the file leaves out.
func (o *object) load(w wireObject, root *object) error {
	class, body := w.open()
	dn := body.Attributes["dn"]
	if dn != "" {
		o = root
	} else {
		dn = w.rn()
	}
	if dn == "" {
		return fmt.Errorf("a %s below %q has neither dn nor rn", class, o.dn)
	}
	for _, rn := range aci.SplitDN(dn) {
		o = o.make(rn)
	}
	o.class = class
	o.set(body.Attributes)
	for _, child := range body.Children {
		if err := o.load(child, root); err != nil {
			return err
		}
	}
	return nil
}

func (o *object) sorted() []*object { return slices.SortedFunc(maps.Values(o.children), byDN) }

func byDN(a, b *object) int { return cmp.Compare(a.dn, b.dn) }

var (
	// derivedProperties and derivedClasses are left out of a config-only answer.
	derivedProperties = []string{"childAction", "lcOwn", "modTs", "uid", "monPolDn", "pcTag", "seg", "extMngdBy"}
	derivedClasses    = []string{"faultInst", "healthInst", "fvCEp", "fvRtBd", "fvRtCtx", "vzRtProv", "vzRtCons"}
	// neverReturned is left out of every answer.
	neverReturned = []string{"pwd", "password", "passphrase", "authKey", "privKey", "preSharedKey", "userPasswd"}
)

// view is how one query sees the objects.
type view struct {
	nested, configOnly bool
	rns                bool               // name the children
	hides              func(*object) bool // nil hides nothing
}

func (v view) shows(o *object) bool {
	return (v.hides == nil || !v.hides(o)) && (!v.configOnly || !slices.Contains(derivedClasses, o.class))
}

func (v view) children(o *object) []*object {
	return slices.DeleteFunc(o.sorted(), func(child *object) bool { return !v.shows(child) })
}

// subtree yields o and all that shows below it.
func (v view) subtree(o *object) iter.Seq[*object] {
	return func(yield func(*object) bool) {
		for pending := []*object{o}; len(pending) > 0 && yield(pending[0]); {
			pending = append(pending[1:], v.children(pending[0])...)
		}
	}
}

func (v view) render(o *object, top bool) wireObject {
	body := wireBody{Attributes: map[string]string{}}
	if !v.configOnly {
		body.Attributes = map[string]string{"childAction": "", "lcOwn": "local", "modTs": "never", "status": ""}
	}
	for name, value := range o.properties {
		if !slices.Contains(neverReturned, name) && (!v.configOnly || !slices.Contains(derivedProperties, name)) {
			body.Attributes[name] = value
		}
	}
	if top {
		body.Attributes["dn"] = o.dn
	} else if v.rns {
		body.Attributes["rn"] = o.rn
	}
	if v.nested {
		for _, child := range v.children(o) {
			body.Children = append(body.Children, v.render(child, false))
		}
	}
	return wireObject{o.class: body}
}

// ofClass returns the objects of a class that show below o, in the order of their DNs.
func (v view) ofClass(o *object, class string) (found []*object) {
	var walk func(o *object)
	walk = func(o *object) {
		for _, child := range o.children {
			if !v.shows(child) {
				continue
			}
			if child.class == class {
				found = append(found, child)
			}
			walk(child)
		}
	}
	walk(o)
	slices.SortFunc(found, byDN)
	return found
}
