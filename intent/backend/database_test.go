//go:build unix

package backend_test

import (
	"database/sql"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

func freePort(t *testing.T) string {
	listener := must((&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	check(t, listener.Close())
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// serve runs a server until the test ends.
func serve(t *testing.T, cmd *exec.Cmd) {
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) }
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // It ends by the signal.
}

// startPostgres returns the address of a server whose user "terraform" has the password CANARY.
func startPostgres(t *testing.T) string {
	if found := must(filepath.Glob("/usr/lib/postgresql/*/bin")); len(found) > 0 { // Debian keeps the programs off the PATH.
		t.Setenv("PATH", os.Getenv("PATH")+":"+found[0])
	}
	initdb, postgres := testenv.Program(t, "initdb"), testenv.Program(t, "postgres")
	dir := must(os.MkdirTemp("", "postgres")) //nolint:usetesting // another user must be able to reach it
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	check(t, os.WriteFile(filepath.Join(dir, "password"), []byte("CANARY"), 0o644))
	var owner syscall.SysProcAttr
	if os.Geteuid() == 0 { // PostgreSQL does not run as root.
		id := must(strconv.Atoi(must(user.Lookup("nobody")).Uid))
		owner.Credential = &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}
		check(t, os.Chown(dir, id, id))
	}
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, append(args, "-D", "data")...)
		cmd.Dir, cmd.SysProcAttr = dir, &owner
		return cmd
	}
	if output, err := command(initdb, "--no-sync", "--auth=password", "--username=terraform", "--pwfile=password").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	port := freePort(t)
	serve(t, command(postgres, "-F", "-h", "127.0.0.1", "-p", port, "-k", dir))
	return "127.0.0.1:" + port + "/postgres?sslmode=disable"
}

func TestOpenTofuOnPostgres(t *testing.T) {
	address := startPostgres(t)
	location := "postgres://terraform:CANARY@" + address
	db := must(sql.Open("postgres", location))
	defer db.Close()
	testenv.Eventually(t, "PostgreSQL answers", func() bool { return db.PingContext(t.Context()) == nil })

	const name = "terraform_remote_state/default"
	source := open(t, backend.Options{Location: location})
	wantFailure(t, source, intent.ErrAbsent, "undefined_table")
	p := newProject(t, `backend "pg" { conn_str = "`+location+`" }`)
	p.applyUnderWatch(source, name, "twenty")
	wantVLAN(t, source, "twenty")

	p.run("workspace", "new", "lab")
	byCode := open(t, backend.Options{Directory: p.dir})
	all := open(t, backend.Options{Location: location, Postgres: backend.PostgresOptions{Workspace: "*"}})
	p.applyUnderWatch(all, "terraform_remote_state/lab", "thirty")
	equal(t, len(fetched(t, all)), 2)
	equal(t, must(fetchAll(t, byCode))[0].Name, "terraform_remote_state/lab")

	must(db.ExecContext(t.Context(), `CREATE ROLE reader LOGIN PASSWORD 'CANARY-reader'`))
	password := "CANARY-wrong"
	reader := open(t, backend.Options{Location: "postgres://" + address, Username: "reader", Password: func() (string, error) { return password, nil }})
	wantFailure(t, reader, intent.ErrDenied, "invalid_password")
	password = "CANARY-reader"
	wantFailure(t, reader, intent.ErrDenied, "insufficient_privilege")
	wantLock(t, reader, name, backend.LockUnknown)
	must(db.ExecContext(t.Context(), `GRANT USAGE ON SCHEMA terraform_remote_state TO reader; GRANT SELECT ON terraform_remote_state.states TO reader`))
	wantVLAN(t, reader, "twenty")
	wantLock(t, reader, name, backend.LockFree)

	wantFailure(t, open(t, backend.Options{Location: location, Postgres: backend.PostgresOptions{Workspace: "none"}}), intent.ErrAbsent, "no such workspace")
	wantFailure(t, open(t, backend.Options{Location: location, Postgres: backend.PostgresOptions{Workspace: "none-*"}}), intent.ErrAbsent, "nothing matches")
	wantFailure(t, open(t, backend.Options{Location: "postgres://u:CANARY@127.0.0.1:" + freePort(t)}), intent.ErrUnreachable, "refused")
}

func TestOpenTofuOnConsul(t *testing.T) {
	port := freePort(t)
	settings := fmt.Sprintf(`disable_update_check = true
		ports { http = %s, server = %s, serf_lan = %s, serf_wan = -1, dns = -1, grpc = -1 }
		connect { enabled = false }`, port, freePort(t), freePort(t))
	serve(t, exec.CommandContext(t.Context(), testenv.Program(t, "consul"), "agent", "-dev", "-bind", "127.0.0.1", "-hcl", settings))
	location := "consul://127.0.0.1:" + port + "/net/core"
	source := open(t, backend.Options{Location: location})
	testenv.Eventually(t, "Consul has registered itself", func() bool {
		response, err := http.Get("http://127.0.0.1:" + port + "/v1/health/state/passing")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK && response.ContentLength != 3
	})
	wantFailure(t, source, intent.ErrAbsent, "404")

	p := newProject(t, `backend "consul" {
		address = "127.0.0.1:`+port+`"
		path    = "net/core"
		gzip    = true
	}`)
	p.applyUnderWatch(source, location, "twenty")
	wantVLAN(t, source, "twenty")

	// Hashes do not compress, so this state is split into chunks.
	write(t, filepath.Join(p.dir, "large.tf"), `output "large" {
		value = join("", flatten([for a in range(12) : [for b in range(1000) : base64sha512("${a}-${b}")]]))
	}`)
	p.run("apply", "-auto-approve", "-var", "vlan=thirty")
	wantVLAN(t, source, "thirty")
	equal(t, len(fetched(t, open(t, backend.Options{Location: strings.TrimSuffix(location, "core") + "**"}))), 1)
	equal(t, must(fetchAll(t, open(t, backend.Options{Directory: p.dir})))[0].Name, location)
}
