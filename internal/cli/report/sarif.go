package report

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"strings"

	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// The types in this file are the part of SARIF 2.1.0 that netdrift writes.

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name  string      `json:"name"`
	Rules []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID          string       `json:"id"`
	Description sarifMessage `json:"shortDescription"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string       `json:"level"`
	Message sarifMessage `json:"message"`
}

type sarifResult struct {
	Rule         string            `json:"ruleId"`
	Level        string            `json:"level"`
	Message      sarifMessage      `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// notAppliedRule is for what a plan asks and its apply will not do.
const notAppliedRule = "not-applied"

var sarifRules = []sarifRule{
	{string(model.Changed), sarifMessage{"A declared value is different on the device."}},
	{string(model.Missing), sarifMessage{"Something declared is absent from the device."}},
	{string(model.Stale), sarifMessage{"The device has more than is declared there."}},
	{string(model.Reordered), sarifMessage{"An ordered list is in another order on the device."}},
	{string(model.Unmanaged), sarifMessage{"Something that no intent declares has changed on the device."}},
	{notAppliedRule, sarifMessage{"The plan asks for a change that its apply will not make."}},
}

var sarifLevels = map[string]string{pb.SeverityCritical: "error", pb.SeverityInfo: "note"}

// SARIF prints a report for code scanning, with each finding at its source.
func SARIF(w io.Writer, r *pb.Report, checkout Checkout) error {
	invocation := sarifInvocation{Successful: len(allErrors(r)) == 0}
	for _, problem := range allErrors(r) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifText(Escape(problem))})
	}
	for _, warning := range allWarnings(r) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"warning", sarifText(Escape(warning))})
	}
	run := sarifRun{Invocations: []sarifInvocation{invocation}, Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "netdrift", Rules: sarifRules}
	for _, f := range r.GetFindings() {
		run.Results = append(run.Results, sarifResultOf(f, f.GetKind(), cmp.Or(sarifLevels[f.GetSeverity()], "warning"), checkout))
	}
	for _, f := range r.GetPlanned() {
		if f.GetOnApply() == pb.OnApplyLeave {
			run.Results = append(run.Results, sarifResultOf(f, notAppliedRule, "warning", checkout))
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
}

func sarifResultOf(f *pb.Finding, rule, level string, checkout Checkout) sarifResult {
	file, line := checkout.locate(f)
	var location sarifLocation
	location.Physical.Artifact.URI = (&url.URL{Path: file}).String()
	location.Physical.Region.Line = max(line, 1)
	return sarifResult{
		Rule: rule, Level: level, Message: sarifText(Escape(f.GetTarget()+": "+f.GetKind()+" "+subject(f)) + "\n" + plainText(f)),
		Locations: []sarifLocation{location}, Fingerprints: map[string]string{"netdriftId/v1": f.GetId()},
	}
}

// sarifText keeps text from being read as a link, which SARIF writes as [text](target) also in plain messages.
func sarifText(text string) sarifMessage {
	return sarifMessage{strings.ReplaceAll(text, "](", `\](`)}
}
