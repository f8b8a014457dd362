package backend_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

// project is a configuration that real OpenTofu applies. Its provider is built in, so nothing is downloaded.
type project struct {
	t         *testing.T
	tofu, dir string
}

func newProject(t *testing.T, settings string) project {
	p := project{t, testenv.Program(t, "tofu"), t.TempDir()}
	write(t, filepath.Join(p.dir, "main.tf"), "terraform {\n"+settings+"\n}\n"+`
		variable "vlan" { default = "ten" }
		resource "terraform_data" "vlan" { input = var.vlan }`)
	p.run("init")
	return p
}

func (p project) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), p.tofu, args...)
	cmd.Dir = p.dir
	return cmd
}

func (p project) run(args ...string) {
	p.t.Helper()
	if output, err := p.command(args...).CombinedOutput(); err != nil {
		p.t.Fatalf("tofu %v: %v\n%s", args, err, output)
	}
}

// applyUnderWatch applies a VLAN, and checks the lock while OpenTofu waits for approval and after it.
func (p project) applyUnderWatch(source backend.Source, name, vlan string) {
	p.t.Helper()
	cmd := p.command("apply", "-var", "vlan="+vlan)
	approval := must(cmd.StdinPipe())
	check(p.t, cmd.Start())
	testenv.Eventually(p.t, "the apply holds the lock", func() bool { return source.Lock(p.t.Context(), name) == backend.LockApply })
	must(io.WriteString(approval, "yes\n"))
	check(p.t, cmd.Wait())
	wantLock(p.t, source, name, backend.LockFree)
}

func wantVLAN(t *testing.T, source backend.Source, vlan string) {
	t.Helper()
	result := must(fetchAll(t, source))[0]
	if result.Document == nil || !bytes.Contains(result.Document.Resources[0].Attributes, []byte(vlan)) {
		t.Fatalf("got %+v, want the VLAN %s", result, vlan)
	}
	wantFetch(t, source, "unchanged")
}

func TestOpenTofuLocalAndEncrypted(t *testing.T) {
	p := newProject(t, `encryption {
		key_provider "pbkdf2" "k" {
			passphrase    = "`+passphrase+`"
			hash_function = "sha256"
			iterations    = 200000
		}
		method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
		state { method = method.aes_gcm.m }
	}`)
	source := open(t, backend.Options{Location: "terraform.tfstate", Dir: p.dir, Passphrase: secret(passphrase)})
	pulled := open(t, backend.Options{Command: []string{p.tofu, "state", "pull"}, Dir: p.dir})
	source.Changes()
	p.applyUnderWatch(source, "terraform.tfstate", "twenty")
	wantSignal(t, source)
	wantVLAN(t, source, "twenty")
	wantVLAN(t, pulled, "twenty")
}

func TestOpenTofuOverHTTP(t *testing.T) {
	s := newServer(t)
	var store func(stored []byte)
	store = func(stored []byte) {
		s.handle("/state", func(w http.ResponseWriter, r *http.Request) {
			switch user, password, _ := r.BasicAuth(); {
			case user != "u" || password != "CANARY":
				w.WriteHeader(http.StatusUnauthorized)
			case r.Method == http.MethodPost:
				store(must(io.ReadAll(r.Body)))
			case stored == nil:
				w.WriteHeader(http.StatusNotFound)
			default:
				must(w.Write(stored))
			}
		})
	}
	store(nil)
	p := newProject(t, `backend "http" {
		address                = "`+s.URL+`/state"
		username               = "u"
		password               = "CANARY"
		skip_cert_verification = true
	}`)
	source := open(t, backend.Options{Location: s.URL + "/state", TLS: s.trust, Username: "u", Password: secret("CANARY")})
	wantFailure(t, source, intent.ErrAbsent, "404")
	wantFailure(t, open(t, backend.Options{Command: []string{p.tofu, "state", "pull"}, Dir: p.dir}), intent.ErrAbsent, "placeholder")
	for _, vlan := range []string{"twenty", "thirty"} {
		p.run("apply", "-auto-approve", "-var", "vlan="+vlan)
		wantVLAN(t, source, vlan)
	}
}

const minioUser, minioPassword = "netdrift", "CANARY-minio"

func startMinIO(t *testing.T) (endpoint string, client *s3.Client, stop func()) {
	program := testenv.Program(t, "minio")
	listener := must((&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	check(t, listener.Close())
	endpoint = "http://" + listener.Addr().String()

	cmd := exec.CommandContext(t.Context(), program, "server", "--address", listener.Addr().String(), "--certs-dir", t.TempDir(), t.TempDir())
	cmd.Env = append(os.Environ(), "MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_ROOT_USER="+minioUser, "MINIO_ROOT_PASSWORD="+minioPassword)
	check(t, cmd.Start())
	stop = sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	t.Cleanup(stop)

	client = s3.New(s3.Options{
		BaseEndpoint: &endpoint, UsePathStyle: true, Region: "us-east-1", RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider(minioUser, minioPassword, ""),
	})
	testenv.Eventually(t, "MinIO takes a bucket", func() bool {
		_, err := client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: aws.String("states")})
		return err == nil
	})
	return endpoint, client, stop
}

func TestOpenTofuOnMinIO(t *testing.T) {
	endpoint, client, stop := startMinIO(t)
	t.Setenv("AWS_ACCESS_KEY_ID", minioUser)
	t.Setenv("AWS_SECRET_ACCESS_KEY", minioPassword)
	p := newProject(t, fmt.Sprintf(`backend "s3" {
		bucket                      = "states"
		key                         = "net/core.tfstate"
		region                      = "us-east-1"
		endpoints                   = { s3 = %q, sts = %[1]q, iam = %[1]q }
		use_path_style              = true
		use_lockfile                = true
		skip_credentials_validation = true
		skip_requesting_account_id  = true
		skip_metadata_api_check     = true
	}`, endpoint))
	const location, lab = "s3://states/net/core.tfstate", "s3://states/env:/lab/net/core.tfstate"
	at := func(location string, opts backend.S3Options) backend.Source {
		opts.Endpoint = endpoint
		return open(t, backend.Options{Location: location, S3: opts})
	}
	put := func(key, text string) {
		must(client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: aws.String("states"), Key: &key, Body: strings.NewReader(text)}))
	}

	source := at(location, backend.S3Options{})
	wantFailure(t, source, intent.ErrAbsent, "NoSuchKey")
	p.applyUnderWatch(source, location, "twenty")
	wantVLAN(t, source, "twenty")

	p.run("workspace", "new", "lab")
	all := at(location, backend.S3Options{Workspace: "*"})
	p.applyUnderWatch(all, lab, "thirty")
	wantVLAN(t, at(location, backend.S3Options{Workspace: "lab"}), "thirty")
	fetched(t, all)
	equal(t, fetched(t, all), map[string]string{location: "unchanged", lab: "unchanged"})

	put("net/core.tfstate.tflock", `{"Operation":"OperationTypePlan"}`)
	wantLock(t, all, location, backend.LockOther)
	wantLock(t, all, lab, backend.LockFree)
	equal(t, len(fetched(t, at("s3://states/**", backend.S3Options{}))), 2)

	t.Setenv("AWS_ENDPOINT_URL_STS", endpoint)
	wantVLAN(t, at(location, backend.S3Options{RoleARN: "arn:xxx:xxx:xxx:xxxx:role/reader"}), "twenty")

	password := "CANARY-wrong"
	rotating := at(location, backend.S3Options{AccessKey: minioUser, SecretKey: func() (string, error) { return password, nil }})
	wantFailure(t, rotating, intent.ErrDenied, "SignatureDoesNotMatch")
	wantLock(t, rotating, location, backend.LockUnknown)
	password = minioPassword
	wantVLAN(t, rotating, "twenty")

	wantFailure(t, at("s3://other/key", backend.S3Options{}), intent.ErrAbsent, "NoSuchBucket")
	put("net/core.tfstate", "")
	wantFailure(t, source, intent.ErrEmpty, location+": empty")
	put("net/core.tfstate", state(1)[:200])
	wantFailure(t, source, intent.ErrTruncated, location+": truncated")
	stop()
	wantFailure(t, source, intent.ErrUnreachable, "connection refused")
	wantFailure(t, all, intent.ErrUnreachable, "listing the bucket")
}
