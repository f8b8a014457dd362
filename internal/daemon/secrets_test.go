package daemon_test

import (
	"testing"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
)

func TestAHashIsCheckedInTheBackground(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	setHash := func(hash string) {
		l.ok(l.r1.Merge("/native/username[name=admin]", `{"secret": {"encryption": "5", "secret": "`+hash+`"}}`))
	}
	const ofDeclared, ofAnother = "$1$aB3x$IQW9v/Q9MPz/N6X1gQbP41", "$1$aB3x$9usjfFTsVRoxlSylqG.n/0"
	setHash(ofDeclared)
	l.blocks("core.tfstate", block("iosxe_username", "admin", `{"name": "admin", "secret": "CANARY-admin"}`))
	l.start(oneIntent + noConfirms)

	setHash(ofAnother)
	l.expect("opened r1 changed > device open")
	setHash(ofDeclared)
	l.expect("resolved r1 changed > device open device_fixed")
}
