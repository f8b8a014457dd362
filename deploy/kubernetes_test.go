package deploy

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

// overlays gives the config of each.
var overlays = map[string]string{"single": "kubernetes/base/netdrift.yaml", "cluster": "kubernetes/overlays/cluster/netdrift.yaml"}

// manifests renders an overlay through the manual's kustomization, which adds the remediator.
func manifests(t *testing.T, overlay string) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.CopyFS(filepath.Join(dir, "kubernetes"), os.DirFS("kubernetes")))
	example := regexp.MustCompile("(?s)```yaml\n(namespace:.*?)```").FindStringSubmatch(read(t, "../docs/deployment.md"))[1]
	write(t, filepath.Join(dir, "kustomization.yaml"), strings.Replace(example, "overlays/single", "overlays/"+overlay, 1))
	write(t, filepath.Join(dir, "netdrift.yaml"), read(t, overlays[overlay]))
	return run(t, command(t, "kustomize", "build", dir))
}

// installations returns the manifests of each overlay, and of each release of the chart.
func installations(t *testing.T) map[string]string {
	t.Helper()
	all := map[string]string{}
	for overlay := range overlays {
		all["kustomize/"+overlay] = manifests(t, overlay)
	}
	for release, flags := range releases {
		all["helm/"+release] = helmTemplate(t, flags...)
	}
	return all
}

func TestAnAPIServerAcceptsTheManifests(t *testing.T) {
	kubectl := startAPIServer(t)
	apply := func(manifests string, flags ...string) *exec.Cmd {
		cmd := kubectl(append([]string{"apply", "--server-side", "--warnings-as-errors", "-f", "-"}, flags...)...)
		cmd.Stdin = strings.NewReader(manifests)
		return cmd
	}
	// The namespace turns on the restricted profile. The definitions stand in for the operator's, without their schemas.
	run(t, apply(read(t, "kubernetes/base/namespace.yaml")+definition("ServiceMonitor")+definition("PrometheusRule")))
	testenv.Eventually(t, "the definitions are served", func() bool { return kubectl("get", "servicemonitors,prometheusrules").Run() == nil })

	for _, objects := range installations(t) {
		run(t, apply(objects, "--dry-run=server", "--namespace", "netdrift"))
	}
	loosened := strings.ReplaceAll(manifests(t, "single"), "allowPrivilegeEscalation: false", "allowPrivilegeEscalation: true")
	if out, err := apply(loosened, "--dry-run=server").CombinedOutput(); err == nil || !strings.Contains(string(out), "PodSecurity") {
		t.Errorf("the restricted profile is not in force: %v\n%s", err, out)
	}
}

func definition(kind string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]ss.monitoring.coreos.com}
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {kind: %[1]s, plural: %[2]ss}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`, kind, strings.ToLower(kind))
}

func startAPIServer(t *testing.T) (kubectl func(args ...string) *exec.Cmd) {
	t.Helper()
	dir, token := t.TempDir(), rand.Text()
	etcd, peer, address := "http://"+freeAddress(t), "http://"+freeAddress(t), freeAddress(t)
	serve(t, command(t, "etcd", "--data-dir", filepath.Join(dir, "etcd"), "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer))

	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	der, err := x509.MarshalECPrivateKey(key)
	check(t, err)
	keyFile := write(t, filepath.Join(dir, "accounts.key"), string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der})))
	host, port, _ := net.SplitHostPort(address)
	serve(t, command(t, "kube-apiserver", "--etcd-servers", etcd, "--cert-dir", dir,
		"--bind-address", host, "--advertise-address", host, "--secure-port", port, "--endpoint-reconciler-type=none",
		"--token-auth-file", write(t, filepath.Join(dir, "tokens.csv"), token+",test,test,system:masters\n"),
		"--service-account-issuer=test", "--service-account-key-file", keyFile, "--service-account-signing-key-file", keyFile))

	kubectl = func(args ...string) *exec.Cmd {
		return command(t, "kubectl", slices.Concat([]string{"--kubeconfig", os.DevNull, "--cache-dir", filepath.Join(dir, "cache"),
			"--server", "https://" + address, "--certificate-authority", filepath.Join(dir, "apiserver.crt"), "--token", token}, args)...)
	}
	testenv.Eventually(t, "the API server is ready", func() bool { return kubectl("get", "--raw", "/readyz").Run() == nil })
	return kubectl
}

type object struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct{ Template struct{ Spec pod } }
}

type pod struct {
	Containers []struct {
		Args   []string
		Mounts []struct {
			Name string
			Path string `yaml:"mountPath"`
		} `yaml:"volumeMounts"`
	}
	Volumes []struct {
		Name      string
		ConfigMap struct{ Name string } `yaml:"configMap"`
		Secret    struct {
			Name string `yaml:"secretName"`
		}
	}
}

// Each pod's files are laid out as the kubelet would, with the Secrets that the manual tells a user to create.
func TestEveryPodFindsAValidConfig(t *testing.T) {
	for overlay, objects := range installations(t) {
		configMaps, secrets, pods := map[string]map[string]string{}, documentedSecrets(t), map[string]pod{}
		for document := range strings.SplitSeq(objects, "\n---\n") {
			switch o := decode[object](t, document); o.Kind {
			case "ConfigMap":
				configMaps[o.Metadata.Name] = o.Data
			case "Deployment":
				pods[o.Metadata.Name] = o.Spec.Template.Spec
			}
		}
		if len(pods) != 2 {
			t.Fatalf("%s has %d deployments, want the daemon and the remediator", overlay, len(pods))
		}
		for name, p := range pods {
			t.Run(overlay+"/"+name, func(t *testing.T) {
				root, container, mounts := t.TempDir(), p.Containers[0], map[string]string{}
				for _, mount := range container.Mounts {
					mounts[mount.Name] = filepath.Join(root, mount.Path)
				}
				for _, volume := range p.Volumes {
					for file, text := range configMaps[volume.ConfigMap.Name] {
						write(t, filepath.Join(mounts[volume.Name], file), text)
					}
					for _, file := range secrets[volume.Secret.Name] {
						write(t, filepath.Join(mounts[volume.Name], file), placeholder)
					}
				}
				validate(t, root, container.Args)
			})
		}
	}
}

// documentedSecrets returns the keys of each Secret in the manual's kubectl lines.
func documentedSecrets(t *testing.T) map[string][]string {
	secrets := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(read(t, "../docs/deployment.md"), "\\\n", "")) {
		if _, rest, ok := strings.Cut(line, "create secret generic "); ok {
			words := strings.Fields(regexp.MustCompile(`--from-file=([^=\s]+)\S*`).ReplaceAllString(rest, "$1"))
			secrets[words[0]] = words[1:]
		}
	}
	return secrets
}
