package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/intent/code"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/model"
)

// HoldsCode reports whether a folder has Terraform files.
func HoldsCode(folder string) bool {
	entries, _ := os.ReadDir(folder) // A folder that cannot be read holds nothing to use.
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return code.IsFile(entry.Name()) })
}

// addDirectory adds the intent of a Terraform directory. If its state cannot be read, the code alone may name the targets.
func (c *Config) addDirectory(ctx context.Context, folder, configDir, passphrase string) error {
	directory, err := code.Load(folder)
	if err != nil {
		return err
	}
	absolute, _ := filepath.Abs(folder) // Without a working directory, the code could not have been read.
	in, opts := Intent{Name: nameOf(absolute), Directory: relativeTo(configDir, folder)}, backend.Options{Directory: folder}
	_, err = backend.FromCode(directory.Backend(), opts)
	if unsupported, ok := errors.AsType[*backend.UnsupportedError](err); ok {
		in.Command, opts.Command = pullCommand(in.Directory), pullCommand(folder)
		c.Notes = append(c.Notes, fmt.Sprintf("netdrift cannot read the %.40q backend itself, so the config has it run `%s`.",
			unsupported.Type, strings.Join(in.Command, " ")))
	}

	endpoints := slices.DeleteFunc(directory.Endpoints(), func(e code.Endpoint) bool { return !slices.Contains(registry.Providers(), e.Provider) })
	resources, err := fetch(ctx, opts, passphrase)
	switch {
	case err != nil && len(endpoints) == 0:
		return fmt.Errorf("the code does not spell out its devices, and its state cannot be read: %w", err)
	case err != nil:
		c.Notes = append(c.Notes, fmt.Sprintf("The targets are those that the code names, since its state cannot be read: %v.", err))
		for _, e := range endpoints {
			resources = append(resources, model.Resource{Provider: e.Provider, Alias: e.Alias, Device: e.Device})
		}
	case len(resources) == 0:
		return fmt.Errorf("it has no resource of the providers %s", strings.Join(registry.Providers(), ", "))
	}
	c.add(in, resources, endpoints)
	return nil
}

// pullCommand uses Terraform, unless only OpenTofu is installed.
func pullCommand(folder string) []string {
	program := "terraform"
	if _, err := exec.LookPath(program); err != nil {
		if _, err := exec.LookPath("tofu"); err == nil {
			program = "tofu"
		}
	}
	if folder == "." {
		return []string{program, "state", "pull"}
	}
	return []string{program, "-chdir=" + folder, "state", "pull"}
}

// takeAddress gives a target the address of the provider block that a resource uses, without any login in it.
func (t *Target) takeAddress(resource model.Resource, endpoints []code.Endpoint) {
	at := slices.IndexFunc(endpoints, func(e code.Endpoint) bool {
		return e.Provider == resource.Provider && e.Alias == resource.Alias && e.Device == resource.Device
	})
	if at < 0 || t.Address != "" || resource.InstanceKey != "" {
		return
	}
	text := endpoints[at].Address
	if ip, err := netip.ParseAddr(text); err == nil && ip.Is6() {
		text = "[" + text + "]"
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" {
		return
	}
	t.Address = address.Scheme + "://" + address.Host
	if t.Platform != "iosxe" {
		return
	}
	t.Address = address.Hostname()
	if endpoints[at].Protocol == "netconf" || address.Port() == netconfPort {
		t.NETCONFPort = cmp.Or(address.Port(), netconfPort)
	}
}

const netconfPort = "830"

// LacksAddresses reports whether the user must fill in a target's address.
func (c *Config) LacksAddresses() bool {
	return slices.ContainsFunc(c.Targets, func(t *Target) bool { return t.Address == "" })
}
