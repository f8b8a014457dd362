package deploy

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/remediate"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

const placeholder = "a-placeholder-for-a-secret"

// validate checks the config of a command line such as "run --config /etc/f", on a system whose files are under root.
func validate(t *testing.T, root string, args []string) {
	t.Helper()
	path := filepath.Join(root, args[2])
	if args[0] == "remediate" {
		c, err := remediate.Load(path, config.Full)
		check(t, err)
		if !c.DryRun {
			t.Error("the remediator must be shipped as a dry run")
		}
		return
	}

	// validate reads intents and no device. An example's source is not ours to read, so a real state stands in.
	state := filepath.Join(testenv.Root(), "internal/cli/demo/files/router.tfstate")
	write(t, path, regexp.MustCompile(`(?m)^( +)source: .*`).ReplaceAllString(read(t, path), "${1}source: "+state+"\n${1}rename: {router8001: r1}"))
	c, err := config.Load(path)
	check(t, err)
	for _, intent := range c.Intents {
		if intent.Source != state {
			t.Fatalf("the source of %s was not replaced", intent.Name)
		}
	}
	wantAll(t, run(t, command(t, netdrift(t), "validate", "--config", path)), "r1")
}

type composeProject struct {
	Services map[string]struct {
		Command     []string
		Environment map[string]string
		Ports       []struct {
			HostIP string `yaml:"host_ip"`
		}
		Volumes []struct{ Type, Source, Target string }
	}
}

func TestComposeFilesHoldTogether(t *testing.T) {
	filled := strings.NewReplacer("_DIR=\n", "_DIR="+t.TempDir()+"\n", "=\n", "="+placeholder+"\n").Replace(read(t, "compose/example.env"))
	env := write(t, filepath.Join(t.TempDir(), "env"), filled)
	for file, services := range map[string]int{"compose.yaml": 5, "demo.yaml": 3} {
		project := decode[composeProject](t, run(t, command(t, "docker-compose", "-f", "compose/"+file, "--env-file", env, "--profile", "remediate", "config")))
		if len(project.Services) != services {
			t.Errorf("%s has %d services, want %d", file, len(project.Services), services)
		}
		for name, service := range project.Services {
			t.Run(file+"/"+name, func(t *testing.T) {
				for _, port := range service.Ports {
					if port.HostIP != "127.0.0.1" {
						t.Errorf("a port is published on %q", port.HostIP)
					}
				}
				root := t.TempDir()
				for _, volume := range service.Volumes {
					if volume.Type == "bind" {
						check(t, os.CopyFS(filepath.Join(root, volume.Target), os.DirFS(volume.Source)))
					}
				}
				for key, value := range service.Environment {
					t.Setenv(key, value)
				}
				if len(service.Command) == 3 && service.Command[1] == "--config" {
					validate(t, root, service.Command)
				}
			})
		}
	}
}
