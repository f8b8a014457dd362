package demo

import (
	"context"
	"errors"
	"fmt"
)

const sourceProtocol = "/native/route-map[name=GITHUB]/route-map-without-order-seq[seq_no=10]/match/source-protocol"

// applyAS does what the provider does: it merges the new value into the router, and then Terraform writes the state.
func (d demo) applyAS(as int) error {
	if err := d.Routers[router].Merge(sourceProtocol, fmt.Sprintf(`{"bgp": [%d]}`, as)); err != nil {
		return err
	}
	return d.saveRouterState(router, as)
}

func (d demo) leftoverEntry(ctx context.Context) error {
	d.heading("1. The leftover entry")
	d.say("Someone changes the AS that a route map matches, and applies it.")
	if err := d.applyAS(firstAS + 1); err != nil {
		return err
	}
	d.show(`~ match_source_protocol_bgp = ["65001"] -> ["65002"]
Apply complete! Resources: 0 added, 1 changed, 0 destroyed.`)
	d.say("But the provider merges its values into the router, which now has both.")
	if err := d.showRouter(); err != nil {
		return err
	}

	opened, err := d.subscriber.await(ctx, "netdrift.drift.opened.iosxe."+router)
	if err != nil {
		return err
	}
	d.say("netdrift sees it over gNMI. A NATS subscriber has just received this:")
	if err := d.showMessage(opened); err != nil {
		return err
	}
	d.say("Prometheus would scrape this:")
	if err := d.showMetric(ctx); err != nil {
		return err
	}

	d.say(`Another apply would only merge again. So the remediator starts, with a policy
that lets it remove stale entries. It confirms the finding with the daemon,
writes the fix and checks the result.`)
	stop, err := d.startRemediator(ctx)
	if err != nil {
		return err
	}
	defer stop()
	for _, subject := range []string{"netdrift.drift.resolved", "netdrift.remediation.fixed"} {
		if err := d.showOutcome(ctx, subject+".iosxe."+router); err != nil {
			return err
		}
	}
	d.say("Only the leftover is gone.")
	return errors.Join(d.showRouter(), d.showMetric(ctx))
}

func (d demo) missingSiteObject(ctx context.Context) error {
	d.heading("2. The missing site object")
	d.say(`A bridge domain is in an NDO template and in the state, yet attaching an L3Out
at its two sites fails with "BdDelta not found". The state cannot say why, so
the plan is saved beside it. netdrift names what is missing, and what creates it.`)
	if err := d.save("sites/plan.json", embedded("ndo.plan.json")); err != nil {
		return err
	}
	const subject = "netdrift.drift.opened.ndo.orchestrator"
	if err := d.showEvent(ctx, subject); err != nil {
		return err
	}
	other, err := d.subscriber.await(ctx, subject)
	if err == nil {
		d.say("A second event says the same of the site %s.", other.event.GetFinding().GetContext()["site"])
	}
	return err
}

func (d demo) halfFinishedApply(ctx context.Context) error {
	const tenant, bridgeDomain = "uni/tn-sales", "uni/tn-sales/BD-web"

	d.heading("3. The half-finished apply")
	d.say("An apply has created a tenant, but the APIC refuses its bridge domain.")
	refusal := d.Fabric.Post("terraform", bridgeDomain, `{"fvBD": {"attributes": {"name": "web", "annotation": "atag,btag"}}}`)
	if refusal == nil {
		return errors.New("the simulated APIC took an annotation with a comma")
	}
	d.show("%v", refusal)
	d.say(`The state holds only what succeeded, so it looks clean. With the plan beside it,
netdrift reports what never arrived.`)
	if err := d.save("tenants/plan.json", embedded("aci.plan.json")); err != nil {
		return err
	}
	if err := d.showEvent(ctx, "netdrift.drift.opened.aci.fabric"); err != nil {
		return err
	}

	d.say(`In the GUI, an admin then gives the tenant a tag and overwrites its annotation.
Those are different things, and Terraform declares only the annotation.`)
	if err := d.Fabric.Post("admin", tenant, `{"fvTenant": {"attributes": {"annotation": "btag"},
		"children": [{"tagTag": {"attributes": {"key": "owner", "value": "sales"}}}]}}`); err != nil {
		return err
	}
	return d.showEvent(ctx, "netdrift.drift.opened.aci.fabric")
}

func (d demo) handMadeUser(ctx context.Context) error {
	const user = "/native/username[name=support]"

	d.heading("4. The hand-made user")
	d.say("Someone logs in to %s and adds an account.", quietRouter)
	if err := d.Routers[quietRouter].Merge(user, `{"name": "support", "privilege": 15, "secret": {"encryption": "0", "secret": "letmein"}}`); err != nil {
		return err
	}
	d.show("%s(config)# username support privilege 15 secret 0 letmein", quietRouter)
	d.say(`No resource declares that user, so no Terraform plan would show it. But netdrift
keeps each target's first read as its baseline, and a change to its users, AAA
or management access is critical. The secret is masked as it is read.`)
	if err := d.showEvent(ctx, "netdrift.drift.opened.iosxe."+quietRouter); err != nil {
		return err
	}

	d.say(`The finding stays open until Terraform declares the user, somebody accepts it
with a reason, or the user is removed, as happens here.`)
	if err := d.Routers[quietRouter].Delete(user); err != nil {
		return err
	}
	return d.showOutcome(ctx, "netdrift.drift.resolved.iosxe."+quietRouter)
}
