package apic

import (
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform/aci"
)

// factoryObjects are on every fabric, as DNs below uni.
var factoryObjects = []string{"infra", "fabric", "tn-common", "tn-infra", "tn-mgmt", "userext/role-admin", "userext/user-admin"}

// adminClasses lists some of the classes that the role read-all does not read.
var adminClasses = []string{"aaaUserEp", "netflowExporterPol", "netflowRecordPol", "fhsRaGuardPol"}

// addFactoryObjects also adds the account if it has a certificate, which only a local user can have.
func (f *Fabric) addFactoryObjects(root *object) {
	dns := slices.Clone(factoryObjects)
	if f.options.Key != nil {
		for domain, role := range f.options.Roles {
			dns = append(dns, "userext/user-"+f.options.Username+"/userdomain-"+domain+"/role-"+role)
		}
	}
	for _, dn := range dns {
		o := root
		for _, rn := range aci.SplitDN("uni/" + dn) {
			o = o.make(rn)
		}
	}
}

// Deny makes the APIC refuse the account's queries of these classes, and of no others, with HTTP 403.
func (f *Fabric) Deny(classes ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.denied = classes
}

// hides reports whether the account does not see an object, and so nothing below it either.
func (f *Fabric) hides(o *object) bool {
	role := f.options.Roles["all"]
	if role == "" && strings.HasPrefix(o.dn, "uni/") {
		role = f.options.Roles[strings.TrimPrefix(aci.SplitDN(o.dn)[1], "tn-")]
		if role == "" {
			return true
		}
	}
	return f.hidden[o.dn] || role != "admin" && slices.Contains(adminClasses, o.class)
}

// userDomains returns the children of a login's answer.
func (f *Fabric) userDomains() (domains []wireObject) {
	for _, name := range slices.Sorted(maps.Keys(f.options.Roles)) {
		domains = append(domains, wireObject{"aaaUserDomain": {Attributes: map[string]string{"name": name, "rolesR": f.options.Roles[name], "rolesW": ""}}})
	}
	return domains
}
