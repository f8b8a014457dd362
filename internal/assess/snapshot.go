package assess

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// assignSnapshot gives a device's own configuration to the target of its intent.
func assignSnapshot(document *intent.Document, route Route, target *Target) (map[string]*TargetIntent, *pb.Intent, error) {
	report := &pb.Intent{Name: route.Intent, Up: true}
	if target == nil {
		report.Unassigned = []*pb.Gap{unassigned(model.Resource{Address: route.Intent}, route.Default, nil)}
		return nil, report, nil
	}
	p := target.Platform
	tree, err := p.Decode(document.Snapshot)
	if err != nil {
		return nil, nil, fmt.Errorf("%w, nor a saved configuration of %s: %w", intent.ErrNotIntent, p.Name(), err)
	}
	// A device's whole answer repeats its configuration in other models, which are not read.
	for _, top := range configurationOf(tree).Sorted() {
		if policy, ok := p.(model.BaselinePolicy); ok && policy.MakerOf(model.Path{top.Step}, top) == model.Device {
			tree = tree.Without(model.Path{top.Step})
		}
	}
	if !configurationOf(tree).HasChildren() {
		return nil, nil, fmt.Errorf("%w: it holds no configuration", intent.ErrEmpty)
	}
	// Encoding the tree again leaves out the secrets that a device's own answer has.
	masked, err := p.Encode(tree)
	if err != nil {
		return nil, nil, err
	}
	report.Resources = 1
	part := &TargetIntent{Intent: route.Intent, Document: route.Document, Kind: intent.KindSnapshot, Snapshot: masked, Config: tree}
	return map[string]*TargetIntent{route.Default: part}, report, nil
}

// snapshotOf returns the configuration that a part holds as intent. It is absent if there is none.
func snapshotOf(p platform.Platform, part *TargetIntent) (model.Node, error) {
	if part.Config.Exists() || len(part.Snapshot) == 0 {
		return configurationOf(part.Config), nil
	}
	tree, err := p.Decode(part.Snapshot)
	return configurationOf(tree), err
}

// configurationOf leaves out what a platform keeps in a tree for its own use, under names that start with @.
func configurationOf(tree model.Node) model.Node {
	for _, top := range tree.Sorted() {
		if strings.HasPrefix(top.Schema.Name, "@") {
			tree = tree.Without(model.Path{top.Step})
		}
	}
	return tree
}

// snapshotRoots returns paths whose roots hold all of a part's snapshot.
// They lead two steps down, since a fabric is read by the children of its one top node.
func snapshotRoots(p platform.Platform, part *TargetIntent) []model.Path {
	tree, _ := snapshotOf(p, part) // Expect lists a snapshot that cannot be read
	var paths []model.Path
	for _, top := range tree.Sorted() {
		entries := slices.DeleteFunc(top.Sorted(), func(child model.Node) bool { return child.Schema.Shape != model.List })
		if len(entries) == 0 {
			paths = append(paths, model.Path{top.Step})
		}
		for _, entry := range entries {
			paths = append(paths, model.Path{top.Step, entry.Step})
		}
	}
	return paths
}

// declareSnapshot declares all of a part's snapshot, but for what the device makes and changes by itself.
func (e *Expectation) declareSnapshot(part *TargetIntent, live model.Node) {
	p := e.Target.Platform
	config, err := snapshotOf(p, part)
	if err != nil {
		e.cover(part.Intent, platform.Coverage{{Reason: platform.Unsupported, Detail: "the stored snapshot cannot be read: " + err.Error()}})
		return
	}
	for _, top := range config.Sorted() {
		if why := cannotJudge(p, model.Path{top.Step}, live); why != "" {
			config = config.Without(model.Path{top.Step})
			e.cover(part.Intent, platform.Coverage{{Reason: platform.Unsupported, Detail: why}})
		}
	}
	if !config.HasChildren() {
		return
	}
	owner := e.addRule(part, part.Intent)
	e.DocumentOf(owner).Kind = intent.KindSnapshot
	config = e.withMasksOf(part.Intent, config, live)
	if policy, ok := p.(model.BaselinePolicy); ok {
		for _, top := range config.Sorted() {
			config = config.With(nil, withoutDeviceMade(policy, model.Path{top.Step}, top))
		}
	}
	whole := e.Claims.For(owner).Own()
	whole.Declare(config)
	whole.RequireSecrets(config)
	e.Coverage.Checked++
}

func withoutDeviceMade(policy model.BaselinePolicy, path model.Path, node model.Node) model.Node {
	for child := range node.Children() {
		below := append(path, child.Step) //nolint:gocritic // no path is kept, so siblings may share one array
		if policy.MakerOf(below, child) == model.Device {
			node = node.Without(model.Path{child.Step})
		} else if kept := withoutDeviceMade(policy, below, child); !kept.Same(child) {
			node = node.With(nil, kept)
		}
	}
	return node
}
