package check

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/text/suggest"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// unnamed stands for the target of resources that name none.
const unnamed = "default"

// Diff compares files, taken as they are. One of the paths may be "-".
type Diff struct {
	Intents   []string // states, plans, intent files, or a device's own configuration
	Live      string
	Directory string // the Terraform code of the states and plans, if it is to be read
	Baseline  string // an earlier live file, if any
	Stdin     io.Reader

	Config *config.Config // if not nil, its rules apply, and its settings for the target
	Ignore []string       // addresses and paths, as globs

	Platform   string // inferred if empty
	Target     string // inferred if empty
	Labels     map[string]string
	Release    string
	Passphrase string
	Strict     bool
}

// wanted is one intent file: a document, or else the text of a device's configuration.
type wanted struct {
	name     string
	document *intent.Document
	config   []byte
}

// loadedFiles is what a Diff compares.
type loadedFiles struct {
	target         assess.Target
	parts          []*assess.TargetIntent
	intents        []*pb.Intent
	tree, baseline model.Node
	rules          *config.Config
}

// Run returns the findings, or an error if the files do not allow a comparison.
func (d Diff) Run() (*pb.Report, error) {
	files, err := d.load()
	if err != nil {
		return nil, err
	}
	assessment := assess.AssessSince(files.target, files.parts, files.baseline, files.tree)
	applyRules(files.rules, &assessment, assess.Evidence{})
	return &pb.Report{Findings: assessment.Findings, Changes: assessment.Changes, Targets: []*pb.Target{assessment.Status}, Intents: files.intents}, nil
}

func (d Diff) load() (*loadedFiles, error) {
	if paths := append([]string{d.Live, d.Baseline}, d.Intents...); slices.Contains(paths[slices.Index(paths, "-")+1:], "-") {
		return nil, errors.New("only one file can come from standard input")
	}
	wants, err := d.readIntents()
	if err != nil {
		return nil, err
	}
	platforms := registry.NewPlatforms(d.maskKey())
	p, tree, err := d.readLive(platforms, wants)
	if err != nil {
		return nil, err
	}
	named := namedTargets(wants, p.Provider())
	if d.Target == "" && len(named) > 1 {
		return nil, fmt.Errorf("the intent is for %d targets, so say with --target which one %s is; %s", len(named), d.Live, suggest.Instead("", named))
	}
	rules, err := d.rules(wants)
	if err != nil {
		return nil, err
	}
	t, err := platforms.Assessed(d.settings(cmp.Or(append([]string{d.Target}, append(named, unnamed)...)...), p))
	if err != nil {
		return nil, err
	}
	baseline, err := readBaseline(d.Baseline, d.Stdin, p)
	if err == nil {
		err = checkComparable(p, baseline, tree)
	}
	if err != nil {
		return nil, err
	}

	parts, intents, err := d.divide(wants, t)
	switch {
	case err != nil:
		return nil, err
	case len(parts) == 0 && len(named) > 0:
		return nil, fmt.Errorf("the intent has no resource for the target %q; %s", t.Name, suggest.Instead(t.Name, named))
	case len(parts) == 0 && len(wants) > 0:
		return nil, nothingWanted(wants, p)
	}
	return &loadedFiles{target: t, parts: parts, intents: intents, tree: tree, baseline: baseline, rules: rules}, nil
}

// settings returns the config's settings for a target, or else its defaults, with the flags laid over them.
func (d Diff) settings(name string, p platform.Platform) config.Target {
	t := config.Target{Name: name}
	if d.Config != nil {
		t.Settings = d.Config.Defaults.Settings
		if i := slices.Index(d.Config.Names(), name); i >= 0 {
			t.Settings = d.Config.Targets[i].Settings
		}
	}
	labels := map[string]string{}
	maps.Copy(labels, t.Labels)
	maps.Copy(labels, d.Labels)
	t.Platform, t.Labels, t.Baseline.Off = p.Name(), labels, false
	if d.Strict {
		t.Strict = config.Strict{All: true}
	}
	return t
}

// maskKey returns the key in the config's state_dir, under which its snapshots were masked, or else a new key.
func (d Diff) maskKey() model.MaskKey {
	if d.Config != nil {
		if key, err := store.ReadMaskKey(string(d.Config.StateDir)); err == nil {
			return key
		}
	}
	return model.NewMaskKey()
}

func (d Diff) readIntents() (wants []wanted, err error) {
	for _, path := range d.Intents {
		f, err := open(path, d.Stdin)
		if err != nil {
			return nil, err
		}
		w := wanted{name: f.name}
		w.document, err = f.document(d.Passphrase)
		if errors.Is(err, intent.ErrNotIntent) {
			w.config, err = f.text()
		}
		f.close()
		if err != nil {
			return nil, err
		}
		wants = append(wants, w)
	}
	return d.joinCode(wants)
}

// readLive decodes the live file with the first platform that accepts it, among the platforms that the intent allows.
func (d Diff) readLive(platforms *registry.Platforms, wants []wanted) (platform.Platform, model.Node, error) {
	f, err := open(d.Live, d.Stdin)
	if err != nil {
		return nil, model.Node{}, err
	}
	defer f.close()
	text, err := f.text()
	if err != nil {
		return nil, model.Node{}, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, model.Node{}, fmt.Errorf("%s is empty", f.name)
	}

	var refusals []string
	candidates := d.candidates(wants)
	for _, name := range candidates {
		p, err := platforms.Named(name)
		if err != nil {
			return nil, model.Node{}, err
		}
		tree, err := platform.DecodeLiveFile(p, text)
		if err == nil {
			return p, tree, nil
		}
		refusals = append(refusals, fmt.Sprintf("as %s: %v", name, err))
	}
	_, err = intent.Parse(bytes.NewReader(text), intent.Options{Providers: registry.Providers()})
	if errors.Is(err, intent.ErrNetworkAsCode) {
		return nil, model.Node{}, fmt.Errorf("%s: %w, and the device's own configuration as --live", f.name, err)
	}
	if err == nil {
		return nil, model.Node{}, fmt.Errorf("%s is a state, a plan or an intent file; pass it as --intent, and the device's configuration as --live", f.name)
	}
	if len(refusals) == 1 {
		return nil, model.Node{}, fmt.Errorf("cannot read %s %s", f.name, refusals[0])
	}
	return nil, model.Node{}, fmt.Errorf("cannot read %s\n  %s", f.name, strings.Join(refusals, "\n  "))
}

func (d Diff) candidates(wants []wanted) (names []string) {
	if d.Platform != "" {
		return []string{d.Platform}
	}
	for i, provider := range registry.Providers() {
		if len(namedTargets(wants, provider)) > 0 {
			names = append(names, registry.Names()[i])
		}
	}
	if len(names) == 0 {
		return registry.Names()
	}
	return names
}

// namedTargets returns the targets that a provider's resources ask for.
func namedTargets(wants []wanted, provider string) []string {
	names := map[string]bool{}
	for _, w := range wants {
		if w.document == nil {
			continue
		}
		for _, resources := range [][]model.Resource{w.document.Resources, w.document.Before} {
			for _, resource := range resources {
				if resource.Provider == provider && resource.Device != intent.UnknownDevice {
					names[assess.Route{Default: unnamed}.TargetOf(resource)] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (d Diff) divide(wants []wanted, t assess.Target) (parts []*assess.TargetIntent, intents []*pb.Intent, err error) {
	for _, w := range wants {
		if w.document == nil {
			tree, err := t.Platform.Decode(w.config)
			if err != nil {
				return nil, nil, notIntent(w.name, t.Platform.Name(), err)
			}
			if tree.HasChildren() {
				parts = append(parts, &assess.TargetIntent{Intent: w.name, Config: tree})
			}
			intents = append(intents, &pb.Intent{Name: w.name, Up: true})
			continue
		}
		divided, status, err := assess.SplitByTarget(w.document, assess.Route{Intent: w.name, Default: t.Name, Release: d.Release}, []assess.Target{t})
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", w.name, err)
		}
		if part := divided[t.Name]; part != nil {
			parts = append(parts, part)
		}
		intents = append(intents, status)
	}
	return parts, intents, nil
}

func notIntent(name, platform string, asConfig error) error {
	if strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tf.json") {
		return fmt.Errorf("%s is Terraform code; pass its state or its plan as --intent, and its folder as --directory", name)
	}
	return fmt.Errorf("%s: %w\n  and as a saved configuration of %s: %w", name, intent.ErrNotIntent, platform, asConfig)
}

func nothingWanted(wants []wanted, p platform.Platform) error {
	names, advice := make([]string, len(wants)), ""
	for i, w := range wants {
		names[i] = w.name
		if w.document != nil && len(w.document.Rules) > 0 {
			advice = "; its rules select other targets, so set --target or --label"
		}
	}
	return fmt.Errorf("%s neither wants nor withdraws any resource of the platform %s%s", strings.Join(names, ", "), p.Name(), advice)
}
