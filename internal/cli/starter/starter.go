// Package starter writes a first config from the Terraform code and the states that a team already has.
package starter

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/intent/code"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/model"
)

// Config is what the states and their code tell of a config. Logins are in no state, and addresses only in the code.
type Config struct {
	Intents []Intent
	Targets []*Target
	Presets []string
	Notes   []string // what the user should know of how the config came about

	// PassphraseVariable is set if the states were opened with a passphrase.
	PassphraseVariable string
}

// Intent is one entry of the config's intents.
type Intent struct {
	Name, Source, Target string
	Directory            string
	Command              []string
	Rename               map[string]string
}

// Target is a device or controller that resources ask for.
type Target struct {
	Name, Platform string
	Resources      int

	// Address is what the code spells out: a host, or for a controller a URL. It is empty if the user must fill it in.
	Address string
	// NETCONFPort is set if the provider reaches the device by NETCONF.
	NETCONFPort string
}

// Survey reads the sources, which are Terraform directories, paths, globs or URLs, for a config that will lie in the folder dir.
func Survey(ctx context.Context, sources []string, dir, passphrase string) (*Config, error) {
	c := &Config{}
	for _, source := range sources {
		if info, err := os.Stat(source); err == nil && info.IsDir() {
			if err := c.addDirectory(ctx, source, dir, passphrase); err != nil {
				return nil, fmt.Errorf("directory %s: %w", source, err)
			}
			continue
		}
		if holdsLogin(source) {
			return nil, errors.New("a login or a token in the URL would end up in the config; save the state to a file, and edit source afterwards")
		}
		resources, err := fetch(ctx, backend.Options{Location: source}, passphrase)
		if err != nil {
			return nil, err
		}
		if len(resources) == 0 {
			return nil, fmt.Errorf("%s holds no resource of the providers %s", source, strings.Join(registry.Providers(), ", "))
		}
		c.add(Intent{Name: nameOf(source), Source: relativeTo(dir, source)}, resources, nil)
	}
	slices.SortFunc(c.Targets, func(a, b *Target) int { return cmp.Compare(a.Name, b.Name) })
	c.Presets = slices.Compact(slices.Sorted(slices.Values(c.Presets)))
	return c, nil
}

func holdsLogin(location string) bool {
	address, err := url.Parse(location)
	if err != nil {
		return false
	}
	if strings.HasPrefix(address.Scheme, "postgres") {
		_, hasPassword := address.User.Password()
		return hasPassword || address.Query().Has("password")
	}
	return address.User != nil || strings.HasPrefix(address.Scheme, "http") && address.RawQuery != ""
}

func fetch(ctx context.Context, opts backend.Options, passphrase string) (resources []model.Resource, err error) {
	opts.Providers, opts.Passphrase = registry.Providers(), func() (string, error) { return passphrase, nil }
	source, err := backend.Open(opts)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	var unread error
	err = source.Fetch(ctx, func(result backend.Result) {
		unread = cmp.Or(unread, result.Err)
		if result.Document != nil {
			resources = append(resources, result.Document.Resources...)
		}
	})
	return resources, cmp.Or(err, unread)
}

// unnamed is what to call a target that its resources do not name.
var unnamed = map[string]string{"iosxe": "router", "aci": "fabric"}

// add adds an intent, and the targets that its resources ask for. A resource without an address only names a target.
func (c *Config) add(in Intent, resources []model.Resource, endpoints []code.Endpoint) {
	in.Name, in.Rename = c.freeName(in.Name), map[string]string{}
	defaults := map[string]string{} // the target of each provider's unnamed resources
	for _, resource := range resources {
		if resource.Device == intent.UnknownDevice {
			continue
		}
		c.Presets = append(c.Presets, config.PresetsFor(resource.Address)...)
		platform := registry.Names()[slices.Index(registry.Providers(), resource.Provider)]
		asked := assess.Route{}.TargetOf(resource)
		name := cmp.Or(asked, unnamed[platform], platform)
		if asked == "" && platform == "iosxe" && len(c.Intents) > 0 {
			name += "-" + in.Name // several states share a fabric, but seldom a router
		}
		t := c.target(name, platform)
		if resource.Address != "" {
			t.Resources++
		}
		t.takeAddress(resource, endpoints)
		if asked == "" {
			defaults[resource.Provider] = t.Name
		} else if t.Name != asked {
			in.Rename[resource.Provider+"."+asked] = t.Name
		}
	}
	if len(defaults) == 1 {
		in.Target = slices.Collect(maps.Values(defaults))[0]
	} else {
		maps.Copy(in.Rename, defaults)
	}
	c.Intents = append(c.Intents, in)
}

// target finds or adds a target. A name that another platform has taken gets this one's as a suffix.
func (c *Config) target(name, platform string) *Target {
	i := slices.IndexFunc(c.Targets, func(t *Target) bool { return t.Name == name })
	switch {
	case i < 0:
		c.Targets = append(c.Targets, &Target{Name: name, Platform: platform})
		return c.Targets[len(c.Targets)-1]
	case c.Targets[i].Platform != platform:
		return c.target(name+"-"+platform, platform)
	}
	return c.Targets[i]
}

func (c *Config) freeName(name string) string {
	free := name
	for n := 2; slices.ContainsFunc(c.Intents, func(in Intent) bool { return in.Name == free }); n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	return free
}

var (
	word    = regexp.MustCompile(`^\w[\w-]*$`)
	notHost = regexp.MustCompile(`[^a-z0-9]+`)
	bare    = regexp.MustCompile(`^[A-Za-z_./][\w./-]*$`)
)

// nameOf takes the last part of a source that says something.
func nameOf(source string) string {
	for _, part := range slices.Backward(strings.Split(filepath.ToSlash(source), "/")) {
		part, _, _ = strings.Cut(part, ".")
		if word.MatchString(part) && part != "terraform" {
			return part
		}
	}
	return "terraform"
}

func relativeTo(dir, source string) string {
	if strings.Contains(source, "://") || filepath.IsAbs(source) {
		return source
	}
	dir, _ = filepath.Abs(dir) // without a working directory, the source could not have been read
	source, _ = filepath.Abs(source)
	if relative, err := filepath.Rel(dir, source); err == nil {
		return filepath.ToSlash(relative)
	}
	return source
}

//go:embed netdrift.yaml.tmpl
var layout string

// YAML returns the config, with comments on what is left to fill in.
func (c *Config) YAML() ([]byte, error) {
	page, err := template.New("config").Funcs(template.FuncMap{"scalar": scalar, "host": host, "withPort": net.JoinHostPort}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = page.Execute(&text, c)
	return text.Bytes(), err
}

// scalar writes text from a state so that the config reads it back as it is.
func scalar(text string) string {
	if bare.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(strings.ReplaceAll(text, "${", "$${"))
}

// host makes up an address that can never be reached, so that no password goes to a guess.
func host(name string) string {
	return cmp.Or(strings.Trim(notHost.ReplaceAllString(strings.ToLower(name), "-"), "-"), "device") + ".invalid"
}
