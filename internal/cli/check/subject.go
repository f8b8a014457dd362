package check

import (
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Subject is one target with what its intents ask of it, for a command that reads the target in its own way.
type Subject struct {
	Config    config.Target
	Platforms *registry.Platforms
	// Roots is what a read asks for.
	Roots []string
	// Gaps returns what the intents declare and a tree does not allow to be compared.
	Gaps func(tree model.Node) []*pb.Gap
	// Storable returns a tree with what the intents mark as sensitive in it.
	Storable func(tree model.Node) assess.Storable
}

// Subjects returns the targets that were asked for.
func (f *Fleet) Subjects(options Options) (subjects []Subject, err error) {
	chosen, err := f.choose(options)
	for _, i := range chosen {
		t := f.targets[i]
		parts := f.parts[t.Name]
		subjects = append(subjects, Subject{
			Config: f.config.Targets[i], Platforms: f.platforms, Roots: assess.Roots(t.Platform, parts),
			Gaps:     func(tree model.Node) []*pb.Gap { return assess.Expect(t, parts, tree).Coverage.GetGaps() },
			Storable: func(tree model.Node) assess.Storable { return assess.Expect(t, parts, tree).Storable(tree) },
		})
	}
	return subjects, err
}

// IntentErrors returns why intents could not be read, or nil.
func (f *Fleet) IntentErrors() error {
	if f.unreadableIntent() == nil {
		return nil
	}
	return Errors(&pb.Report{Intents: f.intents})
}
