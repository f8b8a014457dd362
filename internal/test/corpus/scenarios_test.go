package corpus_test

import (
	"testing"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/aci"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/internal/platform/ndo"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/model"
)

func TestScenarios(t *testing.T) {
	key := model.NewMaskKey()
	for _, p := range []platform.Platform{iosxe.New(key), aci.New(key), ndo.New(key)} {
		t.Run(p.Name(), func(t *testing.T) { corpus.Verify(t, p, corpus.Scenarios(t, p.Name())) })
	}
}
