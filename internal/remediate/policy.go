package remediate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/text/suggest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Policy says which findings are acted on: those that an Allow rule selects and no Deny rule does.
type Policy struct {
	Allow []Rule              `yaml:"allow"`
	Deny  []selector.Selector `yaml:"deny"`
}

// Rule allows findings. Unless it names them, it allows only the causes device and apply, and only the origin intent.
type Rule struct {
	selector.Selector `yaml:",inline"`
	Action            string `yaml:"action"`
	// Approval makes the action wait until a person allows it.
	Approval bool `yaml:"approval"`
}

func (c *Config) resolvePolicy(d *config.Document) {
	check := func(s *selector.Selector, rule any) {
		if s.IsZero() {
			d.Refuse(rule, `this rule has no selector; for every target, write target: "*"`)
		} else if err := s.Validate(); err != nil {
			d.Refuse(rule, "%v", err)
		}
	}
	if len(c.Policy.Allow) == 0 {
		d.Refuse(&c.Policy, "the policy allows nothing; write, for example, policy: {allow: [{kind: stale}]}")
	}
	actions := append(slices.Sorted(maps.Keys(c.Actions)), fixAction)
	for i := range c.Policy.Allow {
		rule := &c.Policy.Allow[i]
		check(&rule.Selector, rule)
		rule.Action = cmp.Or(rule.Action, fixAction)
		if !slices.Contains(actions, rule.Action) {
			d.Refuse(&rule.Action, "no action is named %q; %s", rule.Action, suggest.Instead(rule.Action, actions))
		}
	}
	for i := range c.Policy.Deny {
		check(&c.Policy.Deny[i], &c.Policy.Deny[i])
	}
}

// rule returns the first rule that allows a finding. Without one, it says why the policy does not.
func (p Policy) rule(f *pb.Finding, labels map[string]string) (rule *Rule, refusal string) {
	for _, deny := range p.Deny {
		if deny.Matches(f, labels) {
			return nil, "the policy denies it with {" + deny.String() + "}"
		}
	}
	usualCause := f.GetCause() == pb.CauseDevice || f.GetCause() == pb.CauseApply
	// A finding without a resource rests on no intent, whatever its origin says.
	usualOrigin := f.GetOrigin() == "" && f.GetResource() != ""
	for i := range p.Allow {
		rule := &p.Allow[i]
		var lack string
		switch {
		case !rule.Matches(f, labels):
			continue
		case !usualCause && rule.Cause == "":
			lack = "does not name its cause, " + f.GetCause()
		case !usualOrigin && rule.Origin == "":
			lack = "does not name its origin, " + f.GetOrigin()
		case !rule.MatchesLiterally(f, labels):
			lack = "must match the whole address and name, with * as its only wildcard"
		default:
			return rule, ""
		}
		refusal = cmp.Or(refusal, "the policy does not allow it: the rule {"+rule.String()+"} "+lack)
	}
	return nil, cmp.Or(refusal, "the policy does not allow it")
}

// mayAllow reports whether any finding of a target could be allowed.
func (p Policy) mayAllow(target string, labels map[string]string) bool {
	return slices.ContainsFunc(p.Allow, func(rule Rule) bool { return rule.MatchesTarget(target, labels) })
}

// admit returns the rule under which a finding may be acted on, or else the outcome that says why it may not.
func (c *Config) admit(f *pb.Finding, labels map[string]string) (*Rule, outcome) {
	rule, refusal := c.Policy.rule(f, labels)
	switch {
	case f.GetStatus() != pb.StatusOpen:
		return nil, skipped("not_open", "the finding is %s", f.GetStatus())
	case rule == nil:
		return nil, skipped("policy", "%s", refusal)
	case f.GetFlapping():
		return nil, skipped("flapping", "the finding keeps coming back, so something else is writing there")
	case rule.Action != fixAction:
		return rule, outcome{}
	}
	switch writer, listed := c.writers[f.GetTarget()]; {
	case !listed:
		return nil, skipped("no_credentials", "the remediator's config does not list the target")
	case writer.forbidden:
		return nil, skipped("gnmi", "a gNMI Set also saves the whole running configuration; give the target netconf, or set gnmi_writes: true")
	}
	return rule, outcome{}
}
