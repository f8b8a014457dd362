package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/cli/report"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// awaitFirstReads returns once the daemon knows every target.
func (d demo) awaitFirstReads(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	const controllers = 2
	for {
		targets := d.daemon.Targets()
		unknown := slices.IndexFunc(targets, func(t *pb.Target) bool { return t.GetState() == pb.StateUnknown })
		if unknown < 0 && len(targets) == len(d.Routers)+controllers {
			return nil
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			if unknown >= 0 {
				return fmt.Errorf("%s cannot be read: %s", targets[unknown].GetName(), targets[unknown].GetError())
			}
			return fmt.Errorf("waiting for the first reads: %w", ctx.Err())
		}
	}
}

func (d demo) showFleet() {
	var table strings.Builder
	for _, t := range d.daemon.Targets() {
		state := strings.ReplaceAll(t.GetState(), "_", " ")
		if t.GetFindings() > 0 {
			state += ", " + report.Count(t.GetFindings(), "finding")
		}
		fmt.Fprintf(&table, "%-14s%-7s%-14s%s\n", t.GetName(), t.GetPlatform(), report.Count(t.GetCoverage().GetChecked(), "resource"), state)
	}
	d.show("%s", &table)
}

// showRouter prints the simulator's own route map, as IOS would write it.
func (d demo) showRouter() error {
	var config struct {
		Native struct {
			RouteMaps [1]struct {
				Entries [1]struct {
					Match struct {
						Source struct{ BGP []json.Number } `json:"source-protocol"`
					}
				} `json:"Cisco-IOS-XE-route-map:route-map-without-order-seq"`
			} `json:"route-map"`
		} `json:"Cisco-IOS-XE-native:native"`
	}
	if err := json.Unmarshal(d.Routers[router].Config(), &config); err != nil {
		return fmt.Errorf("reading %s: %w", router, err)
	}
	numbers := fmt.Sprint(config.Native.RouteMaps[0].Entries[0].Match.Source.BGP)
	d.show("route-map GITHUB permit 10\n match source-protocol bgp %s", strings.Trim(numbers, "[]"))
	return nil
}

// showMessage prints a message's subject and whole body, only indented.
func (d demo) showMessage(delivered delivery) error {
	var body bytes.Buffer
	if err := json.Indent(&body, delivered.Data, "", "  "); err != nil {
		return err
	}
	d.show("%s\n%s", delivered.Subject, &body)
	return nil
}

func (d demo) showEvent(ctx context.Context, subject string) error {
	delivered, err := d.subscriber.await(ctx, subject)
	if err == nil {
		d.event(delivered.event)
	}
	return err
}

// showOutcome prints an event without its finding, which the reader has just seen.
func (d demo) showOutcome(ctx context.Context, subject string) error {
	delivered, err := d.subscriber.await(ctx, subject)
	if err == nil {
		delivered.event.Finding = nil
		d.event(delivered.event)
	}
	return err
}

// showMetric scrapes the daemon, and prints the router's series of netdrift_findings.
func (d demo) showMetric(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.DaemonURL+"/metrics", nil)
	if err != nil {
		return err
	}
	request.Close = true
	response, err := new(http.Transport).RoundTrip(request) // with no proxy
	if err != nil {
		return err
	}
	defer response.Body.Close()
	metrics, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	series := regexp.MustCompile(`(?m)^netdrift_findings\{.*target="`+router+`".*\n`).FindAll(metrics, -1)
	d.show("%s", bytes.Join(series, nil))
	return nil
}
