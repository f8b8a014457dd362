package backend

import (
	"crypto/tls"
	"errors"
	"time"
)

// Secret gives a credential. It is called at each use, so the credential can rotate. Nil means none.
type Secret = func() (string, error)

// Options says where documents are, and how to get at them.
type Options struct {
	// Location is one of these. Paths, keys and workspaces may be globs.
	//
	//	PATH
	//	https://HOST/PATH
	//	s3://BUCKET/KEY
	//	hcp://ORGANIZATION/WORKSPACE
	//	tfe://HOST/ORGANIZATION/WORKSPACE
	//	azurerm://ACCOUNT/CONTAINER/KEY
	//	gs://BUCKET/KEY
	//	postgres://USER@HOST/DATABASE
	//	consul://HOST:PORT/PATH
	Location string
	Exclude  []string // names or globs of documents that a pattern is not to match

	Command []string // instead of Location: a program that prints the document, and its arguments
	Dir     string   // where relative paths and the command start

	// Directory is Terraform code to join with each state. Without a Location or a Command, its backend says where the state is.
	Directory      string
	CompareIgnored bool // as in code.Additions
	SkipValues     bool // as in code.Additions

	// Plan is the location of a plan to join with the state from which it was made.
	Plan      string
	PlanToken Secret // a bearer token for it

	Providers  []string // as in intent.Options
	Passphrase Secret
	Snapshots  bool // a document that is no state, plan or intent file is taken for a device's configuration

	Timeout time.Duration // for each listing, document or lock; 2 minutes by default
	TLS     *tls.Config

	Username string            // HTTP and PostgreSQL
	Password Secret            // HTTP and PostgreSQL
	Token    Secret            // HTTP, HCP Terraform, Terraform Enterprise, Azure, GCS and Consul
	Headers  map[string]string // HTTP

	S3       S3Options
	Azure    AzureOptions
	GCS      GCSOptions
	Postgres PostgresOptions
}

const (
	defaultTimeout = 2 * time.Minute

	// Content of up to this size is hashed before it is parsed, for backends that have no versions.
	maxPrehashed = 8 << 20

	// Terraform empties a state and then fills it, and tools that copy a state may remove it first.
	// A Fetch that comes in between tries again before it reports the document as broken or gone.
	rewriteTries = 2
	rewritePause = 250 * time.Millisecond
)

// errUnchanged is a backend's answer when a document still has the version that was asked about.
var errUnchanged = errors.New("unchanged")
