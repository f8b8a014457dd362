package intent

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/model"
)

// reader gathers a JSON document in one pass. Tools such as jq reorder members, so the kind of
// document is decided only at the end.
type reader struct {
	stream
	opts Options
	doc  Document

	seen          map[string]bool // the top-level members that had a type we expect
	version       float64
	formatVersion string
	backend       struct {
		Type string `json:"type"`
	}
	envelope envelope
	plan     plan
}

func parseJSON(head []byte, rest *meter, opts Options, wrapped bool) (*Document, error) {
	input := io.MultiReader(bytes.NewReader(head), rest)
	r := &reader{
		stream: stream{jsontext.NewDecoder(input, jsontext.AllowDuplicateNames(true))},
		opts:   opts,
		seen:   map[string]bool{},
	}
	if err := r.members(r.topLevel); err != nil {
		// The meter has counted all of head, whether or not the decoder got that far.
		fetched := min(int(r.InputOffset())+len(r.UnreadBuffer()), len(head))
		return nil, r.explain(err, rest.lines-bytes.Count(head[fetched:], []byte("\n")))
	}
	if r.seen["@level"] {
		return nil, errors.New("this is the progress log of `plan -json`, which holds no values; " + showAdvice)
	}
	if err := r.trailer(input, wrapped); err != nil {
		return nil, err
	}
	return r.document(head)
}

func (r *reader) topLevel(name string) error {
	var read func() error
	into := func(v any) func() error { return func() error { return r.decode(v) } }
	switch kind := r.PeekKind(); {
	case name == "version" && kind == '0':
		read = into(&r.version)
	case name == "serial" && kind == '0':
		read = into(&r.doc.Serial)
	case name == "lineage" && kind == '"':
		read = into(&r.doc.Lineage)
	case name == "resources" && kind == '[' && r.version <= 4:
		read = func() error { return r.elements(r.resourceV4) }
	case name == "modules" && kind == '[' && r.version <= 3:
		read = func() error { return r.elements(r.moduleV3) }
	case (name == "backend" || name == "state_store") && kind == '{':
		read = into(&r.backend)
	case name == "format_version" && kind == '"':
		read = into(&r.formatVersion)
	case name == "values" && kind == '{':
		read = func() error { return r.shownValues(r.keepShown) }
	case name == "planned_values":
		read = func() error { return r.shownValues(r.noteManaged) }
	case name == "prior_state":
		read = func() error { return r.member("values", func() error { return r.shownValues(r.noteManaged) }) }
	case name == "resource_changes":
		read = func() error { return r.elements(r.resourceChange) }
	case name == "resource_drift":
		read = func() error { return r.elements(r.resourceDrift) }
	case name == "deferred_changes":
		read = func() error { return r.elements(r.deferredChange) }
	case name == "configuration" && kind == '{':
		read = into(&r.plan.configuration)
	case name == "errored":
		read = into(&r.plan.errored)
	case name == "meta" && kind == '{':
		read = into(&r.envelope.meta)
	case name == "encrypted_data":
		read = into(&r.envelope.data)
	case name == "encryption_version":
		read = into(&r.envelope.version)
	case name == "rules", name == "terraform_version", name == "@level", name == "remote_plan_format", name == "ID", name == "Operation":
		read = r.SkipValue
	default:
		return r.SkipValue()
	}
	r.seen[name] = true
	return read()
}

// trailer reads what follows the document, where only a CI wrapper's lines may stand.
func (r *reader) trailer(input io.Reader, wrapped bool) error {
	rest, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(r.UnreadBuffer()), input), 1<<16))
	if err != nil {
		return err
	}
	rest = bytes.TrimLeft(rest, whitespace)
	if wrapped || bytes.HasPrefix(rest, []byte("::")) {
		r.warn("a CI wrapper's lines around the document were skipped; set terraform_wrapper or tofu_wrapper to false")
	} else if len(rest) > 0 {
		return fmt.Errorf("byte %d: more text follows the end of the JSON document", r.InputOffset())
	}
	_, err = io.Copy(io.Discard, input)
	return err
}

func (r *reader) document(head []byte) (*Document, error) {
	switch seen := r.seen; {
	case seen["encryption_version"]:
		return r.decrypted()
	case seen["version"] && (seen["backend"] || seen["state_store"]) && !seen["resources"]:
		return nil, fmt.Errorf("this file only points to a backend of type %q; name that backend as the source, or pass the output of `state pull`", r.backend.Type)
	case seen["lineage"], seen["version"] && (seen["serial"] || seen["terraform_version"] || seen["resources"]):
		return r.finish(KindState, r.checkState)
	case seen["format_version"] && !strings.HasPrefix(r.formatVersion, "0.") && !strings.HasPrefix(r.formatVersion, "1."):
		return nil, fmt.Errorf("`show -json` format %.10q is newer than this program reads; upgrade it, or pass the output of `state pull`", r.formatVersion)
	case seen["format_version"] && (seen["planned_values"] || seen["resource_changes"] || seen["errored"]):
		return r.finish(KindPlan, r.completePlan)
	case seen["format_version"]:
		return r.finish(KindState, r.checkShownState)
	case seen["rules"] || r.version == 1:
		return parseJSONRules(head)
	case seen["remote_plan_format"]:
		return nil, errors.New("this is a bookmark to a run in HCP Terraform; pass the output of `show -json FILE`")
	case seen["ID"] && seen["Operation"]:
		return nil, errors.New("this is the lock of a state; pass the state itself")
	case isOutputs(head):
		return nil, errors.New("this is the output of `output -json`, which holds no resources; pass the output of `state pull`")
	}
	return nil, ErrNotIntent
}

func isOutputs(text []byte) bool {
	var outputs map[string]struct {
		Sensitive *bool `json:"sensitive"`
	}
	if !bytes.Contains(text, []byte(`"sensitive"`)) || json.Unmarshal(text, &outputs) != nil {
		return false
	}
	for _, output := range outputs {
		if output.Sensitive == nil {
			return false
		}
	}
	return true
}

func (r *reader) finish(kind Kind, complete func() error) (*Document, error) {
	if err := complete(); err != nil {
		return nil, err
	}
	addresses := make(map[string]bool, len(r.doc.Resources))
	for _, resource := range r.doc.Resources {
		if addresses[resource.Address] {
			return nil, fmt.Errorf("%s is listed twice", resource.Address)
		}
		addresses[resource.Address] = true
	}
	if len(r.doc.Resources) == 0 && len(r.doc.Ignored.Providers) == 0 {
		r.warn("the %s wants no resources", kind)
	}
	doc := r.doc // a copy, so that the reader's buffers can go
	doc.Kind = kind
	return &doc, nil
}

func (r *reader) warn(format string, args ...any) {
	r.doc.Warnings = append(r.doc.Warnings, fmt.Sprintf(format, args...))
}

func (r *reader) wants(provider string) bool {
	return len(r.opts.Providers) == 0 || slices.Contains(r.opts.Providers, provider)
}

// wantsData reports whether a data source of the provider is to be kept.
func (r *reader) wantsData(mode, provider string) bool {
	return mode == "data" && r.opts.DataSources && r.wants(provider)
}

// keepData keeps a data source whose attributes can be read. Nothing is compared with it, so a bad one is no error.
func (r *reader) keepData(resource model.Resource, attributes jsontext.Value) {
	if setAttributes(&resource, attributes) == nil {
		r.doc.DataSources = append(r.doc.DataSources, resource)
	}
}

// admit reports whether an instance is intent, and counts it if it is not.
func (r *reader) admit(mode, provider string, deposed bool) bool {
	switch ignored := &r.doc.Ignored; {
	case mode != "managed":
		ignored.DataSources++
	case deposed:
		ignored.Deposed++
	case !r.wants(provider):
		if ignored.Providers == nil {
			ignored.Providers = map[string]int{}
		}
		ignored.Providers[provider]++
	default:
		return true
	}
	return false
}
