package drift_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/model"
)

// The first two are hashes of CANARY-admin, and the last is of another secret.
const (
	rightHash   = "$9$OsOmQzwozC4ROs$BjfEzo0elKgIrXj4EQIUenPmwcCz4ROmTQCCXeHxM8Y"
	anotherSalt = "$1$aB3x$IQW9v/Q9MPz/N6X1gQbP41"
	wrongHash   = "$9$4JUS7xtwvE1z5C$ybF.b2iIcvGLj1nKYjiJWqDg8.4VI2eKM5s137UlFUg"
)

func admin(secret string) resource {
	return resource{"iosxe_username", "admin", `{"name": "admin", "secret": "` + secret + `"}`}
}

func withSecret(shown string) string {
	return bare + `, "username": [{"name": "admin", "secret": {"secret": "` + shown + `"}}]`
}

// checkHashes does the worker's part, and expects that many checks to be asked for.
func checkHashes(want int) func(*fixture) {
	return func(f *fixture) {
		checked := map[platform.Hash]bool{}
		for _, hash := range f.tracker.UncheckedHashes() {
			checked[hash], _ = f.options.Target.Platform.(platform.SecretReader).CheckHash(hash)
		}
		if len(checked) != want {
			f.t.Errorf("%d checks are asked for, want %d", len(checked), want)
		}
		f.tracker.ObserveHashes(f.now, checked)
	}
}

func TestAHashedSecret(t *testing.T) {
	begin := step{native: withSecret(rightHash), intents: core(admin("CANARY-admin")), do: checkHashes(1)}
	changed := step{native: withSecret(wrongHash), do: checkHashes(1), want: events("opened changed > device")}
	for name, steps := range map[string][]step{
		"opens and resolves only once it is checked": {
			begin,
			{native: withSecret(wrongHash)},
			{do: checkHashes(1), want: events("opened changed > device")},
			{native: withSecret(anotherSalt)},
			{do: checkHashes(1), want: events("resolved changed > device device_fixed")},
		},
		"is not checked again after a restart": {begin, {restart: true, do: checkHashes(0)}, changed, {restart: true, do: checkHashes(0)}},
		"changed while the daemon was down": {
			begin, {restart: true, native: withSecret(wrongHash)}, {do: checkHashes(1), want: events("opened changed > device")},
		},
		"stays open while the account is shown none": {
			begin, changed, {native: bare + `, "username": [{"name": "admin"}]`}, {native: withSecret("*****")},
			{native: withSecret(rightHash), do: checkHashes(1), want: events("resolved changed > device device_fixed")},
		},
		"keeps its cause while it waits": {
			begin, {intents: plan(admin("CANARY-admin"), admin("CANARY-next"))}, {do: checkHashes(1), want: events("opened changed > pending")},
		},
		"is rotated by an apply": {
			{native: withSecret("CANARY-old"), intents: core(admin("CANARY-old"))},
			{native: withSecret(rightHash), intents: core(admin("CANARY-admin"))},
			{do: checkHashes(1)},
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, steps) })
	}
}

func TestAFindingBelowASensitiveNameIsStoredWithoutIt(t *testing.T) {
	marked := func(description string) docs {
		text := state(resource{"iosxe_vrf", "one", `{"name": "CANARY-vrf", "description": "` + description + `"}`})
		return docs{"core": strings.Replace(text, `"attributes"`, `"sensitive_attributes": [[{"type": "get_attr", "value": "name"}]], "attributes"`, 1)}
	}
	vrf := func(description string) string {
		return bare + `, "vrf": {"definition": [{"name": "CANARY-vrf", "description": "` + description + `"}]}`
	}
	key := model.NewMaskKey()
	newProcess := func(f *fixture) { f.options.Target.Platform = iosxe.New(key) }
	play(t, []step{
		{configure: newProcess, restart: true, native: vrf("red"), intents: marked("red")},
		{native: vrf("blue"), want: events("opened changed red>blue device")},
		{after: time.Hour, intents: marked("blue"), want: events("updated changed red>blue device absorbed")},
		{configure: newProcess, restart: true, native: vrf("blue"), do: storesNoCanary},
		{intents: marked("blue"), do: checkHashes(0)},
		{native: vrf("red"), want: events("resolved changed red>blue device absorbed device_fixed", "opened changed blue>red pending")},
	})
}

func storesNoCanary(f *fixture) {
	for value := range maps.Values(f.values) {
		if strings.Contains(string(value), "CANARY") {
			f.t.Errorf("a sensitive value is stored: %q", value)
		}
	}
}

func TestASensitiveFindingOutlastsAnUnreadableIntent(t *testing.T) {
	marked := func(name string) docs {
		text := state(resource{"iosxe_vlan", "one", `{"vlan_id": 10, "name": "` + name + `"}`})
		return docs{"core": strings.Replace(text, `"attributes"`, `"sensitive_attributes": [[{"type": "get_attr", "value": "name"}]], "attributes"`, 1)}
	}
	vlan := func(name string) string {
		return bare + `, "vlan": {"vlan-list": [{"id": 10, "name": "` + name + `"}]}`
	}
	key := model.NewMaskKey()
	newProcess := func(f *fixture) { f.options.Target.Platform = iosxe.New(key) }
	play(t, []step{
		{configure: newProcess, restart: true, native: vlan("CANARY-users"), intents: marked("CANARY-users")},
		{native: vlan("guests"), want: events("opened changed > device")},
		{configure: newProcess, restart: true, native: vlan("guests"), do: storesNoCanary},
		{native: vlan("CANARY-users")},
		{intents: marked("CANARY-users"), do: checkHashes(0), want: events("resolved changed > device device_fixed")},
	})
}
