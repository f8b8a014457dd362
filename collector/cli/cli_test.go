package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/client/sshconn"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/internal/test/openssh"
	"github.com/netdrift/netdrift/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	xe     = iosxe.New(model.MaskKey{})
	text   = string(must(os.ReadFile("../../internal/platform/iosxe/testdata/switch.txt")))
	digest = must(xe.Decode([]byte(text))).Digest()
)

// wantRead reads once, and wants the whole text or else an error that holds refusal.
func wantRead(t *testing.T, source collector.Source, refusal string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	tree, err := source.Read(ctx, nil)
	switch {
	case refusal == "" && (err != nil || tree.Digest() != digest):
		t.Errorf("got another tree, or %v", err)
	case refusal != "" && (err == nil || tree.Exists() || !strings.Contains(err.Error(), refusal) || strings.Contains(err.Error(), "CANARY")):
		t.Errorf("got %v, want %q", err, refusal)
	}
}

func TestThroughOpenSSH(t *testing.T) {
	device := openssh.Start(t, text)
	options := sshconn.Options{
		Address: device.Address, KnownHosts: device.KnownHosts,
		Credentials: func() (string, string, error) { return device.Username, "", nil },
		PrivateKey:  func() ([]byte, error) { return os.ReadFile(device.KeyFile) },
	}
	stranger := options
	stranger.Fingerprint = "SHA256:" + strings.Repeat("A", 43)
	wantRead(t, NewSSH(stranger, xe), "host key")

	source := NewSSH(options, xe)
	wantRead(t, source, "")
	if got := device.Commands(); !slices.Equal(got, []string{"terminal length 0", "terminal width 0", "show running-config"}) {
		t.Errorf("the device was sent %q", got)
	}
	for config, refusal := range map[string]string{
		strings.TrimSuffix(text, "end\n"):                           `no last line "end"`,
		"% Invalid input detected at '^' marker.\n":                 "the account needs privilege 15",
		"Building configuration...\n!\nboot-start-marker\n!\nend\n": "may see only a part",
	} {
		device.Configure(config)
		wantRead(t, source, refusal)
	}
	device.Configure(text)
	device.AlwaysPage()
	wantRead(t, source, "")
	device.HangUp()
	wantRead(t, source, "ended the session")
}

func TestABackupCountsWhileItIsWholeAndFresh(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sw1")
	source := NewBackup(BackupOptions{File: file, MaxAge: time.Hour}, xe)
	save := func(content string, age time.Duration) {
		if err := errors.Join(os.WriteFile(file, []byte(content), 0o600), os.Chtimes(file, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
	}
	wantRead(t, source, "sw1: no such file")
	save("! Image: Software: CAT9K_IOSXE\n"+text, 59*time.Minute)
	wantRead(t, source, "")
	save(must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)), 0)
	wantRead(t, source, "")
	save(text, 61*time.Minute)
	wantRead(t, source, "longer ago than max_age (1h0m0s)")
	save(text[:len(text)/2], 0)
	wantRead(t, source, "cut short")
}

// fixed is a Source of one tree, which pushes an edit when it is watched.
type fixed struct {
	unwatched
	tree model.Node
	err  error
}

func (f fixed) Read(context.Context, []string) (model.Node, error) { return f.tree, f.err }

func (f fixed) Watch(_ context.Context, _ []string, sink collector.Sink) error {
	sink.Push(func(model.Node) (model.Node, error) { return f.tree, nil })
	return nil
}

type pushes struct {
	collector.Sink
	errs *[]error
}

func (p pushes) Push(edit func(model.Node) (model.Node, error)) {
	_, err := edit(model.Node{})
	*p.errs = append(*p.errs, err)
}

func TestTextBesideTheModels(t *testing.T) {
	models := fixed{tree: must(xe.Decode([]byte(`{"Cisco-IOS-XE-native:native": {"version": "17.15"}}`)))}
	both := Beside(models, fixed{tree: must(xe.Decode([]byte(text)))})
	if tree := must(both.Read(t.Context(), nil)); !tree.Get("native").Exists() || !tree.Get("cli").Exists() {
		t.Error("a root is lacking")
	}
	wantRead(t, Beside(models, fixed{err: errors.New("no text")}), "no text")

	var errs []error
	if err := both.Watch(t.Context(), nil, pushes{errs: &errs}); err != nil || len(errs) != 1 || errs[0] == nil {
		t.Errorf("a pushed edit must fail, so that the text is read again: %v, %v", err, errs)
	}
}
