package aci

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

const (
	allDomains   = "all"
	prescription = "give it the role admin with the read privilege in the security domain all"
)

// permanentRoots exist on every fabric, so an absent one is hidden and never deleted.
var permanentRoots = setOf("infra", "fabric", "userext", "tn-common", "tn-infra", "tn-mgmt")

// adminOnly holds the classes outside uni/userext that no privilege of the role read-all reads. They come from readAccess
// in the class metadata of the provider aci. The metadata lacks the last five, which Cisco puts under the privilege aaa.
var adminOnly = setOf("fhsRaGuardPol", "infraRsVipAddrNs", "netflowExporterPol", "netflowRecordPol", "netflowRsExporterToCtx",
	"netflowRsExporterToEPg", "netflowRsMonitorToExporter", "netflowRsMonitorToRecord", "pkiTP", "pkiKeyRing",
	"configExportP", "configImportP", "fileRemotePath", "pkiExportEncryptionKey", "aaaDomainRef")

// account is what a tree tells of the user who read it. The APIC answers a hidden object like a deleted one,
// so only the user's roles can tell the two apart.
type account struct {
	collected bool     // the tree was read from an APIC, and is not just some file
	roles     []string // sorted, each as DOMAIN/ROLE; empty if they are not known
}

func accountOf(live model.Node) account {
	a := account{collected: live.Get(readNode).Exists(), roles: recorded(live, rolesList)}
	for _, name := range recorded(live, signerList) {
		a.roles = rolesOfUser(live, name)
	}
	if a.has(false, "admin") {
		a.roles = []string{allDomains + "/admin"} // further roles show it nothing more
	}
	return a
}

// rolesOfUser finds the roles of an account that never logs in. Its own entry in the list of users has them.
func rolesOfUser(live model.Node, name string) (roles []string) {
	user := live.Get(objectPrefix+"polUni", "uni").Get(objectPrefix+"aaaUserEp", "userext").Get(objectPrefix+"aaaUser", "user-"+name)
	for domain := range user.Children() {
		for role := range domain.Children() {
			if className(role.Schema) == "aaaUserRole" {
				roles = append(roles, strings.TrimPrefix(rnOf(domain.Step), "userdomain-")+"/"+strings.TrimPrefix(rnOf(role.Step), "role-"))
			}
		}
	}
	if len(roles) == 0 && slices.Contains(recorded(live, refusedList), usersRoot) {
		return []string{allDomains + "/read-all"} // an admin could list the users, so it reads at most this much
	}
	slices.Sort(roles)
	return roles
}

func (a account) known() bool { return len(a.roles) > 0 }

// has reports whether the account has one of these roles in the domain all, or with anyDomain in any.
func (a account) has(anyDomain bool, names ...string) bool {
	return slices.ContainsFunc(a.roles, func(entry string) bool {
		domain, role, _ := strings.Cut(entry, "/")
		return (anyDomain || domain == allDomains) && slices.Contains(names, role)
	})
}

// whyUnseen says why the absence of the object at rns proves nothing. It gives no reason if the object is really gone.
// The tree has the first depth steps of that DN.
func (a account) whyUnseen(class string, rns []string, depth int) (reason platform.Reason, detail string) {
	if !a.collected || len(rns) < 2 || rns[0] != "uni" {
		return "", ""
	}
	root, rootAbsent := "uni/"+rns[1], depth < 2
	// A tenant that shows is in one of the account's domains, though the login does not say which.
	anyDomain := !rootAbsent && strings.HasPrefix(rns[1], "tn-")
	switch {
	case rootAbsent && permanentRoots[rns[1]]:
		return platform.Denied, "the account does not see " + root + ", which every fabric has; " + prescription
	case !a.known(), a.has(anyDomain, "admin"):
		return "", ""
	case rns[1] == "userext" && a.has(false, "aaa", "tenant-admin"):
		return "", ""
	case rns[1] == "userext" || isAdminOnly(class, rns):
		return platform.Denied, "the account's roles do not read " + class + "; " + prescription
	case a.has(anyDomain, "read-all", "tenant-admin"):
		return "", ""
	case rootAbsent:
		return platform.NotVisible, root + " is deleted, or lies outside the account's security domains; " + prescription
	}
	return platform.NotVisible, "it is deleted, or the account's roles do not read " + class + "; " + prescription
}

// isAdminOnly also holds for what lies below such an object.
func isAdminOnly(class string, rns []string) bool {
	above := ""
	for _, rn := range rns[:len(rns)-1] {
		above = GuessClass(above, rn)
		if adminOnly[above] {
			return true
		}
	}
	return adminOnly[class]
}

// mayNotSee reports whether an object's absence could be put down to access control.
// Claims on such an object depend on whether it is there.
func (a account) mayNotSee(object model.Path) bool {
	switch {
	case !a.collected || len(object) < 2:
		return false
	case len(object) == 2 && permanentRoots[rnOf(object[1])]:
		return true
	case !a.known() || a.has(false, "admin"):
		return false
	}
	reason, _ := a.whyUnseen(className(object.Last().Schema), SplitDN(dnOf(object)), len(object)-1)
	return reason != ""
}
