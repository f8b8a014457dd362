package backend

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/netdrift/netdrift/intent/code"
)

// UnsupportedError reports a Terraform backend that only a command can read.
type UnsupportedError struct{ Type string }

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("netdrift cannot read the %.40q backend itself; add command: [terraform, state, pull] to the intent", e.Type)
}

// FromCode returns opts with the place of the state that a directory's backend names.
// What opts sets already comes first. Of the credentials in the backend's settings, only a connection string is used.
func FromCode(b code.Backend, opts Options) (Options, error) {
	if b.Err != nil {
		return opts, b.Err
	}
	var lacking string
	need := func(names ...string) string {
		value := b.Setting(names...)
		if value == "" {
			lacking = cmp.Or(lacking, strings.Join(names, "."))
		}
		return value
	}
	// inWorkspace returns the text for a workspace other than the default one, which most backends keep elsewhere.
	inWorkspace := func(text string) string {
		if b.Workspace == "default" {
			return ""
		}
		return text
	}
	switch b.Type {
	case "local":
		state := cmp.Or(inWorkspace(path.Join(cmp.Or(b.Setting("workspace_dir"), "terraform.tfstate.d"), b.Workspace, "terraform.tfstate")),
			b.Setting("path"), "terraform.tfstate")
		opts.Location = filepath.ToSlash(resolve(opts.Directory, state))
	case "http":
		opts.Location = cmp.Or(b.Setting("address"), os.Getenv("TF_HTTP_ADDRESS"))
		if opts.Location == "" {
			lacking = "address"
		}
		opts.Username = cmp.Or(opts.Username, b.Setting("username"), os.Getenv("TF_HTTP_USERNAME"))
		opts.Password = orEnvironment(opts.Password, "TF_HTTP_PASSWORD")
	case "s3":
		opts.Location = "s3://" + need("bucket") + "/" + need("key")
		s3 := &opts.S3
		s3.Region = cmp.Or(s3.Region, b.Setting("region"))
		s3.Endpoint = cmp.Or(s3.Endpoint, b.Setting("endpoints", "s3"), b.Setting("endpoint"))
		s3.Profile = cmp.Or(s3.Profile, b.Setting("profile"))
		s3.RoleARN = cmp.Or(s3.RoleARN, b.Setting("assume_role", "role_arn"), b.Setting("role_arn"))
		s3.Workspace = cmp.Or(s3.Workspace, b.Workspace)
		s3.WorkspaceKeyPrefix = cmp.Or(s3.WorkspaceKeyPrefix, b.Setting("workspace_key_prefix"))
		s3.DynamoDBTable = cmp.Or(s3.DynamoDBTable, b.Setting("dynamodb_table"))
		s3.DynamoDBEndpoint = cmp.Or(s3.DynamoDBEndpoint, b.Setting("endpoints", "dynamodb"), b.Setting("dynamodb_endpoint"))
	case "cloud", "remote":
		organization := cmp.Or(b.Setting("organization"), os.Getenv("TF_CLOUD_ORGANIZATION"))
		workspace := cmp.Or(b.Setting("workspaces", "name"), inWorkspace(b.Setting("workspaces", "prefix")+b.Workspace))
		if organization == "" || workspace == "" {
			lacking = "organization and workspace"
		}
		opts.Location = "tfe://" + cmp.Or(b.Setting("hostname"), os.Getenv("TF_CLOUD_HOSTNAME"), hcpHost) + "/" + organization + "/" + workspace
	case "azurerm":
		opts.Location = "azurerm://" + need("storage_account_name") + azureDomains[b.Setting("environment")] + "/" +
			need("container_name") + "/" + need("key") + inWorkspace("env:"+b.Workspace)
		opts.Azure.TenantID = cmp.Or(opts.Azure.TenantID, b.Setting("tenant_id"))
		opts.Azure.ClientID = cmp.Or(opts.Azure.ClientID, b.Setting("client_id"))
	case "gcs":
		opts.Location = "gs://" + path.Join(need("bucket"), b.Setting("prefix"), b.Workspace+".tfstate")
		opts.GCS.Endpoint = cmp.Or(opts.GCS.Endpoint, b.Setting("storage_custom_endpoint"))
	case "pg":
		opts.Location = "postgres://"
		pg := &opts.Postgres
		pg.connection = cmp.Or(b.Setting("conn_str"), os.Getenv("PG_CONN_STR"))
		pg.Schema = cmp.Or(pg.Schema, b.Setting("schema_name"))
		pg.Table = cmp.Or(pg.Table, b.Setting("table_name"))
		pg.Workspace = cmp.Or(pg.Workspace, b.Workspace)
	case "consul":
		opts.Location = consulLocation(b, need("path")+inWorkspace("-env:"+b.Workspace))
	default:
		return opts, &UnsupportedError{b.Type}
	}
	if lacking != "" {
		return opts, fmt.Errorf("the code does not spell out the %s backend's %s; run terraform init there, or give the intent a source", b.Type, lacking)
	}
	return opts, nil
}

// orEnvironment returns a secret or, if there is none, the first of the variables that is set.
func orEnvironment(secret Secret, variables ...string) Secret {
	if secret != nil {
		return secret
	}
	return func() (string, error) { return environment(variables...), nil }
}

func environment(variables ...string) string {
	for _, variable := range variables {
		if value := os.Getenv(variable); value != "" {
			return value
		}
	}
	return ""
}
