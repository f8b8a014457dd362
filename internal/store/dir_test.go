package store_test

import (
	"bytes"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

func openDir(t *testing.T, path string, files map[string]string) *store.Dir {
	t.Helper()
	for name, text := range files {
		file := filepath.Join(path, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	dir, err := store.OpenDir(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = dir.Close() })
	return dir
}

func TestADamagedMaskKeyIsRefusedAndKept(t *testing.T) {
	for _, damaged := range []string{"", "0123", strings.Repeat("z", 64)} {
		path := t.TempDir()
		_, err := openDir(t, path, map[string]string{"mask.key": damaged}).MaskKey(slog.New(slog.DiscardHandler))
		if err == nil || !strings.Contains(err.Error(), "mask.key is damaged") {
			t.Errorf("%q: got %v", damaged, err)
		}
		if kept, _ := os.ReadFile(filepath.Join(path, "mask.key")); string(kept) != damaged {
			t.Errorf("%q was replaced by %q", damaged, kept)
		}
	}
}

func TestOnlyALostMaskKeyIsWarnedOf(t *testing.T) {
	for file, wantWarning := range map[string]bool{"notes.txt": false, "store/data": true} {
		var logged bytes.Buffer
		if _, err := openDir(t, t.TempDir(), map[string]string{file: ""}).MaskKey(slog.New(slog.NewTextHandler(&logged, nil))); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(logged.String(), "lost its mask.key") != wantWarning {
			t.Errorf("beside %s, the log has %q", file, logged.String())
		}
	}
}

func TestGitTakesOnlyWhatIsNotTheDaemons(t *testing.T) {
	git := testenv.Program(t, "git")
	checkout := t.TempDir()
	files := map[string]string{
		"site.yaml": "", ".gitignore": "*.bak", "old.bak": "",
		"store/data": "", "events/data": "", "cache/data": "", "inventory.json": "",
	}
	dir := openDir(t, filepath.Join(checkout, "data"), files)
	if _, err := dir.Token(); err != nil {
		t.Fatal(err)
	}
	if _, err := dir.MaskKey(slog.New(slog.DiscardHandler)); err != nil {
		t.Fatal(err)
	}
	if err := exec.CommandContext(t.Context(), git, "init", "-q", checkout).Run(); err != nil {
		t.Fatal(err)
	}
	untracked, err := exec.CommandContext(t.Context(), git, "-C", checkout, "ls-files", "--others", "--exclude-standard").Output()
	if want := "data/.gitignore\ndata/site.yaml\n"; err != nil || string(untracked) != want {
		t.Errorf("git would add %q (%v), want %q", untracked, err, want)
	}
}
