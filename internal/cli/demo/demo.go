// Package demo plays four stories of drift. The devices are simulated and Terraform's part is acted;
// the daemon, the broker, the subscriber and the remediator are the real ones.
package demo

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
)

// Options say how the demo is played.
type Options struct {
	// Listen is the daemon's address. The default is a free port on loopback.
	Listen string
	// Keep leaves everything running, with drift open, until the context ends.
	Keep    bool
	Version string
}

type demo struct {
	*stage
	*narrator
}

// Run plays the demo to out, and leaves nothing behind. If ctx ends early, that is no error.
func Run(ctx context.Context, out io.Writer, options Options) error {
	s, err := setStage(cmp.Or(options.Listen, "127.0.0.1:0"), options.Version)
	if err != nil {
		return err
	}
	defer s.close()

	d := demo{s, newNarrator(ctx.Done(), out)}
	ending := d.farewell
	if options.Keep {
		ending = d.linger
	}
	acts := []func(context.Context) error{d.introduce, d.leftoverEntry, d.missingSiteObject, d.halfFinishedApply, d.handMadeUser, ending}
	for _, act := range acts {
		if err := act(ctx); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (d demo) introduce(ctx context.Context) error {
	d.heading("netdrift demo")
	d.say(`Two IOS-XE routers, an APIC and a Nexus Dashboard Orchestrator are simulated on
this machine, and Terraform's part is acted. The daemon, NATS and the remediator
are the real ones.`)
	if err := d.awaitFirstReads(ctx); err != nil {
		return err
	}
	d.showFleet()
	return nil
}

func (d demo) farewell(context.Context) error {
	d.heading("Next")
	d.show(`netdrift demo --keep             leave this running, with its status page
netdrift init terraform.tfstate  write a config for your own network`)
	return nil
}

// linger opens story 1 again, so that every platform has drift to look at.
func (d demo) linger(ctx context.Context) error {
	if err := d.applyAS(65003); err != nil {
		return err
	}
	if _, err := d.subscriber.await(ctx, "netdrift.drift.opened.iosxe."+router); err != nil {
		return err
	}
	token, err := d.daemon.Token()
	if err != nil {
		return err
	}
	d.heading("Left running")
	d.say("One more apply has left an entry on %s, and the remediator is off.", router)
	d.showFleet()
	d.show(`status page  %[1]s/
its token    %[3]s
metrics      %[1]s/metrics
NATS         %[2]s`, d.DaemonURL, d.NATSURL, token)
	d.say("Try these in another terminal, and press Ctrl-C here when you are done.")
	d.show(`export NETDRIFT_URL=%[1]s NETDRIFT_TOKEN=%[4]s
netdrift findings --fix
netdrift watch
netdrift history
netdrift check --config %[2]s
netdrift remediate --config %[3]s`, d.DaemonURL, filepath.Join(d.dir, daemonConfig), filepath.Join(d.dir, remediatorConfig), token)
	<-ctx.Done()
	return nil
}
