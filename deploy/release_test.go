package deploy

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

// releaseSettings returns those of deploy/release, under which all builds here share their compiled packages.
// The first one compiles every dependency again, which takes minutes, so these tests run only as in CI.
func releaseSettings(t *testing.T) []string {
	t.Helper()
	if os.Getenv("NETDRIFT_TEST_REQUIRE") == "" || testing.Short() {
		t.Skip("builds a release; set NETDRIFT_TEST_REQUIRE=1")
	}
	return []string{"CGO_ENABLED=0", "GOFLAGS=-trimpath"}
}

// playsTheDemo runs an installed binary far from the checkout.
func playsTheDemo(t *testing.T, binary string) {
	t.Helper()
	cmd := command(t, binary, "demo")
	cmd.Dir = t.TempDir()
	wantAll(t, run(t, cmd), demoEnding)
}

// demoEnding is in the demo's last story.
const demoEnding = "drift.opened fabric"

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestAReleaseInstallsAndRuns(t *testing.T) {
	releaseSettings(t)
	dist := t.TempDir()
	release := command(t, "bash", "release", "v1.2.3", "linux/"+runtime.GOARCH)
	release.Env = append(release.Env, "DIST="+dist)
	run(t, release)
	built := func(pattern string) string {
		files, _ := filepath.Glob(filepath.Join(dist, pattern))
		if len(files) != 1 {
			t.Fatalf("%s matches %q", pattern, files)
		}
		return files[0]
	}
	sums := command(t, "sha256sum", "--check", "SHA256SUMS")
	sums.Dir = dist
	wantAll(t, run(t, sums), ".deb: OK", ".rpm: OK", ".tar.gz: OK")

	contents := []string{"/usr/lib/systemd/system/netdrift.service", "/etc/netdrift/netdrift.yaml", "/usr/share/netdrift/prometheus/rules.yaml"}
	wantAll(t, run(t, command(t, "rpm", "--dbpath", t.TempDir(), "-qlp", built("*.rpm"))), append(contents, "/usr/bin/netdrift")...)

	// Unpacked, not installed: the package's scripts would speak to this machine's systemd.
	root := t.TempDir()
	run(t, command(t, "dpkg", "--extract", built("*.deb"), root))
	for _, file := range contents {
		_, err := os.Stat(filepath.Join(root, file))
		check(t, err)
	}
	if info, err := os.Stat(filepath.Join(root, "etc/netdrift/write-password")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the password file is not its owner's alone: %v, %v", info, err)
	}
	playsTheDemo(t, filepath.Join(root, "usr/bin/netdrift"))

	run(t, command(t, "tar", "-xf", built("*.tar.gz"), "-C", root, "--strip-components=1"))
	wantAll(t, run(t, command(t, filepath.Join(root, "netdrift"), "--version")), "1.2.3")
}

// The module comes from the checkout's HEAD, and its dependencies from the module cache. Nothing is downloaded.
func TestGoInstallFromAGitURL(t *testing.T) {
	const module = "github.com/netdrift/netdrift"
	settings, dir := releaseSettings(t), t.TempDir()
	netdrift(t) // fills the module cache
	cache := strings.TrimSpace(run(t, command(t, "go", "env", "GOMODCACHE")))
	commit := strings.TrimSpace(run(t, command(t, "git", "rev-parse", "HEAD")))
	install := command(t, "go", "install", "-modcacherw", "-ldflags=-s -w", module+"/cmd/netdrift@"+commit)
	install.Dir = dir
	install.Env = append(append(install.Env, settings...),
		"GOBIN="+dir, "GOMODCACHE="+filepath.Join(dir, "modules"), "GOPROXY=file://"+cache+"/cache/download", "GONOPROXY="+module, "GOSUMDB=off",
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+filepath.Clean(testenv.Root())+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	run(t, install)
	playsTheDemo(t, filepath.Join(dir, "netdrift"))
}

// The first stage needs a registry, so a folder with what it would have made stands in for it.
func TestTheImagesFinalStageRuns(t *testing.T) {
	settings, dir := releaseSettings(t), t.TempDir()
	buildah := func(args ...string) string {
		cmd := command(t, "buildah", append([]string{"--root", dir + "/storage", "--runroot", dir + "/run", "--storage-driver=vfs"}, args...)...)
		cmd.Env = append(cmd.Env, "BUILDAH_ISOLATION=chroot")
		return run(t, cmd)
	}
	if os.Geteuid() != 0 {
		testenv.Lacks(t, "root, to run an image as its own user")
	}
	stage := filepath.Join(dir, "stage")
	write(t, stage+"/etc/ssl/certs/ca-certificates.crt", "")
	check(t, os.MkdirAll(stage+"/out/empty", 0o755))
	compile := command(t, "go", "build", "-ldflags=-s -w", "-o", stage+"/out/netdrift", "../cmd/netdrift")
	compile.Env = append(compile.Env, settings...)
	run(t, compile)
	dockerfile := read(t, "Dockerfile")
	final := write(t, dir+"/context/Dockerfile", dockerfile[strings.LastIndex(dockerfile, "\nFROM "):])

	buildah("build", "--pull-never", "--build-context", "build="+stage, "--tag", "netdrift", filepath.Dir(final))
	wantAll(t, buildah("inspect", "--type=image", "--format={{.OCIv1.Config.User}} {{.OCIv1.Config.Entrypoint}}", "netdrift"), "65532:65532 [/usr/bin/netdrift]")
	container := strings.TrimSpace(buildah("from", "--pull-never", "netdrift"))
	wantAll(t, buildah("run", container, "/usr/bin/netdrift", "demo"), demoEnding)
}
