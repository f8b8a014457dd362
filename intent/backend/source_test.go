package backend_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

var backendVariable = regexp.MustCompile(`^(AWS_|TF_|ARM_|AZURE_|GOOGLE_|CONSUL_|PG)`)

func TestMain(m *testing.M) {
	if script := os.Getenv("INTENT_TEST_SCRIPT"); script != "" {
		playCommand(script)
	}
	// Nothing of the developer's own account may take part, and nothing may be asked beyond loopback.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); backendVariable.MatchString(name) {
			os.Unsetenv(name)
		}
	}
	os.Setenv("AWS_CONFIG_FILE", os.DevNull)
	os.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	os.Setenv("CHECKPOINT_DISABLE", "1")
	goleak.VerifyTestMain(m)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func secret(text string) backend.Secret { return func() (string, error) { return text, nil } }

func open(t testing.TB, opts backend.Options) backend.Source {
	t.Helper()
	source, err := backend.Open(opts)
	check(t, err)
	t.Cleanup(func() { check(t, source.Close()) })
	return source
}

func write(t testing.TB, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

// age makes a file old enough for its timestamps to be trusted.
func age(t testing.TB, path string) {
	t.Helper()
	check(t, os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
}

// fetched sums up a Fetch: for each document its serial, "unchanged" or "absent".
func fetched(t *testing.T, source backend.Source) map[string]string {
	t.Helper()
	results, err := fetchAll(t, source)
	check(t, err)
	summary := map[string]string{}
	for _, result := range results {
		switch {
		case errors.Is(result.Err, intent.ErrAbsent):
			summary[result.Name] = "absent"
		case result.Err != nil:
			summary[result.Name] = result.Err.Error()
		case result.Unchanged:
			summary[result.Name] = "unchanged"
		default:
			summary[result.Name] = fmt.Sprint(result.Document.Serial)
		}
	}
	return summary
}

func wantFetch(t *testing.T, source backend.Source, want string) {
	t.Helper()
	summary := fetched(t, source)
	for name, got := range summary {
		if got != want || len(summary) != 1 || strings.Contains(name, "CANARY") {
			t.Fatalf("fetched %v, want %s", summary, want)
		}
	}
}

func wantFailure(t *testing.T, source backend.Source, cause error, words string) {
	t.Helper()
	results, err := fetchAll(t, source)
	if err == nil {
		err = results[0].Err
	}
	wantError(t, err, cause, words)
}

func wantLock(t *testing.T, source backend.Source, name string, want backend.LockState) {
	t.Helper()
	if got := source.Lock(t.Context(), name); got != want {
		t.Fatalf("the lock is %v, want %v", got, want)
	}
}

func wantSignal(t *testing.T, source backend.Source) {
	t.Helper()
	testenv.Eventually(t, "the source signals a change", func() bool { return len(source.Changes()) > 0 })
	<-source.Changes()
}

func TestBadSourceOptions(t *testing.T) {
	for words, opts := range map[string]backend.Options{
		"either a source or": {},
		"a source or a":      {Location: "a", Command: []string{"b"}},
		"oss://":             {Location: "oss://bucket/key"},
		"gs://BUCKET":        {Location: "gs://bucket"},
		"azurerm://ACCOUNT":  {Location: "azurerm://account/container/key?sig=CANARY"},
		"consul://HOST":      {Location: "consul://host"},
		"postgres://USER":    {Location: "postgres://user:CANARY%@host/"},
		"plan: ":             {Location: "a", Plan: "s3://bucket"},
		"not a valid URL":    {Location: "https://user:CANARY%@host/"},
		"s3://BUCKET/KEY":    {Location: "s3://bucket"},
		"or neither":         {Location: "s3://bucket/key", S3: backend.S3Options{AccessKey: "a"}},
		"an endpoint":        {Location: "s3://bucket/key", S3: backend.S3Options{Endpoint: "minio:9000"}},
		"hcp://":             {Location: "hcp://organization"},
		"not closed":         {Location: "states/[a"},
		"in exclude":         {Location: "states/*", Exclude: []string{"{a"}},
	} {
		_, err := backend.Open(opts)
		wantError(t, err, nil, words)
	}
}

func TestFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not [a] glob")
	path := filepath.Join(dir, "terraform.tfstate")
	source := open(t, backend.Options{Location: "terraform.tfstate", Dir: dir})
	wantFailure(t, source, intent.ErrAbsent, "terraform.tfstate: not found")

	write(t, path, state(1))
	wantFetch(t, source, "1")
	wantFetch(t, source, "unchanged")
	write(t, path, state(2)) // the same size, perhaps within one tick of the clock
	wantFetch(t, source, "2")
	age(t, path)
	wantFetch(t, source, "unchanged")
	write(t, path+".new", state(3)) // the same size and time, as rsync leaves it
	age(t, path+".new")
	check(t, os.Rename(path+".new", path))
	wantFetch(t, source, "3")

	write(t, path, "")
	wantFailure(t, source, intent.ErrEmpty, "empty")
	write(t, path, state(3)[:200])
	wantFailure(t, source, intent.ErrTruncated, "truncated")
	write(t, path, state(3))
	wantFetch(t, source, "3")

	write(t, filepath.Join(dir, ".terraform.tfstate.lock.info"), `{"Operation":"OperationTypeApply"}`)
	wantLock(t, source, "terraform.tfstate", backend.LockFree) // as after kill -9

	wantFailure(t, open(t, backend.Options{Location: dir}), nil, "not a regular file")
	if os.Geteuid() > 0 {
		check(t, os.Chmod(path, 0))
		wantFailure(t, source, intent.ErrDenied, "may not read")
	}
}

func TestLargeFileIsKnownByItsDigest(t *testing.T) {
	path, padding := filepath.Join(t.TempDir(), "terraform.tfstate"), "{"+strings.Repeat(`"pad":"`+strings.Repeat("x", 1<<10)+`",`, 9<<10)
	source := open(t, backend.Options{Location: path})
	for i, want := range []string{"1", "unchanged", "2"} {
		write(t, path, padding+state(1 + i/2)[1:])
		wantFetch(t, source, want)
	}
}

func TestGlob(t *testing.T) {
	dir := t.TempDir()
	source := open(t, backend.Options{Location: "live/**/*.tfstate", Dir: dir})
	wantFailure(t, source, intent.ErrAbsent, "nothing matches")

	const a, b = "live/a/terraform.tfstate", "live/b/terraform.tfstate.d/lab/terraform.tfstate"
	write(t, filepath.Join(dir, a), state(1))
	write(t, filepath.Join(dir, b), state(2))
	write(t, filepath.Join(dir, "live/a/.terraform/terraform.tfstate"), `{"version":3,"backend":{}}`)
	check(t, os.Symlink("..", filepath.Join(dir, "live/a/loop")))
	equal(t, fetched(t, source), map[string]string{a: "1", b: "2"})

	write(t, filepath.Join(dir, b), emptyState)
	equal(t, fetched(t, source), map[string]string{a: "unchanged", b: "9"})

	check(t, os.Remove(filepath.Join(dir, a)))
	equal(t, fetched(t, source), map[string]string{b: "unchanged"})
	write(t, filepath.Join(dir, a), state(1))
	equal(t, fetched(t, source), map[string]string{a: "1", b: "unchanged"})

	source = open(t, backend.Options{Location: "live/**/*.tfstate", Exclude: []string{"**/lab/*"}, Dir: dir})
	equal(t, fetched(t, source), map[string]string{a: "1"})
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		location, name string
		want           bool
	}{
		{"live/**/*.tfstate", "live/a/b.tfstate", true},
		{"./live/*.tfstate", "live/b.tfstate", true},
		{"../*.tfstate", "../b.tfstate", true},
		{"**/*.tfstate", "../b.tfstate", false},
		{"live/*.tfstate", "other/b.tfstate", false},
		{"live/*.tfstate", "live/old.tfstate", false},
		{"/srv/live/*.tfstate", "live/b.tfstate", false},
		{"s3://states/*/core", "s3://states/a/core", true},
		{"s3://states/*/core", "s3://others/a/core", false},
		{"hcp://example/campus-*", "example/campus-a", true},
		{"hcp://example/campus-*", "example/wan", false},
		{"https://example.net/a", "https://example.net/b", false},
	} {
		source := open(t, backend.Options{Location: c.location, Exclude: []string{"live/old.tfstate"}, Dir: "/srv"})
		if got := source.Matches(c.name); got != c.want {
			t.Errorf("%s matches %s: %v", c.location, c.name, got)
		}
	}
}

func TestGlobFollowsALinkedFolder(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	write(t, filepath.Join(elsewhere, "a.tfstate"), state(1))
	check(t, os.Symlink(elsewhere, filepath.Join(dir, "site")))
	equal(t, fetched(t, open(t, backend.Options{Location: "*/*.tfstate", Dir: dir})), map[string]string{"site/a.tfstate": "1"})
}

func TestChanges(t *testing.T) {
	for _, location := range []string{"terraform.tfstate", "*.tfstate"} {
		dir := t.TempDir()
		source := open(t, backend.Options{Location: location, Dir: dir})
		source.Changes()
		write(t, filepath.Join(dir, "terraform.tfstate"), state(1))
		wantSignal(t, source)
		wantFetch(t, source, "1")
	}
}

func TestChangesOfAConfigMap(t *testing.T) {
	dir := t.TempDir()
	publish := func(serial int) {
		version := fmt.Sprint("..", serial)
		write(t, filepath.Join(dir, version, "a.tfstate"), state(serial))
		check(t, os.Symlink(version, filepath.Join(dir, "..data_tmp")))
		check(t, os.Rename(filepath.Join(dir, "..data_tmp"), filepath.Join(dir, "..data")))
	}
	publish(1)
	check(t, os.Symlink("..data/a.tfstate", filepath.Join(dir, "a.tfstate")))
	source := open(t, backend.Options{Location: "**/*.tfstate", Dir: dir})
	source.Changes()
	wantFetch(t, source, "1")
	for serial := 2; serial <= 3; serial++ {
		publish(serial)
		wantSignal(t, source)
		wantFetch(t, source, fmt.Sprint(serial))
	}
}

// playCommand makes the test binary the program that a command source runs.
func playCommand(script string) {
	switch script {
	case "print":
		fmt.Print(contents("terraform.tfstate"))
	case "hang":
		time.Sleep(time.Minute)
	default:
		fmt.Print(state(1))
		_, _ = io.WriteString(os.Stderr, script)
		os.Exit(3)
	}
	os.Exit(0)
}

func TestCommand(t *testing.T) {
	opts := backend.Options{Command: []string{must(os.Executable()), "CANARY-argument"}, Dir: t.TempDir()}
	source := open(t, opts)
	t.Setenv("INTENT_TEST_SCRIPT", "print")
	write(t, filepath.Join(opts.Dir, "terraform.tfstate"), state(1))
	wantFetch(t, source, "1")
	wantFetch(t, source, "unchanged")
	wantLock(t, source, filepath.Base(opts.Command[0]), backend.LockUnknown)

	for message, cause := range map[string]error{
		"CANARY": nil, "CANARY AccessDenied": intent.ErrDenied, "CANARY: connection refused": intent.ErrUnreachable,
	} {
		t.Setenv("INTENT_TEST_SCRIPT", message)
		wantFailure(t, source, cause, "exit status 3")
	}

	t.Setenv("INTENT_TEST_SCRIPT", "hang")
	opts.Timeout = 200 * time.Millisecond
	wantFailure(t, open(t, opts), intent.ErrUnreachable, "did not end in time")
	wantFailure(t, open(t, backend.Options{Command: []string{filepath.Join(opts.Dir, "none")}}), nil, "cannot start")
}

func fetchAll(t testing.TB, source backend.Source) (results []backend.Result, err error) {
	err = source.Fetch(t.Context(), func(result backend.Result) { results = append(results, result) })
	return results, err
}

func TestARewriteIsWaitedOut(t *testing.T) {
	for name, interrupt := range map[string]func(path string) error{
		"emptied": func(path string) error { return os.Truncate(path, 0) },
		"cut":     func(path string) error { return os.Truncate(path, 100) },
		"removed": os.Remove,
	} {
		for _, location := range []string{"a.tfstate", "*.tfstate"} {
			t.Run(name+" "+location, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					dir := t.TempDir()
					path := filepath.Join(dir, "a.tfstate")
					source := open(t, backend.Options{Location: location, Dir: dir})
					write(t, path, state(1))
					wantFetch(t, source, "1")
					check(t, interrupt(path))
					time.AfterFunc(400*time.Millisecond, func() { write(t, path, state(22)) })
					wantFetch(t, source, "22")
				})
			})
		}
	}
}

func BenchmarkUnchangedFetch(b *testing.B) {
	path := filepath.Join(b.TempDir(), "terraform.tfstate")
	write(b, path, "{"+strings.Repeat(`"pad":0,`, 2e6)+state(1)[1:])
	age(b, path)
	source := open(b, backend.Options{Location: path})
	must(fetchAll(b, source))
	for b.Loop() {
		if !must(fetchAll(b, source))[0].Unchanged {
			b.Fatal("the state was read again")
		}
	}
}
