// Package testenv gives tests what lies outside the repository, and skips them where it is absent.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// Root returns the repository's top folder.
func Root() string { return root }

// root is found before any test changes the working directory.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Shared returns the path of reference material in the folder "shared" beside the repository.
func Shared(t testing.TB, name string) string {
	t.Helper()
	skipIfShort(t)
	path := filepath.Join(Root(), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		Lacks(t, "../shared/"+name)
	}
	return path
}

// Program returns the path of an outside program.
func Program(t testing.TB, name string) string {
	t.Helper()
	skipIfShort(t)
	path, err := exec.LookPath(name)
	if err != nil {
		Lacks(t, "the program "+name)
	}
	return path
}

// skipIfShort keeps the slow tests out of the race detector's run, which uses -short.
func skipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out reference material and outside programs")
	}
}

// Lacks skips a test for want of something. Under NETDRIFT_TEST_REQUIRE, as in CI, it fails the test.
func Lacks(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("NETDRIFT_TEST_REQUIRE") != "" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Eventually waits until done reports true. Its deadline only ends a test that would hang.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
