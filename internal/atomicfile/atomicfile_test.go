package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func TestCopy(t *testing.T) {
	tests := map[string]struct {
		content  io.Reader
		wantErr  error
		wantText string
		wantMode os.FileMode
	}{
		"a whole stream replaces the file and makes it private": {strings.NewReader("new"), nil, "new", 0o600},
		"a broken stream leaves the file": {
			io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF)), io.ErrUnexpectedEOF, "old", 0o644,
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "file")
			if err := errors.Join(Write(path, []byte("old")), os.Chmod(path, 0o644)); err != nil {
				t.Fatal(err)
			}
			if err := Copy(path, test.content); !errors.Is(err, test.wantErr) {
				t.Fatalf("got the error %v, want %v", err, test.wantErr)
			}
			text, readErr := os.ReadFile(path)
			info, statErr := os.Stat(path)
			entries, listErr := os.ReadDir(dir)
			if err := errors.Join(readErr, statErr, listErr); err != nil {
				t.Fatal(err)
			}
			if string(text) != test.wantText || info.Mode().Perm() != test.wantMode {
				t.Errorf("got %q with mode %v, want %q with %v", text, info.Mode().Perm(), test.wantText, test.wantMode)
			}
			if len(entries) != 1 {
				t.Errorf("a temporary file is left: %v", entries)
			}
		})
	}
}
