package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"

	"github.com/netdrift/netdrift/intent"
)

type awsClients struct {
	http     *http.Client
	s3       *s3.Client
	dynamoDB *dynamodb.Client
}

// call makes requests, and words their error. The SDK holds on to keys that it read or derived,
// so when they are refused it starts afresh, once.
func (b *s3Backend) call(ctx context.Context, requests func(*awsClients) error) error {
	for try := 1; ; try++ {
		clients, err := b.connect(ctx)
		if err != nil {
			return err
		}
		err = requests(clients)
		if err == nil {
			return nil
		}
		if try > 1 || !refusesKeys(errorCode(err)) {
			return awsError(err)
		}
		b.disconnect()
	}
}

func (b *s3Backend) disconnect() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.clients != nil {
		b.clients.http.CloseIdleConnections()
		b.clients = nil
	}
}

// connect reads the SDK's configuration at first use, and again for as long as that fails.
func (b *s3Backend) connect(ctx context.Context) (*awsClients, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.clients != nil {
		return b.clients, nil
	}
	opts := b.opts.S3
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(opts.Region),
		config.WithSharedConfigProfile(opts.Profile),
		config.WithHTTPClient(awshttp.NewBuildableClient()),
		config.WithLogger(logging.Nop{}),
		config.WithRetryMaxAttempts(2)) // the next poll is the real retry
	if err != nil {
		return nil, fmt.Errorf("reading the AWS configuration: %w", err)
	}
	cfg.Region = cmp.Or(cfg.Region, "us-east-1")

	// The SDK's client cannot close its connections, but its transport carries AWS_CA_BUNDLE.
	transport := awshttp.NewBuildableClient().GetTransport()
	if configured, ok := cfg.HTTPClient.(*awshttp.BuildableClient); ok {
		transport = configured.GetTransport()
	}
	if b.opts.TLS != nil {
		transport.TLSClientConfig = b.opts.TLS.Clone()
	}
	client := &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

	if opts.AccessKey != "" {
		cfg.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			secret, err := opts.SecretKey()
			return aws.Credentials{AccessKeyID: opts.AccessKey, SecretAccessKey: secret}, err
		})
	}
	cfg.HTTPClient = client
	if opts.RoleARN != "" {
		cfg.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(sts.NewFromConfig(cfg), opts.RoleARN))
	}
	cfg.Credentials = explainedCredentials{cfg.Credentials}

	b.clients = &awsClients{
		http: client,
		s3: s3.NewFromConfig(cfg, func(o *s3.Options) {
			if opts.Endpoint != "" {
				o.BaseEndpoint = &opts.Endpoint
			}
			o.UsePathStyle = o.BaseEndpoint != nil
			o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		}),
		dynamoDB: dynamodb.NewFromConfig(cfg, func(o *dynamodb.Options) {
			if opts.DynamoDBEndpoint != "" {
				o.BaseEndpoint = &opts.DynamoDBEndpoint
			}
		}),
	}
	return b.clients, nil
}

var errNoCredentials = errors.New("the AWS SDK found no usable credentials; check the keys, the profile or the role")

// explainedCredentials replaces the SDK's errors, which can quote the output of a credential process.
type explainedCredentials struct{ aws.CredentialsProvider }

func (c explainedCredentials) Retrieve(ctx context.Context) (aws.Credentials, error) {
	credentials, err := c.CredentialsProvider.Retrieve(ctx)
	if code := errorCode(err); code != "" {
		return credentials, credentialsError{fmt.Errorf("%w: %w (%.40s)", intent.ErrDenied, errNoCredentials, code)}
	} else if err != nil {
		return credentials, credentialsError{fmt.Errorf("%w: %w", intent.ErrDenied, errNoCredentials)}
	}
	return credentials, nil
}

// credentialsError finds its way out of the SDK's wrapping.
type credentialsError struct{ error }

// awsError keeps the status and the code of an answer. Its text can repeat the signed request.
func awsError(err error) error {
	if credentials, ok := errors.AsType[credentialsError](err); ok {
		return credentials.error
	}
	response, ok := errors.AsType[*awshttp.ResponseError](err)
	if !ok || response.HTTPStatusCode() == 0 {
		return transportError(err)
	}
	switch status, code := response.HTTPStatusCode(), errorCode(err); {
	case status == http.StatusMovedPermanently, code == "AuthorizationHeaderMalformed":
		return fmt.Errorf("the bucket is in another region; set the region to %.30s",
			cmp.Or(response.Response.Header.Get("X-Amz-Bucket-Region"), "the bucket's"))
	case code == "AccessDenied":
		return fmt.Errorf("%w; without s3:ListBucket, AWS also says so of a key that does not exist", statusError(status, code))
	case refusesKeys(code): // some come as 400
		return fmt.Errorf("%w: the server answered %d %.40s", intent.ErrDenied, status, code)
	default:
		return statusError(status, code)
	}
}

func errorCode(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	return ""
}

func refusesKeys(code string) bool {
	return code == "InvalidAccessKeyId" || strings.Contains(code, "Signature") || strings.Contains(code, "Token")
}
