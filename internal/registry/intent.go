package registry

import (
	"fmt"

	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
)

// OpenIntent returns what reads an intent. It does not yet reach for it.
func OpenIntent(in config.Intent) (backend.Source, error) {
	source, err := openIntent(in)
	if err != nil {
		return nil, fmt.Errorf("intent %s: %w", in.Name, err)
	}
	return source, nil
}

func openIntent(in config.Intent) (source backend.Source, err error) {
	options := backend.Options{
		Location: in.Source, Exclude: in.Exclude, Command: in.Command, Dir: string(in.Dir), Providers: Providers(), Timeout: in.Timeout,
		Passphrase: reader(in.Passphrase), Username: in.Username, Password: reader(in.Password), Token: reader(in.Token),
		Headers: map[string]string{}, Snapshots: in.Target != "",
		Directory: in.Directory, CompareIgnored: in.CompareIgnored, SkipValues: in.UnderReview, Plan: in.Plan, PlanToken: reader(in.PlanToken),
		Azure: backend.AzureOptions{
			SASToken: reader(in.Azure.SASToken), AccessKey: reader(in.Azure.AccessKey),
			TenantID: in.Azure.TenantID, ClientID: in.Azure.ClientID, ClientSecret: reader(in.Azure.ClientSecret),
		},
		GCS:      backend.GCSOptions{Credentials: reader(in.GCS.Credentials), EncryptionKey: reader(in.GCS.EncryptionKey), Endpoint: in.GCS.Endpoint},
		Postgres: backend.PostgresOptions{Schema: in.PG.SchemaName, Table: in.PG.TableName, Workspace: in.PG.Workspace},
		S3: backend.S3Options{
			Region: in.S3.Region, Endpoint: in.S3.Endpoint, Profile: in.S3.Profile, RoleARN: in.S3.RoleARN,
			AccessKey: in.S3.AccessKey, SecretKey: reader(in.S3.SecretKey), SSECustomerKey: reader(in.S3.SSECustomerKey),
			Workspace: in.S3.Workspace, WorkspaceKeyPrefix: in.S3.WorkspaceKeyPrefix,
			DynamoDBTable: in.S3.DynamoDBTable, DynamoDBEndpoint: in.S3.DynamoDBEndpoint,
		},
	}
	for name, value := range in.Headers {
		options.Headers[name], err = value.Read()
		if err != nil {
			return nil, err
		}
	}
	if in.TLS != (config.TLS{}) {
		options.TLS, err = in.TLS.Config()
		if err != nil {
			return nil, err
		}
	}
	return backend.Open(options)
}

func reader(secret config.Secret) backend.Secret {
	if !secret.IsSet() {
		return nil
	}
	return secret.Read
}

// Route says how an intent's resources find their targets.
func Route(in config.Intent) assess.Route {
	return assess.Route{Intent: in.Name, Default: in.Target, Rename: in.Rename, Release: in.Release}
}
