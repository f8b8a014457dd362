// Package intent reads what a network should look like: Terraform and OpenTofu states and plans, and
// intent files. [Parse] reads one document. Package backend fetches documents from where teams keep them.
//
// It knows no platform. Documents hold secrets, so errors and warnings name places and causes, never values.
package intent

import (
	"errors"

	"github.com/netdrift/netdrift/model"
)

// Why a document could not be had. Match them with [errors.Is]. None of them means "nothing is wanted".
var (
	ErrDenied      = errors.New("access denied")
	ErrAbsent      = errors.New("not found")
	ErrEmpty       = errors.New("empty")
	ErrTruncated   = errors.New("truncated")
	ErrUnreachable = errors.New("unreachable")

	// ErrNotIntent reports content that this package does not know, such as a device's own configuration.
	ErrNotIntent = errors.New("not a Terraform state, a plan or an intent file")
)

// Kind is the kind of a Document.
type Kind string

// The kinds of Document.
const (
	KindState Kind = "state"
	KindPlan  Kind = "plan"
	KindRules Kind = "rules"

	// KindSnapshot is a device's own configuration, which only its platform can read.
	KindSnapshot Kind = "snapshot"
)

// Document is one state, plan or intent file.
type Document struct {
	Kind Kind `json:"kind"`

	// Serial and Lineage place a state in its history. The output of `show -json` has neither.
	Serial  uint64 `json:"serial,omitempty"`
	Lineage string `json:"lineage,omitempty"`

	// Digest is the SHA-256 of the content, decoded and decrypted, in hex.
	Digest string `json:"digest"`

	// Resources are the wanted instances. A value that a plan does not know yet is [model.Unknown].
	Resources []model.Resource `json:"resources,omitempty"`

	// Before holds what a plan updates, replaces or deletes, as it was, under its new address.
	// In a state that is joined with its code or a plan, it holds the state's version of what those change.
	// An attribute other than id that is at all unknown afterwards is null, since it may well stay as it is.
	Before []model.Resource `json:"before,omitempty"`

	// Uncovered lists the managed instances about which a plan says nothing usable.
	Uncovered []string `json:"uncovered,omitempty"`

	// Planned says more about each instance that a plan lists, by its address.
	Planned map[string]*Planned `json:"-"`

	// DataSources holds a state's data sources, if the Options ask for them.
	DataSources []model.Resource `json:"-"`

	// Base and Places are set in a document that has been joined with its Terraform code or a plan.
	// Base is the document as it was before.
	Base   *Document `json:"-"`
	Places Places    `json:"-"`

	// Snapshot is the text of a KindSnapshot, as UTF-8.
	Snapshot []byte `json:"-"`

	Rules    []Rule   `json:"rules,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Ignored  Ignored  `json:"ignored,omitzero"`
}

// Ignored counts the instances that are no intent.
type Ignored struct {
	Providers   map[string]int `json:"providers,omitempty"` // of providers that were not asked for, by provider
	DataSources int            `json:"data_sources,omitempty"`
	Deposed     int            `json:"deposed,omitempty"`
	Forgotten   int            `json:"forgotten,omitempty"`
}

// Options says how to read a document.
type Options struct {
	Name       string   // starts every error message
	File       string   // the name whose extension tells CLI text, if that is not Name
	Providers  []string // the provider types whose resources are kept; none keeps all
	Passphrase string   // for an OpenTofu state encrypted with the pbkdf2 key provider

	DataSources bool // keep a state's data sources, to which its code may refer
}
