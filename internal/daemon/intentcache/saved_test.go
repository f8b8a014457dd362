package intentcache

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/model"
)

// site is a folder with the states of the targets r1 and r2, and what a process would be started with.
type site struct {
	*testing.T
	dir     string
	key     model.MaskKey
	release string
	targets []string
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{T: t, dir: t.TempDir(), targets: []string{"r1", "r2"}}
	s.write("r1", "iosxe_vlan", `"vlan_id":1,"name":"one"`)
	s.write("r2", "iosxe_vlan", `"vlan_id":1,"name":"two"`)
	return s
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(target, resourceType, attributes string) {
	path := filepath.Join(s.dir, target+".tfstate")
	s.check(os.WriteFile(path, fmt.Appendf(nil, `{"version":4,"serial":7,"lineage":"l","resources":[{"mode":"managed","type":%q,"name":"this",
		"provider":"provider[\"example.com/ciscodevnet/iosxe\"]","instances":[{"attributes":{"device":%q,%s}}]}]}`, resourceType, target, attributes), 0o600))
	s.check(os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
}

// start returns the poller of a new process, and what its first poll found.
func (s *site) start() (*poller, *assess.Fleet, *state) {
	p, err := registry.NewPlatforms(s.key).Named("iosxe")
	s.check(err)
	var targets []assess.Target
	for _, name := range s.targets {
		targets = append(targets, assess.Target{Name: name, Platform: p})
	}
	settings := config.Intent{Name: "sites", Source: filepath.Join(s.dir, "*.tfstate")}
	source, err := registry.OpenIntent(settings)
	s.check(err)
	s.Cleanup(func() { s.check(source.Close()) })
	started := newPoller(New(nil, Options{Dir: filepath.Join(s.dir, "cache"), Release: s.release}), settings, source)
	fleet := assess.NewFleet(targets)
	return started, fleet, started.poll(s.Context(), &state{}, newRequest(), fleet, time.Now())
}

func (s *site) document(found *state, target string) *document {
	return found.documents[filepath.Join(s.dir, target+".tfstate")]
}

func (s *site) declared(found *state, target string) string {
	part, ok := s.document(found, target).parts()[target]
	if !ok {
		return ""
	}
	unpacked, err := part.Unpack()
	s.check(err)
	return fmt.Sprint(part.Serial, string(unpacked.Resources[0].Attributes))
}

func (s *site) savedFiles() []string {
	files, err := filepath.Glob(filepath.Join(s.dir, "cache", "*", "*"))
	s.check(err)
	return files
}

func TestARestartParsesOnlyWhatMayHaveChanged(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*site)
		parsed bool
		want   string
	}{
		"nothing":     {func(*site) {}, false, "one"},
		"the state":   {func(s *site) { s.write("r1", "iosxe_vlan", `"vlan_id":1,"name":"other"`) }, true, "other"},
		"the key":     {func(s *site) { s.key[0]++ }, true, "one"},
		"the release": {func(s *site) { s.release = "2" }, true, "one"},
		"the targets": {func(s *site) { s.targets = s.targets[1:] }, true, ""},
		"the saved file": {func(s *site) {
			for _, file := range s.savedFiles() {
				s.check(os.Truncate(file, 100))
			}
		}, true, "one"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			// A mark in the saved report tells a restored version from a parsed one.
			p, fleet, first := s.start()
			d := s.document(first, "r1")
			d.report.Warnings = []string{"restored"}
			p.saved.save(filepath.Join(s.dir, "r1.tfstate"), d.savedAs, d.version, fleet)

			c.change(s)
			_, _, second := s.start()
			if parsed := len(s.document(second, "r1").report.GetWarnings()) == 0; parsed != c.parsed || !second.loaded {
				t.Errorf("parsed is %t, and loaded %t", parsed, second.loaded)
			}
			if got := s.declared(second, "r1"); !strings.Contains(got, c.want) || strings.HasPrefix(got, "7") != (c.want != "") {
				t.Errorf("r1 has %q, want %q", got, c.want)
			}
		})
	}
}

func TestWhatMustBeParsedAgainIsNotSaved(t *testing.T) {
	for name, change := range map[string]func(*site){
		"a secret": func(s *site) {
			s.write("r1", "iosxe_username", `"name":"a","secret":"CANARY-1","secret_encryption":"0"`)
		},
		"a missing target": func(s *site) { s.targets = s.targets[1:] },
		"a removed state":  func(s *site) { s.check(os.Remove(filepath.Join(s.dir, "r1.tfstate"))) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.start()
			change(s)
			s.start()
			if files := s.savedFiles(); len(files) != 1 {
				t.Errorf("want only the state of r2 saved, got %q", files)
			}
		})
	}
}

func TestASavedVersionDoesNotStandInForAStateThatCannotBeRead(t *testing.T) {
	s := newSite(t)
	s.start()
	s.check(os.WriteFile(filepath.Join(s.dir, "r1.tfstate"), []byte("{]"), 0o600))
	if _, _, found := s.start(); found.loaded || s.declared(found, "r1") != "" {
		t.Errorf("loaded is %t, and r1 has %q", found.loaded, s.declared(found, "r1"))
	}
}

func TestATargetsRequestReadsOnlyItsDocuments(t *testing.T) {
	s := newSite(t)
	p, fleet, first := s.start()
	s.write("r1", "iosxe_vlan", `"vlan_id":1,"name":"newer"`)
	s.write("r2", "iosxe_vlan", `"vlan_id":1,"name":"newer"`)
	asked, now := newRequest(), time.Now()
	asked.locks[filepath.Join(s.dir, "r1.tfstate")] = true
	second := p.pollSome(t.Context(), first, asked, fleet, now)
	if !strings.Contains(s.declared(second, "r1"), "newer") || !s.document(second, "r1").lockReadAt.Equal(now) {
		t.Errorf("r1 has %q", s.declared(second, "r1"))
	}
	if s.document(second, "r2") != s.document(first, "r2") || !strings.Contains(s.declared(first, "r1"), "one") {
		t.Error("the other document was read, or the earlier state was changed")
	}
	if third := p.poll(t.Context(), second, newRequest(), fleet, time.Now()); !strings.Contains(s.declared(third, "r2"), "newer") {
		t.Errorf("after a whole poll r2 has %q", s.declared(third, "r2"))
	}
}
