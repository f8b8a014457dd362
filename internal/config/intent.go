package config

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"time"

	"github.com/netdrift/netdrift/internal/text/suggest"
)

// Intent is one place where states, plans or intent files are kept.
type Intent struct {
	Name    string   `yaml:"name"`    // Shown in findings, events and metrics.
	Source  string   `yaml:"source"`  // A path, a glob, or an https, s3, hcp, tfe, azurerm, gs, postgres or consul address.
	Command []string `yaml:"command"` // In place of source: a program that prints the document, and its arguments.
	Exclude []string `yaml:"exclude"` // Documents that a glob is not to match, by their names or by globs.

	Directory      string `yaml:"directory"`       // The folder of the Terraform code. Without source or command, its backend says where the state is.
	CompareIgnored bool   `yaml:"compare_ignored"` // Also compare what the code has under ignore_changes.
	Plan           string `yaml:"plan"`            // A path or an address at which CI keeps the JSON of a current plan.
	PlanToken      Secret `yaml:"plan_token"`      // The bearer token for the plan's address.

	Target  string            `yaml:"target"`  // The target of resources that name no device.
	Rename  map[string]string `yaml:"rename"`  // Targets by the device name or provider alias that stands for them.
	Release string            `yaml:"release"` // The provider release that wrote the state. Inferred when left out.

	Interval   time.Duration `yaml:"interval"`   // Time between polls of the source.
	Timeout    time.Duration `yaml:"timeout"`    // Limit for reading one document.
	Passphrase Secret        `yaml:"passphrase"` // The passphrase of an encrypted OpenTofu state.

	Username string            `yaml:"username"` // The user for HTTP basic auth, or for PostgreSQL.
	Password Secret            `yaml:"password"` // The password for HTTP basic auth, or for PostgreSQL.
	Token    Secret            `yaml:"token"`    // The token for HTTP, GitLab, HCP Terraform, Terraform Enterprise, Azure, GCS or Consul.
	Headers  map[string]Secret `yaml:"headers"`  // More HTTP headers.
	TLS      TLS               `yaml:"tls"`      // How to verify the server.
	S3       S3                `yaml:"s3"`       // Settings for an s3 source.
	Azure    Azure             `yaml:"azure"`    // Credentials for an azurerm source.
	GCS      GCS               `yaml:"gcs"`      // Settings for a gs source.
	PG       PG                `yaml:"pg"`       // Settings for a postgres source.

	// Dir is where a relative Source, Directory or Plan and the Command start: the config's folder.
	Dir Path
	// UnderReview says that the directory holds a pull request's code, whose values are not intent yet.
	UnderReview bool
}

// S3 mirrors the settings of Terraform's s3 backend.
type S3 struct {
	Region             string `yaml:"region"`               // The bucket's region.
	Endpoint           string `yaml:"endpoint"`             // URL of a store that is not AWS.
	Profile            string `yaml:"profile"`              // Profile in the AWS config files.
	RoleARN            string `yaml:"role_arn"`             // Role to assume.
	Workspace          string `yaml:"workspace"`            // A workspace's name, or a glob.
	WorkspaceKeyPrefix string `yaml:"workspace_key_prefix"` // As in the backend.
	DynamoDBTable      string `yaml:"dynamodb_table"`       // Table that holds the locks.
	DynamoDBEndpoint   string `yaml:"dynamodb_endpoint"`    // URL of a DynamoDB that is not AWS.
	AccessKey          string `yaml:"access_key"`           // In place of the AWS credential chain.
	SecretKey          Secret `yaml:"secret_key"`           // The secret for access_key.
	SSECustomerKey     Secret `yaml:"sse_customer_key"`     // The key for SSE-C, in base64.
}

// Azure mirrors the credentials of Terraform's azurerm backend.
type Azure struct {
	SASToken     Secret `yaml:"sas_token"`     // A shared access signature.
	AccessKey    Secret `yaml:"access_key"`    // The storage account's key.
	TenantID     string `yaml:"tenant_id"`     // The tenant of a service principal or workload identity.
	ClientID     string `yaml:"client_id"`     // Its application id.
	ClientSecret Secret `yaml:"client_secret"` // A service principal's secret.
}

// GCS mirrors the settings of Terraform's gcs backend.
type GCS struct {
	Credentials   Secret `yaml:"credentials"`    // The JSON of a service account's key, in place of the default credentials.
	EncryptionKey Secret `yaml:"encryption_key"` // A customer-supplied key, in base64.
	Endpoint      string `yaml:"endpoint"`       // URL of a private endpoint, up to /storage/v1/.
}

// PG mirrors the settings of Terraform's pg backend.
type PG struct {
	SchemaName string `yaml:"schema_name"` // As in the backend.
	TableName  string `yaml:"table_name"`  // As in OpenTofu's backend.
	Workspace  string `yaml:"workspace"`   // A workspace's name, or a glob.
}

// Equal reports whether a reload can leave the intent as it is.
func (i Intent) Equal(other Intent) bool { return reflect.DeepEqual(i, other) }

// CheckRelease refuses what is neither empty nor a provider's version, since it would be read as the oldest.
func CheckRelease(release string) error {
	if ok, _ := regexp.MatchString(`^(v?\d+\.\d+(\.\d+)?(-.+)?)?$`, release); !ok {
		return fmt.Errorf("%q is no provider release; write one version, such as 0.18.0", release)
	}
	return nil
}

// maxSuggestions bounds the warnings that look for a similar name, since each goes through all targets.
const maxSuggestions = 10

func (c *Config) resolveIntents(d *Document) {
	if !d.Given(&c.Intents) {
		d.Refuse(&c.Intents, "there are no intents; write intents: [{name: core, source: terraform.tfstate}], or intents: [] to watch baselines alone")
	}
	named, targets := map[string]place{}, slices.Sorted(slices.Values(c.Names()))
	suggestions := 0
	for i := range c.Intents {
		in := &c.Intents[i]
		d.checkName(&in.Name, "intent", named)
		if hasCommand := len(in.Command) > 0; in.Source != "" && hasCommand || in.Source == "" && !hasCommand && in.Directory == "" {
			d.Refuse(in, "intent %q needs either source or command, or only a directory", in.Name)
		}
		if err := CheckRelease(in.Release); err != nil {
			d.Refuse(&in.Release, "%v", err)
		}
		d.checkPositive(&in.Interval, "interval")
		d.checkPositive(&in.Timeout, "timeout")
		in.TLS.Resolve(d)
		in.Interval = cmp.Or(in.Interval, c.Interval)
		in.Dir, _ = resolvePath(d.places[in].file, ".") // resolved once already, for state_dir

		// A generated inventory may lose a target at any time, so these only warn.
		warn := func(field any, name string) {
			at := d.places[field]
			if _, exists := slices.BinarySearch(targets, name); exists || name == "" || at.deferred {
				return
			}
			warning := fmt.Sprintf("%s: no target is named %q", at, name)
			if suggestions < maxSuggestions {
				warning += "; " + suggest.Instead(name, targets)
				suggestions++
			}
			c.Warnings = append(c.Warnings, warning)
		}
		warn(&in.Target, in.Target)
		for _, alias := range slices.Sorted(maps.Keys(in.Rename)) {
			warn(&in.Rename, in.Rename[alias])
		}
	}
}
