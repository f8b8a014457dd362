package config

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const sharedLogin = "defaults: {username: u, password: CANARY-login, known_hosts: hosts}\nintents: [{name: a, source: x}]\n"

// netBox pages as NetBox's documentation says, with MAX_PAGE_SIZE 2. Its links name another host, as behind a proxy.
type netBox struct {
	devices []string
	onPage  func()
}

func (n *netBox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if token := r.Header.Get("Authorization"); token != "Token CANARY-1" && token != "Bearer nbt_CANARY.2" {
		http.Error(w, `{"detail": "Invalid token"}`, http.StatusForbidden)
		return
	}
	if r.URL.Path != "/api/dcim/devices/" || query.Get("status") != "active" || query.Get("tag") != "netdrift" {
		http.NotFound(w, r)
		return
	}
	offset, _ := strconv.Atoi(query.Get("offset"))
	end, next := min(offset+2, len(n.devices)), []byte("null")
	if end < len(n.devices) {
		query.Set("limit", "2")
		query.Set("offset", strconv.Itoa(end))
		next, _ = json.Marshal("http://netbox.invalid/api/dcim/devices/?" + query.Encode())
	}
	fmt.Fprintf(w, `{"count": %d, "next": %s, "previous": null, "results": [%s]}`, len(n.devices), next, strings.Join(n.devices[offset:end], ","))
	if n.onPage != nil {
		n.onPage()
	}
}

func netBoxDevice(id int, name, ip string) string {
	return fmt.Sprintf(`{"id": %d, "name": %s, "primary_ip": %s, "site": {"slug": "fra"}, "role": {"slug": "access"}, "tenant": null,
		"custom_fields": {"mgmt_vlan": 99, "owner": null, "other": "x"}}`, id, name, ip)
}

func TestTargetsFromNetBox(t *testing.T) {
	box := &netBox{devices: []string{
		netBoxDevice(1, `"sw1"`, `{"address": "192.0.2.1/24"}`), netBoxDevice(2, `"spare"`, "null"), netBoxDevice(3, "null", `{"address": "192.0.2.3/24"}`),
		netBoxDevice(4, `"${HOME}"`, `{"address": "2001:db8::4/64"}`), netBoxDevice(5, `"sw1"`, `{"address": "192.0.2.5/24"}`),
	}}
	server := httptest.NewServer(box)
	defer server.Close()
	config := func(token string) string {
		return folder(t, "hosts", "", "c.yaml", sharedLogin+"inventory: {netbox: '"+server.URL+"/', token: "+token+
			", filter: tag=netdrift, custom_fields: [mgmt_vlan, owner]}")
	}
	for _, token := range []string{"CANARY-1", "nbt_CANARY.2"} {
		c := load(t, config(token))
		var got []string
		for _, target := range c.Targets {
			got = append(got, fmt.Sprint(target.Name, " ", target.SSH.Address, " ", target.Interval, " ", target.Labels))
		}
		want(t, "targets", got, []string{
			"sw1 192.0.2.1:22 5m0s map[mgmt_vlan:99 role:access site:fra]", "${HOME} [2001:db8::4]:22 5m0s map[mgmt_vlan:99 role:access site:fra]",
		})
		want(t, "skipped", c.Listing.Skipped, 3)
		if !strings.HasPrefix(c.Warnings[0], `NetBox: target "spare" has no address`) {
			t.Errorf("got %q", c.Warnings)
		}
	}

	refused := func(dir, cause string) {
		t.Helper()
		if _, err := Load(dir + "/c.yaml"); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	refused(config("CANARY-wrong"), "NetBox: access denied")
	box.onPage = func() { box.devices = box.devices[1:] }
	refused(config("CANARY-1"), "the list changed while its pages were read")
}

func rowsFor(names string) (rows string) {
	for _, name := range names {
		rows += fmt.Sprintf("- {name: %c, ssh: {address: %[1]c.example.net}}\n", name)
	}
	return rows
}

// reloader loads a config again and again, as the daemon does.
type reloader struct {
	t       *testing.T
	dir     string
	listing *Listing
}

func (r *reloader) expect(names, warning string) {
	r.t.Helper()
	c, err := LoadRunning(r.t.Context(), r.dir+"/c.yaml", r.listing)
	if err != nil {
		r.t.Fatal(err)
	}
	r.listing = c.Listing
	want(r.t, "targets", strings.Join(c.Names(), ""), names)
	if got := strings.Join(c.Warnings, "\n"); !strings.Contains(got, warning) || warning == "" && got != "" {
		r.t.Errorf("got the warnings %q, want %q", got, warning)
	}
}

func TestABadAnswerRemovesNoTarget(t *testing.T) {
	answer, status := rowsFor("abcdef"), http.StatusOK
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, answer)
	}))
	defer server.Close()
	r := &reloader{t: t, dir: folder(t, "hosts", "", "c.yaml", sharedLogin+"state_dir: .\ninventory: {url: '"+server.URL+"/?key=CANARY'}")}
	r.expect("abcdef", "")

	for text, warning := range map[string]string{"[]": "lists nothing", "": "is empty", "<html>": "must be a list", `[{"name": "a"`: "not valid YAML"} {
		answer = text
		r.expect("abcdef", warning)
	}
	answer = rowsFor("abcde")
	r.expect("abcde", "")
	answer = rowsFor("abcd") + "- {name: e, ssh: {address: e}, password_file: /etc/passwd}\n- {name: g, ssh: {address: g}, password: own}"
	r.expect("abcde", "only the config may give password_file")
	answer = rowsFor("abh")
	r.expect("abhcde", "has lost 3 of 5 targets at once")

	// After a restart the saved rows stand in for a server that is down, and the hold goes on.
	if err := r.listing.Save(Path(r.dir)); err != nil {
		t.Fatal(err)
	}
	r.listing, status = nil, http.StatusBadGateway
	r.expect("abhcde", "HTTP 502")
	status = http.StatusOK
	r.expect("abhcde", "has lost 3 of 6")
	r.listing.shortSince = r.listing.shortSince.Add(-defaultHold)
	r.expect("abh", "")
}

func TestAHalfWrittenFileRemovesNoTarget(t *testing.T) {
	r := &reloader{t: t, dir: folder(t, "hosts", "", "c.yaml", sharedLogin+"inventory: targets.yaml", "targets.yaml", rowsFor("abc"))}
	file := filepath.Join(r.dir, "targets.yaml")
	write := func(text string, age time.Duration) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil || os.Chtimes(file, time.Time{}, time.Now().Add(-age)) != nil {
			t.Fatal(err)
		}
	}
	r.expect("abc", "")
	for cut := range len(rowsFor("abc")) - 1 {
		write(rowsFor("abc")[:cut], 0)
		r.expect("abc", "no target of the inventory is removed")
	}
	write(rowsFor("ab"), 0)
	r.expect("abc", "may still be being written")
	if until := time.Until(r.listing.Due); until <= 0 || until > quietTime {
		t.Errorf("the next look is due in %s", until)
	}
	write(rowsFor("ab"), quietTime)
	r.expect("ab", "")
}

func TestTargetsFromACommand(t *testing.T) {
	dir := folder(t, "hosts", "", "c.yaml", sharedLogin+"inventory: {command: [cat, list]}", "list", "targets:\n"+rowsFor("ab"))
	r := &reloader{t: t, dir: dir}
	r.expect("ab", "")
	if err := os.Remove(filepath.Join(dir, "list")); err != nil {
		t.Fatal(err)
	}
	r.expect("ab", "cat: the command failed")
}

func TestAnInventoryInJSONMayEscapeAnyCharacter(t *testing.T) {
	list := `[{"name": "sw1", "ssh": {"address": "192.0.2.1"}, "labels": {"site": "Z\u00fcrich \ud83d\ude80 a\/b \\ud83d \""}}]`
	c := load(t, folder(t, "hosts", "", "c.yaml", sharedLogin+"inventory: list.json", "list.json", list))
	want(t, "label", c.Targets[0].Labels["site"], `Zürich 🚀 a/b \ud83d "`)
}

func TestTheBackupOfATarget(t *testing.T) {
	const defaults = "intents: [{name: a, source: x}]\ndefaults: {backup: {folder: configs, file: '{name}.cfg'}}\n"
	dir := folder(t, "c.yaml", defaults+"targets: [{name: sw1}, {name: sw2, backup: {file: 'core/{name}', max_age: 2h}}]")
	var got []string
	for _, target := range load(t, dir).Targets {
		got = append(got, fmt.Sprint(target.Platform, " ", strings.TrimPrefix(target.Backup.Path(), dir), " ", target.Backup.MaxAge))
	}
	want(t, "backups", got, []string{"iosxe /configs/sw1.cfg 26h0m0s", "iosxe /configs/core/sw2 2h0m0s"})
	if _, err := Load(folder(t, "c.yaml", defaults+"targets: [{name: ../key}]") + "/c.yaml"); err == nil || !strings.Contains(err.Error(), "outside its folder") {
		t.Errorf("got %v", err)
	}
}

func TestAStartOnAHalfWrittenFileRemovesNoTarget(t *testing.T) {
	whole := rowsFor("abc") + "- {name: d, ssh: {address: d}, password: CANARY-own}\n"
	r := &reloader{t: t, dir: folder(t, "hosts", "", "c.yaml", sharedLogin+"state_dir: .\ninventory: targets.yaml", "targets.yaml", whole)}
	file := filepath.Join(r.dir, "targets.yaml")
	restartOn := func(text string, age time.Duration) {
		if r.listing.Save(Path(r.dir)) != nil || os.WriteFile(file, []byte(text), 0o600) != nil || os.Chtimes(file, time.Time{}, time.Now().Add(-age)) != nil {
			t.Fatal("the files cannot be written")
		}
		if saved, _ := os.ReadFile(filepath.Join(r.dir, listingFile)); strings.Contains(string(saved), "CANARY") {
			t.Errorf("a password is saved: %s", saved)
		}
		r.listing = nil
	}
	awaited := func() string { return strings.Join(r.listing.Awaited, "") }
	r.expect("abcd", "")

	restartOn(rowsFor("abc"), 0)
	r.expect("ab", "may still be being written")
	want(t, "awaited, with the last row, which may be cut short", awaited(), "cd")
	restartOn(rowsFor("a"), quietTime)
	r.expect("a", "has lost 3 of 4 targets at once")
	want(t, "awaited", awaited(), "bcd")
	restartOn(whole, 0)
	r.expect("abcd", "")
	want(t, "awaited", awaited(), "")
	restartOn(rowsFor("abc"), quietTime)
	r.expect("abc", "")
	want(t, "awaited", awaited(), "")
}
