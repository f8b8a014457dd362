package intent

import (
	"errors"
	"regexp"
)

// ErrNetworkAsCode reports the YAML that Cisco's Network-as-Code modules take as their input.
// It leaves out their defaults and name suffixes, so only the state or the plan says what a device should have.
var ErrNetworkAsCode = errors.New("this is Network-as-Code YAML, which only its Terraform module can expand; " +
	"pass that module's state as the intent, or its plan as terraform show -json prints it")

var networkAsCode = regexp.MustCompile(`(?m)^["']?(apic|ndo|iosxe)["']?[ \t]*:(\s|$)`)
