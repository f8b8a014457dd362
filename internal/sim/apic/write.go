package apic

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// madeWithParent holds the children that the APIC gives each new object of a class, and does not delete.
var madeWithParent = map[string][]string{
	"fvTenant":   {"fvRsTenantMonPol", "vnsSvcCont"},
	"fvCtx":      {"vzAny", "fvRsBgpCtxPol", "fvRsOspfCtxPol", "fvRsCtxToEpRet", "fvRsCtxToExtRouteTagPol", "fvRsVrfValidationPol"},
	"fvBD":       {"fvRsCtx", "fvRsBDToNdP", "fvRsBdToEpRet", "fvRsIgmpsn", "fvRsMldsn"},
	"fvAEPg":     {"fvRsBd", "fvRsCustQosPol"},
	"l3extInstP": {"fvRsCustQosPol"},
	"l3extOut":   {"l3extRsEctx"},
}

var (
	validAnnotation = regexp.MustCompile(`^[a-zA-Z0-9_.:-]{0,128}$`)
	attributesFirst = regexp.MustCompile(`^\s*\{\s*"\w+"\s*:\s*\{\s*"attributes"`)
)

// post applies a body whole or not at all. The URL's DN may be the object's or its parent's.
func (f *Fabric) post(user, url string, body []byte) *refusal {
	var top wireObject
	if json.Unmarshal(body, &top) != nil || len(top) != 1 || !attributesFirst.Match(body) {
		return badRequest("400", "invalid data at line '1'. Attributes are missing, tag 'attributes' must be specified first, before any other tag")
	}
	class, content := top.open()
	dn, rn := content.Attributes["dn"], cmp.Or(top.rn(), lastRN(url))
	if dn == "" {
		dn = strings.TrimSuffix(url, "/"+rn) + "/" + rn
	}
	parent := f.root.find(strings.TrimSuffix(dn, "/"+rn))
	if dn == rn {
		parent = f.root
	}
	switch {
	case !strings.HasPrefix(dn, url):
		return badRequest("400", "DN %s is not below the URL's", dn)
	case parent == nil && content.Attributes["status"] == "deleted":
		return nil
	case parent == nil:
		return badRequest("102", "configured object ((Dn0)) not found Dn0=%s, ", dn)
	}
	if refused := validate(parent, parent.dn, rn, class, content); refused != nil {
		return refused
	}
	f.apply(user, parent, rn, class, content)
	return nil
}

// validate checks one object of a body. Its parent is nil if the body makes that too.
func validate(parent *object, parentDN, rn, class string, body wireBody) *refusal {
	dn := parentDN + "/" + rn
	var existing *object
	if parent != nil {
		existing = parent.children[rn]
	}
	switch annotation := body.Attributes["annotation"]; {
	case rn == "":
		return badRequest("400", "a naming property of %s is not set", class)
	case !validAnnotation.MatchString(annotation):
		return badRequest("801", "property annotation of %s failed validation for value '%s'", dn, annotation)
	case existing != nil && body.Attributes["status"] == "deleted" && slices.Contains(madeWithParent[parent.class], class):
		return badRequest("107", "Cannot delete object of class:%s", class)
	}
	for _, child := range body.Children {
		class, body := child.open()
		if refused := validate(existing, dn, child.rn(), class, body); refused != nil {
			return refused
		}
	}
	return nil
}

func (f *Fabric) apply(user string, parent *object, rn, class string, body wireBody) {
	o, existed := parent.children[rn]
	if body.Attributes["status"] == "deleted" {
		if existed {
			delete(parent.children, rn)
			f.record(user, o, "deletion", "deleted", nil)
		}
		return
	}
	o = parent.make(rn)
	o.class = class
	changes := o.set(body.Attributes)
	if !existed {
		for _, class := range madeWithParent[class] {
			o.make(wireObject{class: {}}.rn()).class = class
		}
		f.record(user, o, "creation", "created", changes)
	} else if len(changes) > 0 {
		f.record(user, o, "modification", "modified", changes)
	}
	for _, child := range body.Children {
		class, body := child.open()
		f.apply(user, o, child.rn(), class, body)
	}
}

// record writes a change to the audit log, and tells the subscribers.
func (f *Fabric) record(user string, o *object, kind, status string, changes []string) {
	id := strconv.Itoa(len(f.audit) + 1)
	f.audit = append(f.audit, &object{class: "aaaModLR", dn: "subj-[" + o.dn + "]/mod-" + id, properties: map[string]string{
		"changeSet": strings.Join(changes, ", "),
		"id":        id, "affected": o.dn, "user": user, "ind": kind, "created": time.Now().UTC().Format("2006-01-02T15:04:05.000-07:00"),
	}})
	f.notify(o, status)
}
