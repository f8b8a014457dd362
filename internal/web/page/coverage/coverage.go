// Package coverage sums up what is and is not compared on a target, for the status page.
package coverage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Summary is what is and is not compared on a target, with each gap once.
type Summary struct {
	*pb.Coverage
	// Resources counts the target's resources, and InPart the compared resources that have a gap.
	Resources   uint32
	InPart      int
	HasBaseline bool
	Reasons     []*Reason
}

// Reason groups the gaps that have the same reason.
type Reason struct {
	Reason, Meaning string
	Count           int
	Resources       []*Resource
}

// Resource is the attributes of one resource that are left out for one reason. With none, it is the whole resource.
type Resource struct {
	Resource, Detail string
	Attributes       []string
}

func (r *Reason) add(gap *pb.Gap) {
	r.Count++
	i := slices.IndexFunc(r.Resources, func(known *Resource) bool {
		return known.Resource == gap.GetResource() && known.Detail == gap.GetDetail()
	})
	if i < 0 {
		i = len(r.Resources)
		r.Resources = append(r.Resources, &Resource{Resource: gap.GetResource(), Detail: gap.GetDetail()})
	}
	if gap.GetAttribute() != "" {
		r.Resources[i].Attributes = append(r.Resources[i].Attributes, gap.GetAttribute())
	}
}

// gapMeanings says in plain words why something is not compared.
var gapMeanings = map[string]string{
	string(platform.Unsupported): "Not supported by netdrift",
	string(platform.WriteOnly):   "Not given back by the device",
	string(platform.NotKnown):    "The intent gives no value yet",
	string(platform.Action):      "Actions, which configure nothing",
	string(platform.Foreign):     "Owned by another system",
	"masked":                     "Masked in the snapshot",
}

// HasBaseline reports whether the target is compared with its baseline.
func HasBaseline(c *pb.Coverage) bool {
	return c.GetComparedWith() == pb.WithBaseline || c.GetComparedWith() == pb.WithIntentAndBaseline
}

// Summarize returns nil for a target whose coverage is not known yet.
func Summarize(c *pb.Coverage) *Summary {
	if c == nil {
		return nil
	}
	summary := &Summary{Coverage: c, Resources: c.GetChecked() + c.GetUnsupported() + c.GetSkipped(), HasBaseline: HasBaseline(c)}
	type key struct{ resource, attribute, reason, detail string }
	listed, reasons := map[key]bool{}, map[string]*Reason{}
	inPart, notAtAll := map[string]bool{}, map[string]bool{}
	for _, gap := range c.GetGaps() {
		k := key{gap.GetResource(), gap.GetAttribute(), gap.GetReason(), gap.GetDetail()}
		if listed[k] {
			continue
		}
		listed[k] = true
		if k.attribute == "" {
			notAtAll[k.resource] = true
		} else {
			inPart[k.resource] = true
		}
		reason := reasons[k.reason]
		if reason == nil {
			reason = &Reason{Reason: k.reason, Meaning: cmp.Or(gapMeanings[k.reason], strings.ReplaceAll(k.reason, "_", " "))}
			reasons[k.reason] = reason
			summary.Reasons = append(summary.Reasons, reason)
		}
		reason.add(gap)
	}
	for resource := range inPart {
		if !notAtAll[resource] {
			summary.InPart++
		}
	}
	slices.SortFunc(summary.Reasons, func(a, b *Reason) int { return cmp.Compare(a.Meaning, b.Meaning) })
	return summary
}
