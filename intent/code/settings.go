package code

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// Backend says where a directory keeps its state. Its settings may hold credentials, so they are read one by one and never shown.
type Backend struct {
	Type      string // as in the backend block; "cloud" for a cloud block
	Workspace string
	Err       error // why what init recorded cannot be read; it matters only where no source is given

	settings *jsondoc.Value
}

// Setting returns a setting that is a scalar, such as "bucket" or "workspaces", "name". It is "" if the code does not spell it out.
func (b Backend) Setting(names ...string) string {
	value := b.settings
	for _, name := range names {
		if value.Is(jsondoc.Array) { // a nested block
			value = value.Get("0")
		}
		value = value.Get(name)
	}
	return value.String()
}

// Digest is the same for two backends that have the same settings.
func (b Backend) Digest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %s", b.Type, b.Workspace, b.settings.JSON())))
}

// Backend returns what init recorded, or else what the code says. Without either, the state is local.
func (d *Directory) Backend() Backend {
	backend := Backend{Type: "local"}
	switch written := d.root.backend; {
	case d.pointer != nil:
		backend = *d.pointer
	case written != nil:
		backend = Backend{Type: written.kind, settings: new(new(resolver).attributes(&scope{call: d.root}, written))}
	}
	backend.Workspace, backend.Err = cmp.Or(os.Getenv("TF_WORKSPACE"), d.workspace, "default"), d.backendErr
	return backend
}

// readBackend reads what init and `workspace select` have recorded. The backend is nil if they have not.
func (l *loader) readBackend() (backend *Backend, workspace string, err error) {
	const pointerFile = dataFolder + "/terraform.tfstate"
	selected, selectedErr := l.readOptional(dataFolder + "/environment")
	text, err := l.readOptional(pointerFile)
	workspace, err = string(bytes.TrimSpace(selected)), cmp.Or(selectedErr, err)
	if err != nil || text == nil {
		return nil, workspace, err
	}
	pointer, err := jsondoc.Parse(text)
	if err != nil {
		return nil, workspace, fmt.Errorf("%s: %w", pointerFile, err)
	}
	if kind := cmp.Or(pointer.At("backend", "type").String(), pointer.At("state_store", "type").String()); kind != "" {
		backend = &Backend{Type: kind, settings: pointer.At("backend", "config")}
	}
	return backend, workspace, nil
}

// lockedReleases returns the providers' versions by their type. Without a readable lock file, releases are inferred.
func (l *loader) lockedReleases() map[string]string {
	body, err := l.parse(lockFile)
	locked := newModule()
	if err != nil || locked.add(body, false) != nil {
		return nil
	}
	releases := map[string]string{}
	for source, b := range locked.providers {
		releases[path.Base(source)] = b.literal("version")
	}
	return releases
}

// passedProvider returns the provider that the module's call passes under a name, or "".
// It is model.Unknown if the call computes an instance key.
func (s *scope) passedProvider(name string) string {
	if s.block.expression("providers") == nil {
		return ""
	}
	pairs, _ := hcl.ExprMap(s.block.expression("providers"))
	for _, pair := range pairs {
		if addressOf(pair.Key) == name {
			return cmp.Or(addressOf(pair.Value), model.Unknown)
		}
	}
	return ""
}

// An Endpoint is a device or controller whose address a provider block spells out.
type Endpoint struct {
	Provider, Alias string
	Device          string // for an entry of the provider's devices
	Address         string // a host or a URL
	Protocol        string // if the block names one
}

// Endpoints returns the endpoints that the root module's provider blocks name.
func (d *Directory) Endpoints() []Endpoint {
	var endpoints []Endpoint
	for _, name := range slices.Sorted(maps.Keys(d.root.providers)) {
		settings := new(resolver).attributes(&scope{call: d.root}, d.root.providers[name])
		provider, alias, _ := strings.Cut(name, ".")
		add := func(device string, entry *jsondoc.Value) {
			if address := cmp.Or(entry.Get("host").String(), entry.Get("url").String()); address != "" {
				endpoints = append(endpoints, Endpoint{provider, alias, device, address, settings.Get("protocol").String()})
			}
		}
		add("", &settings)
		for device := range settings.Get("devices").All() {
			if name := device.Get("name").String(); name != "" {
				add(name, device)
			}
		}
	}
	return endpoints
}
