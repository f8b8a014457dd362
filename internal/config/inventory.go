package config

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/netdrift/netdrift/internal/client/inventory"
)

// Inventory is where more targets are listed. In YAML, a plain text stands for File.
type Inventory struct {
	File    Path     `yaml:"file"`    // YAML or JSON file with a list of targets.
	URL     string   `yaml:"url"`     // Address that answers with such a list.
	Command []string `yaml:"command"` // Program that prints such a list, and its arguments.
	NetBox  string   `yaml:"netbox"`  // Address of a NetBox, whose devices become targets.

	Filter       string   `yaml:"filter"`                                   // Which devices of NetBox, as in platform=ios-xe&tag=netdrift.
	Protocols    []string `yaml:"protocols" enum:"ssh,netconf,gnmi,backup"` // How to read the devices of NetBox. The default is ssh.
	CustomFields []string `yaml:"custom_fields"`                            // Custom fields of NetBox that become labels.

	Token   Secret            `yaml:"token"`   // NetBox's API token, or a bearer token for url.
	Headers map[string]Secret `yaml:"headers"` // More HTTP headers.
	TLS     TLS               `yaml:"tls"`     // How to verify the server.

	Interval time.Duration `yaml:"interval"` // Time between looks at url, command or netbox.
	Hold     time.Duration `yaml:"hold"`     // How long targets are kept when many vanish at once. 0s removes them, even all.

	dir string // where the command starts
}

const (
	defaultInventoryInterval = 5 * time.Minute
	defaultHold              = 24 * time.Hour
	inventoryTimeout         = 2 * time.Minute
)

// UnmarshalText reads the name of a file.
func (in *Inventory) UnmarshalText(text []byte) error {
	in.File = Path(text)
	return nil
}

// isRemote reports whether the rows come from outside the config's own files, and so are trusted less.
func (in *Inventory) isRemote() bool { return in.File == "" }

// name stands for the inventory in messages. It holds no credential.
func (in *Inventory) name() string {
	switch {
	case in.NetBox != "":
		return "NetBox"
	case in.URL != "":
		return "the inventory's URL"
	case len(in.Command) > 0:
		return filepath.Base(in.Command[0])
	}
	return string(in.File)
}

func (in *Inventory) resolve(d *Document) {
	holder := d.places[in].file
	dir, _ := resolvePath(holder, ".") // it has been resolved before, when the file was read
	in.dir = string(dir)
	if in.File != "" {
		in.File, _ = resolvePath(holder, string(in.File))
	}
	sources := slices.DeleteFunc([]bool{in.File != "", in.URL != "", len(in.Command) > 0, in.NetBox != ""}, func(isSet bool) bool { return !isSet })
	if len(sources) != 1 {
		d.Refuse(in, "inventory needs one of file, url, command and netbox")
	}
	for _, address := range []*string{&in.URL, &in.NetBox} {
		parsed, err := url.Parse(*address)
		if *address != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http") {
			d.Refuse(address, `the inventory's address must look like "https://netbox.example.net"`)
		}
	}
	if _, err := url.ParseQuery(in.Filter); err != nil {
		d.Refuse(&in.Filter, "filter must look like platform=ios-xe&tag=netdrift")
	}
	if in.NetBox == "" && (in.Filter != "" || in.Protocols != nil || in.CustomFields != nil) {
		d.Refuse(in, "filter, protocols and custom_fields go with netbox")
	}
	in.TLS.Resolve(d)
	d.checkPositive(&in.Interval, "interval")
	if in.Interval == 0 {
		in.Interval = defaultInventoryInterval
	}
	if !d.Given(&in.Hold) {
		in.Hold = defaultHold
	}
}

// fetch returns the inventory's rows, and when a file was last written.
func (in *Inventory) fetch(ctx context.Context, d *Document) (rows []*yaml.Node, written time.Time, err error) {
	var root *yaml.Node
	if in.isRemote() {
		root, err = in.fetchRemote(ctx)
	} else {
		d.files = append(d.files, string(in.File)) // also if it is absent, so that its return is seen
		root, err = d.parse(string(in.File))
		if info, statErr := os.Stat(string(in.File)); statErr == nil {
			written = info.ModTime()
		}
	}
	if err != nil {
		return nil, written, err
	}
	if root.Kind == yaml.MappingNode && len(root.Content) == 2 && root.Content[0].Value == "targets" {
		root = root.Content[1]
	}
	if root.Kind != yaml.SequenceNode {
		return nil, written, fmt.Errorf("%s: the inventory must be a list of targets, bare or under the key targets", in.name())
	}
	return root.Content, written, nil
}

func (in *Inventory) fetchRemote(ctx context.Context) (*yaml.Node, error) {
	ctx, cancel := context.WithTimeout(ctx, inventoryTimeout)
	defer cancel()
	server, err := in.server()
	var text []byte
	switch {
	case err != nil:
	case in.NetBox != "":
		text, err = in.fetchNetBox(ctx, server)
	case in.URL != "":
		text, err = inventory.Get(ctx, server)
	default:
		text, err = inventory.Run(ctx, in.dir, in.Command)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.name(), err)
	}
	return parseYAML(in.name(), text)
}

func (in *Inventory) server() (server inventory.Server, err error) {
	server = inventory.Server{URL: in.URL + in.NetBox, Header: http.Header{}}
	var errs [2]error
	server.Token, errs[0] = in.Token.Read()
	server.TLS, errs[1] = in.TLS.Config()
	for name, secret := range in.Headers {
		value, err := secret.Read()
		if err != nil {
			return server, err
		}
		server.Header.Set(name, value)
	}
	return server, errors.Join(errs[:]...)
}

// fetchNetBox writes NetBox's devices as the list that any other inventory gives, one on each line.
func (in *Inventory) fetchNetBox(ctx context.Context, server inventory.Server) ([]byte, error) {
	type address struct {
		Address string `json:"address"`
	}
	type row struct {
		Name    string            `json:"name"`
		Labels  map[string]string `json:"labels"`
		SSH     *address          `json:"ssh,omitempty"`
		NETCONF *address          `json:"netconf,omitempty"`
		GNMI    *address          `json:"gnmi,omitempty"`
		Backup  *struct{}         `json:"backup,omitempty"`
	}
	filter, _ := url.ParseQuery(in.Filter) // resolve has checked it
	devices, err := inventory.NetBox(ctx, server, filter)
	rows := make([]row, len(devices))
	for i, device := range devices {
		r := row{Name: device.Name, Labels: device.Labels}
		for _, name := range in.CustomFields {
			if value, ok := device.CustomFields[name]; ok {
				r.Labels[name] = value
			}
		}
		for protocol, section := range map[string]**address{"ssh": &r.SSH, "netconf": &r.NETCONF, "gnmi": &r.GNMI} {
			if device.Address != "" && (slices.Contains(in.Protocols, protocol) || in.Protocols == nil && protocol == "ssh") {
				*section = &address{device.Address}
			}
		}
		if slices.Contains(in.Protocols, "backup") {
			r.Backup = &struct{}{}
		}
		rows[i] = r
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(rows)
}
