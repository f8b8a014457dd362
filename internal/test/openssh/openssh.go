// Package openssh runs the real OpenSSH server on loopback, with a shell script that plays an IOS-XE command line.
package openssh

import (
	"crypto/ed25519"
	"encoding/pem"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

// commandLine greets with a banner that ends as a prompt does. It pages unless it is told not to and the file "pages" is absent.
const commandLine = `cd "$(dirname "$0")" || exit
printf 'Keep out.\nnoc#'
printf '\n\nsw1#'
paging=yes
while IFS= read -r line; do
  echo "$line" >> commands
  case $line in
  'terminal length 0') [ -e pages ] || paging= ;;
  'terminal width 0') ;;
  'show running-config')
    head -n 20 running-config
    if [ "$paging" ]; then
      stty -icanon -echo; printf ' --More-- '; head -c 1 > /dev/null; stty icanon echo
      printf '\b\b\b\b\b\b\b\b\b        \b\b\b\b\b\b\b\b\b'
    fi
    tail -n +21 running-config
    [ -e hangs-up ] && exit ;;
  *) echo "% Invalid input detected at '^' marker." ;;
  esac
  printf '\nsw1#'
done
`

// Device is a running server. KeyFile logs in as Username, and KnownHosts holds its host key.
type Device struct {
	Address, Username, KeyFile, KnownHosts string

	t   testing.TB
	dir string
}

// Start runs a server until the test ends, and skips the test where there is no sshd.
func Start(t testing.TB, runningConfig string) *Device {
	sshd := testenv.Program(t, "sshd")
	d := &Device{t: t, dir: t.TempDir()}
	me, err := user.Current()
	d.check(err)
	if me.Uid == "0" {
		d.check(os.MkdirAll("/run/sshd", 0o755)) // sshd's empty chroot, as its package makes it
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	d.check(err)
	d.Address, d.Username = listener.Addr().String(), me.Username
	d.check(listener.Close())

	hostFile, hostKey := d.newKey("host")
	keyFile, clientKey := d.newKey("client")
	d.KeyFile, d.KnownHosts = keyFile, d.write("known_hosts", knownhosts.Line([]string{d.Address}, hostKey)+"\n")
	d.Configure(runningConfig)
	server := exec.CommandContext(t.Context(), sshd, "-D", "-e", "-f", os.DevNull, "-h", hostFile,
		"-o", "ListenAddress="+d.Address, "-o", "PidFile=none", "-o", "StrictModes=no", "-o", "UsePAM=no", "-o", "PasswordAuthentication=no",
		"-o", "PrintLastLog=no", "-o", "AuthorizedKeysFile="+d.write("authorized", string(ssh.MarshalAuthorizedKey(clientKey))),
		"-o", "ForceCommand=/bin/sh "+d.write("cli.sh", commandLine))
	d.check(server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	testenv.Eventually(t, "sshd listens", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", d.Address)
		return err == nil && conn.Close() == nil
	})
	return d
}

// Configure replaces the running configuration.
func (d *Device) Configure(text string) {
	d.check(os.Rename(d.write("next", text), filepath.Join(d.dir, "running-config")))
}

// AlwaysPage makes the device page whatever it is told.
func (d *Device) AlwaysPage() { d.write("pages", "") }

// HangUp makes the device end the session once it has printed its configuration.
func (d *Device) HangUp() { d.write("hangs-up", "") }

// Commands returns all that the device was sent.
func (d *Device) Commands() []string {
	text, _ := os.ReadFile(filepath.Join(d.dir, "commands")) // there is no file before the first command
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

func (d *Device) newKey(name string) (file string, public ssh.PublicKey) {
	_, key, err := ed25519.GenerateKey(nil)
	d.check(err)
	block, err := ssh.MarshalPrivateKey(key, "")
	d.check(err)
	public, err = ssh.NewPublicKey(key.Public())
	d.check(err)
	return d.write(name, string(pem.EncodeToMemory(block))), public
}

func (d *Device) write(name, content string) string {
	path := filepath.Join(d.dir, name)
	d.check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (d *Device) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}
