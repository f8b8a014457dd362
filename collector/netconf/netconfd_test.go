package netconf

import (
	"context"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/assess"
	netconfclient "github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/internal/client/sshconn"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

var everyNth = flag.Int("netconfd.every", 100, "of each kind of drift in the corpus, try the fixes of every nth run on netconfd")

// startNetconfd runs Debian's netconfd behind OpenSSH, with models that can hold the trees.
func startNetconfd(t *testing.T, datastore string, trees ...model.Node) Options {
	netconfd, sshd, subsystem := testenv.Program(t, "netconfd"), testenv.Program(t, "sshd"), testenv.Program(t, "netconf-subsystem")
	me, err := user.Current()
	must(t, err)
	if me.Uid == "0" {
		must(t, os.MkdirAll("/run/sshd", 0o755)) //nolint:gosec // sshd's empty chroot, as its package makes it
	}
	dir, err := os.MkdirTemp("", "netconfd") //nolint:usetesting // a test's own folder is too long for a socket's name
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	address := listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	must(t, listener.Close())

	// The server prefers a kind of key that known_hosts lacks, and the client's key is encrypted.
	hostPublic, hostKey, _ := ed25519.GenerateKey(nil)
	otherKey, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	clientPublic, clientKey, _ := ed25519.GenerateKey(nil)
	encoded := func(block *pem.Block, err error) string { must(t, err); return string(pem.EncodeToMemory(block)) }
	public := func(key ed25519.PublicKey) ssh.PublicKey { p, _ := ssh.NewPublicKey(key); return p }
	file := func(name, content string) string { return writeFile(t, filepath.Join(dir, name), content) }
	login := encoded(ssh.MarshalPrivateKey(clientKey, ""))
	if datastore == "candidate" {
		login = encoded(ssh.MarshalPrivateKeyWithPassphrase(clientKey, "", []byte("passphrase")))
	}

	socket := filepath.Join(dir, "ncx.sock")
	arguments := []string{"--no-startup", "--log-level=error", "--target=" + datastore, "--superuser=" + me.Username, "--port=" + port, "--ncxserver-sockname=" + socket}
	for name, text := range yangFor(trees) {
		arguments = append(arguments, "--module="+file(name+".yang", text))
	}
	run(t, dir, netconfd, arguments...)
	run(t, dir, sshd, "-D", "-e", "-f", os.DevNull,
		"-h", file("other", encoded(ssh.MarshalPrivateKey(otherKey, ""))), "-h", file("host", encoded(ssh.MarshalPrivateKey(hostKey, ""))),
		"-o", "ListenAddress="+address, "-o", "PidFile=none", "-o", "StrictModes=no", "-o", "UsePAM=no", "-o", "PasswordAuthentication=no",
		"-o", "AuthorizedKeysFile="+file("authorized", string(ssh.MarshalAuthorizedKey(public(clientPublic)))),
		"-o", "Subsystem=netconf "+subsystem+" --ncxserver-sockname="+port+"@"+socket)
	options := Options{SSH: sshconn.Options{
		Address:     address,
		KnownHosts:  file("known_hosts", knownhosts.Line([]string{address}, public(hostPublic))),
		Credentials: func() (string, string, error) { return me.Username, "passphrase", nil },
		PrivateKey:  func() ([]byte, error) { return []byte(login), nil },
	}}
	testenv.Eventually(t, "netconfd answers", func() bool {
		if _, err := os.Stat(socket); err != nil {
			return false
		}
		client, err := netconfclient.Dial(t.Context(), options)
		if err == nil {
			_ = client.Close()
		}
		return err == nil
	})
	return options
}

func run(t *testing.T, dir, program string, arguments ...string) {
	log, err := os.Create(filepath.Join(dir, filepath.Base(program)+".log"))
	must(t, err)
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir, command.Env, command.Stdout, command.Stderr = dir, append(os.Environ(), "HOME="+dir), log, log
	must(t, command.Start())
	t.Cleanup(func() {
		_, _ = command.Wait(), log.Close()
		if text, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("%s:\n%s", program, text[max(0, len(text)-2000):])
		}
	})
}

// yangFor returns, by name, modules with the nodes of the trees. netconfd cannot load Cisco's own.
func yangFor(trees []model.Node) map[string]string {
	children := map[*model.Schema][]*model.Schema{}
	var gather func(model.Node)
	gather = func(n model.Node) {
		for child := range n.Children() {
			if !slices.Contains(children[n.Schema], child.Schema) {
				children[n.Schema] = append(children[n.Schema], child.Schema)
			}
			gather(child)
		}
	}
	for _, tree := range trees {
		gather(tree)
	}
	bodies, imports := map[string]string{}, map[string][]string{}
	// define returns the statement of a node, or adds it to its own module where that is not its parent's.
	var define func(s *model.Schema, path string, above []string) string
	define = func(s *model.Schema, path string, above []string) string {
		name := localName(s)
		text := map[model.Shape]string{
			model.Container: "container %s {", model.Presence: "container %s { presence p;", model.Leaf: "leaf %s { type string;",
			model.LeafList: "leaf-list %s { type string;", model.List: "list %s { key '" + strings.Join(s.Keys, " ") + "';",
		}[s.Shape]
		text = fmt.Sprintf(text, name)
		if s.Ordered {
			text += " ordered-by user;"
		}
		for _, key := range s.Keys {
			text += " leaf " + key + " { type string; }"
		}
		for _, child := range children[s] {
			text += define(child, path+"/"+s.Module+":"+name, append(slices.Clip(above), s.Module))
		}
		text += "}\n"
		if s.Module == s.Parent().Module {
			return text
		}
		if path != "" {
			text = "augment '" + path + "' { " + text + "}\n"
		}
		bodies[s.Module] = text + bodies[s.Module]
		imports[s.Module] = append(imports[s.Module], above...)
		return ""
	}
	for _, root := range children[platform.Schema()] {
		define(root, "", nil)
	}
	for _, module := range slices.Collect(maps.Keys(bodies)) {
		for _, other := range slices.Compact(slices.Sorted(slices.Values(imports[module]))) {
			if other != module {
				bodies[module] = fmt.Sprintf("import %[1]s { prefix %[1]s; }\n%s", other, bodies[module])
			}
		}
		bodies[module] = fmt.Sprintf("module %[1]s { namespace %q; prefix %[1]s;\n%[3]s}\n", module, platform.Namespace(module), bodies[module])
	}
	return bodies
}

// patiently repeats a call that timed out: on a starved machine netconfd can still lose a session's first request.
func patiently(t *testing.T, call func(context.Context) error) (err error) {
	testenv.Eventually(t, "netconfd answers in time", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
		defer cancel()
		err = call(ctx)
		return !errors.Is(err, context.DeadlineExceeded)
	})
	return err
}

func write(t *testing.T, options Options, bodies ...string) error {
	return patiently(t, func(ctx context.Context) error {
		return netconfclient.NewWriter(options).Apply(ctx, nil, bodies...)
	})
}

func read(t *testing.T, source collector.Source, roots []string) (tree model.Node, err error) {
	err = patiently(t, func(ctx context.Context) (err error) {
		tree, err = source.Read(ctx, roots)
		return err
	})
	return tree, err
}

func asXML(tree model.Node) string { return string(platform.EncodeXML(tree)) }

// removal is the edit that removes every root of a tree.
func removal(tree model.Node) (body string) {
	for root := range tree.Children() {
		body += fmt.Sprintf(`<%s xmlns=%q xmlns:nc=%q nc:operation="remove"/>`, localName(root.Schema), platform.Namespace(root.Schema.Module), netconfclient.BaseNamespace)
	}
	return body
}

func localName(s *model.Schema) string { return s.Name[strings.IndexByte(s.Name, ':')+1:] }

func decode(t *testing.T, native string) model.Node {
	tree, err := platform.Decode([]byte(`{"Cisco-IOS-XE-native:native": {"version": "17.15", ` + native + `}}`))
	must(t, err)
	return tree
}

func TestNetconfd(t *testing.T) {
	// Many chunks' worth, with text that looks like framing.
	var loopbacks []string
	for i := range 300 {
		loopbacks = append(loopbacks, fmt.Sprintf(`{"name": %d, "description": "a <&> ]]> b\n##\n#%[1]d"}`, i))
	}
	tree := decode(t, `"hostname": "r1", "interface": {"Loopback": [`+strings.Join(loopbacks, ",")+`]}`)
	for _, datastore := range []string{"running", "candidate"} {
		t.Run(datastore, func(t *testing.T) {
			options := startNetconfd(t, datastore, tree)
			if _, err := read(t, open(t, options), nil); err == nil || !strings.Contains(err.Error(), "lacks native/version") {
				t.Fatalf("an empty datastore gave %v", err)
			}
			must(t, write(t, options, asXML(tree)))
			c := collect(t, New(options, platform))
			testenv.Eventually(t, "the tree is read", func() bool { return c.Latest().Tree.Digest() == tree.Digest() })

			edits := 0
			if err := write(t, options, asXML(decode(t, `"ip": {"domain": {"name": "not-in-the-model"}}`))); !errors.Is(err, netconfclient.ErrRefused) {
				t.Errorf("an edit outside the model gave %v", err)
			}
			username, _, _ := options.SSH.Credentials()
			testenv.Eventually(t, "netconf-config-change names the user", func() bool {
				edits++
				must(t, write(t, options, asXML(decode(t, fmt.Sprintf(`"hostname": "edit%d"`, edits)))))
				return c.Latest().Author == username
			})
			testenv.Eventually(t, "the last edit is read", func() bool { return hostname(c.Latest().Tree) == fmt.Sprint("edit", edits) })
		})
	}
}

func TestFixesOnNetconfd(t *testing.T) {
	type repair struct {
		run    corpus.Run
		live   model.Node
		bodies []string
	}
	var repairs []repair
	var trees []model.Node
	seen := map[string]int{}
	drifts := slices.DeleteFunc(corpus.Runs(t, "iosxe"), func(run corpus.Run) bool { return len(run.Findings) == 0 })
next:
	for _, run := range drifts {
		kind := run.Findings[0].Kind
		seen[kind]++
		if (seen[kind]-1)%*everyNth != 0 && filepath.Base(run.Folder) != "stale-bgp" {
			continue
		}
		r := repair{run: run, live: decode(t, `"ip": {}`).Merge(run.Tree(t, platform))}
		for _, finding := range run.Assess(t, platform, r.live) {
			if len(finding.GetFix().GetEdits()) == 0 {
				continue next
			}
			for _, edit := range finding.GetFix().GetEdits() {
				if edit.GetProtocol() == "netconf" {
					added, _ := platform.Decode([]byte("<data>" + edit.GetBody() + "</data>"))
					r.bodies, trees = append(r.bodies, edit.GetBody()), append(trees, added)
				}
			}
		}
		repairs, trees = append(repairs, r), append(trees, r.live)
	}
	options := startNetconfd(t, "running", trees...)
	source, tree := open(t, options), repairs[0].live
	for _, r := range repairs {
		failure := write(t, options, append([]string{removal(tree), asXML(r.live)}, r.bodies...)...)
		_, parts := r.run.TargetIntents(t, platform)
		var err error
		tree, err = read(t, source, assess.Roots(platform, parts))
		if err = errors.Join(failure, err); err != nil {
			t.Errorf("%s: %v, for %s", r.run, err, r.bodies)
			tree = r.live
		} else if left := r.run.Assess(t, platform, tree); len(left) > 0 {
			t.Errorf("%s: %v is left after %s", r.run, left, r.bodies)
		}
	}
	t.Logf("netconfd took the fixes of %d runs", len(repairs))
}
