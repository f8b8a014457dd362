package backend

import (
	"cmp"
	"context"
	"crypto/md5" //nolint:gosec // S3 wants this checksum of a customer's key
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/netdrift/netdrift/intent"
)

// S3Options are the settings of Terraform's s3 backend, under the same names.
// What they leave out comes from the AWS SDK's environment, files and roles.
type S3Options struct {
	Region   string
	Endpoint string // of a compatible store, which is then addressed by path
	Profile  string
	RoleARN  string

	AccessKey      string
	SecretKey      Secret
	SSECustomerKey Secret // in base64

	Workspace          string // a name or a glob; "default" by default
	WorkspaceKeyPrefix string // "env:" by default

	DynamoDBTable    string
	DynamoDBEndpoint string
}

const lockFileSuffix = ".tflock"

// s3Backend is an object of Terraform's s3 backend, or all that match a glob. Documents are named s3://BUCKET/KEY.
type s3Backend struct {
	name string
	keys []string // keys or globs
	opts Options

	mu      sync.Mutex
	clients *awsClients
}

func openS3(location string, opts Options) (*s3Backend, error) {
	name, key, _ := strings.Cut(location, "/")
	b := &s3Backend{name: name, opts: opts}
	workspace := cmp.Or(opts.S3.Workspace, "default")
	if doublestar.MatchUnvalidated(workspace, "default") {
		b.keys = append(b.keys, key)
	}
	if workspace != "default" {
		b.keys = append(b.keys, path.Join(cmp.Or(opts.S3.WorkspaceKeyPrefix, "env:"), workspace, key))
	}
	switch {
	case name == "" || key == "" || strings.ContainsAny(name, "@:"):
		return nil, errors.New("write the source as s3://BUCKET/KEY")
	case !doublestar.ValidatePattern(key) || !doublestar.ValidatePattern(workspace):
		return nil, errors.New("a bracket or brace of the glob is not closed")
	case (opts.S3.AccessKey == "") != (opts.S3.SecretKey == nil):
		return nil, errors.New("give both the access key and the secret key, or neither")
	}
	for _, endpoint := range []string{opts.S3.Endpoint, opts.S3.DynamoDBEndpoint} {
		if address, err := url.Parse(endpoint); endpoint != "" && (err != nil || address.Host == "" || address.User != nil) {
			return nil, errors.New("write an endpoint as https://HOST[:PORT]")
		}
	}
	return b, nil
}

func (b *s3Backend) prefix() string { return "s3://" + b.name + "/" }

func (b *s3Backend) list(ctx context.Context) ([]string, error) {
	if !slices.ContainsFunc(b.keys, isPattern) {
		return []string{b.prefix() + b.keys[0]}, nil
	}
	var names []string
	for _, pattern := range b.keys {
		err := b.call(ctx, func(clients *awsClients) error {
			matches, err := b.match(ctx, clients.s3, pattern)
			names = append(names, matches...)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("listing the bucket: %w", err)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (b *s3Backend) matches(name string) bool {
	key, ok := strings.CutPrefix(name, b.prefix())
	return ok && slices.ContainsFunc(b.keys, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, key) })
}

func (b *s3Backend) match(ctx context.Context, client *s3.Client, pattern string) ([]string, error) {
	var names []string
	pages := s3.NewListObjectsV2Paginator(client, &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: aws.String(literalPrefix(pattern))})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, object := range page.Contents {
			key := aws.ToString(object.Key)
			if doublestar.MatchUnvalidated(pattern, key) && !strings.HasSuffix(key, lockFileSuffix) && !strings.HasSuffix(key, "/") {
				names = append(names, b.prefix()+key)
			}
		}
	}
	return names, nil
}

// get prefers a conditional GET to HEAD, whose errors have no code.
func (b *s3Backend) get(ctx context.Context, name, etag string) (*s3.GetObjectOutput, error) {
	input := &s3.GetObjectInput{Bucket: &b.name, Key: aws.String(strings.TrimPrefix(name, b.prefix()))}
	if etag != "" {
		input.IfNoneMatch = &etag
	}
	if encoded, err := reveal(b.opts.S3.SSECustomerKey); err != nil {
		return nil, err
	} else if encoded != "" {
		key, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return nil, errors.New("the customer's encryption key is not base64")
		}
		sum := md5.Sum(key) //nolint:gosec // as above
		input.SSECustomerAlgorithm, input.SSECustomerKey = aws.String("AES256"), &encoded
		input.SSECustomerKeyMD5 = aws.String(base64.StdEncoding.EncodeToString(sum[:]))
	}
	var object *s3.GetObjectOutput
	err := b.call(ctx, func(clients *awsClients) (err error) {
		object, err = clients.s3.GetObject(ctx, input)
		return err
	})
	return object, err
}

func (b *s3Backend) read(ctx context.Context, name, known string) (io.ReadCloser, string, error) {
	object, err := b.get(ctx, name, known)
	if err != nil {
		return nil, "", err
	}
	return transfer{object.Body}, aws.ToString(object.ETag), nil
}

func (b *s3Backend) lock(ctx context.Context, name string) LockState {
	file := b.lockFile(ctx, name)
	if b.opts.S3.DynamoDBTable == "" {
		return file
	}
	if file == LockUnknown {
		file = LockFree // a team that locks in a table need not let us read lock files
	}
	return max(file, b.lockItem(ctx, name))
}

func (b *s3Backend) lockFile(ctx context.Context, name string) LockState {
	object, err := b.get(ctx, name+lockFileSuffix, "")
	if errors.Is(err, intent.ErrAbsent) {
		return LockFree
	} else if err != nil {
		return LockUnknown
	}
	defer object.Body.Close()
	return heldBy(object.Body)
}

func (b *s3Backend) lockItem(ctx context.Context, name string) LockState {
	input := &dynamodb.GetItemInput{
		TableName:      &b.opts.S3.DynamoDBTable,
		Key:            map[string]types.AttributeValue{"LockID": &types.AttributeValueMemberS{Value: strings.TrimPrefix(name, "s3://")}},
		ConsistentRead: aws.Bool(true),
	}
	var answer *dynamodb.GetItemOutput
	err := b.call(ctx, func(clients *awsClients) (err error) {
		answer, err = clients.dynamoDB.GetItem(ctx, input)
		return err
	})
	if err != nil {
		return LockUnknown
	}
	if len(answer.Item) == 0 {
		return LockFree
	}
	if info, ok := answer.Item["Info"].(*types.AttributeValueMemberS); ok {
		return heldBy(strings.NewReader(info.Value))
	}
	return LockApply
}

func (b *s3Backend) close() error {
	b.disconnect()
	return nil
}
