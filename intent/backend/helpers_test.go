package backend_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/intent"
)

const (
	passphrase = "CANARY-passphrase-correct-horse"
	emptyState = `{"version":4,"serial":9,"lineage":"l","resources":[]}`
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func contents(path string) string { return string(must(os.ReadFile(path))) }

// wantError checks that an error has just the one cause, or none, says the words, and keeps secrets in.
func wantError(t *testing.T, err, cause error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "CANARY") {
		t.Fatalf("got error %v, want one with %q and no secret", err, words)
	}
	for _, known := range []error{intent.ErrDenied, intent.ErrAbsent, intent.ErrEmpty, intent.ErrTruncated, intent.ErrUnreachable, intent.ErrNotIntent} {
		if errors.Is(err, known) != errors.Is(cause, known) {
			t.Fatalf("got error %q, want the cause %v alone", err, cause)
		}
	}
}

// state has one VLAN, named by the serial.
func state(serial int) string {
	return fmt.Sprintf(`{"version":4,"serial":%d,"lineage":"l","resources":[{"mode":"managed","type":"iosxe_vlan","name":"v",
"provider":"provider[\"registry.terraform.io/ciscodevnet/iosxe\"]","instances":[{"attributes":{"name":"%[1]d","key":"CANARY-key"}}]}]}`, serial)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
