package assess_test

import (
	"testing"

	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/model"
)

var platforms = registry.NewPlatforms(model.NewMaskKey())

func TestCorpusAgainstItsBaselines(t *testing.T) {
	for _, name := range registry.Names() {
		t.Run(name, func(t *testing.T) {
			p, err := platforms.Named(name)
			if err != nil {
				t.Fatal(err)
			}
			corpus.CheckBaselined(t, p, corpus.Runs(t, name))
		})
	}
}
