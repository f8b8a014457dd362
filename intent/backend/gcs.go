package backend

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/netdrift/netdrift/intent"
)

// GCSOptions are the settings of Terraform's gcs backend. What they leave out comes from the same variables as there.
type GCSOptions struct {
	Credentials   Secret // a credentials file's content or path; by default Google's application default credentials
	EncryptionKey Secret // a customer-supplied key, in base64
	Endpoint      string // of the JSON API, up to /storage/v1/
}

const gcsReadOnly = "https://www.googleapis.com/auth/devstorage.read_only"

// gcsBackend is an object of Terraform's gcs backend, or all that match a glob.
type gcsBackend struct {
	client
	objectSet
	objects string // the URL of the bucket's objects
	opts    GCSOptions
	token   Secret
	tokens  accessTokens
}

func openGCS(location string, opts Options) (*gcsBackend, error) {
	bucket, key, _ := strings.Cut(location, "/")
	if bucket == "" || key == "" || strings.ContainsAny(bucket, "@:") {
		return nil, errors.New("write the source as gs://BUCKET/PREFIX/WORKSPACE.tfstate, where the workspace may be default")
	}
	g := &gcsBackend{client: newClient(opts.TLS), opts: opts.GCS, token: orEnvironment(opts.Token, "GOOGLE_OAUTH_ACCESS_TOKEN")}
	endpoint := cmp.Or(opts.GCS.Endpoint, os.Getenv("GOOGLE_STORAGE_CUSTOM_ENDPOINT"), "https://storage.googleapis.com/storage/v1/")
	g.objects = strings.TrimSuffix(endpoint, "/") + "/b/" + url.PathEscape(bucket) + "/o"
	g.objectSet = objectSet{prefix: "gs://" + bucket + "/", pattern: key, listKeys: g.listKeys}
	g.tokens.obtain = g.login
	return g, g.check()
}

func (g *gcsBackend) login(ctx context.Context) (*oauth2.Token, error) {
	given, err := reveal(orEnvironment(g.opts.Credentials, "GOOGLE_BACKEND_CREDENTIALS", "GOOGLE_CREDENTIALS"))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", intent.ErrDenied, err)
	}
	var credentials *google.Credentials
	if given == "" {
		credentials, err = google.FindDefaultCredentials(ctx, gcsReadOnly)
	} else {
		credentials, err = googleCredentials(ctx, given)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: there are no usable Google credentials; set gcs.credentials_file or GOOGLE_APPLICATION_CREDENTIALS", intent.ErrDenied)
	}
	return credentials.TokenSource.Token()
}

// googleCredentials takes the content of a credentials file, or its path, as the backend does.
func googleCredentials(ctx context.Context, given string) (*google.Credentials, error) {
	content, err := os.ReadFile(given)
	if err != nil {
		content = []byte(given)
	}
	var file struct {
		Type google.CredentialsType `json:"type"`
	}
	if err := json.Unmarshal(content, &file); err != nil {
		return nil, err
	}
	return google.CredentialsFromJSONWithType(ctx, content, file.Type, gcsReadOnly)
}

// request takes an object's key, or "" for the listing.
func (g *gcsBackend) request(ctx context.Context, key string, query url.Values) (*http.Request, error) {
	address := strings.TrimSuffix(g.objects+"/"+url.PathEscape(key), "/") + "?" + query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, transportError(err)
	}
	token, err := reveal(g.token)
	if err != nil {
		return nil, err
	}
	if token == "" {
		return request, g.tokens.authorize(request, g.client)
	}
	request.Header.Set("Authorization", "Bearer "+token)
	return request, nil
}

func (g *gcsBackend) listKeys(ctx context.Context, prefix string) ([]string, error) {
	var keys []string
	query := url.Values{"prefix": {prefix}, "fields": {"items/name,nextPageToken"}}
	for range maxListPages {
		request, err := g.request(ctx, "", query)
		if err != nil {
			return nil, err
		}
		var page struct {
			Items []struct {
				Name string `json:"name"`
			} `json:"items"`
			Next string `json:"nextPageToken"`
		}
		if err := g.query(request, &page); err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			if !strings.HasSuffix(item.Name, lockFileSuffix) && !strings.HasSuffix(item.Name, "/") {
				keys = append(keys, item.Name)
			}
		}
		if page.Next == "" {
			return keys, nil
		}
		query.Set("pageToken", page.Next)
	}
	return nil, errEndlessListing
}

func (g *gcsBackend) read(ctx context.Context, name, known string) (io.ReadCloser, string, error) {
	query := url.Values{"alt": {"media"}}
	if known != "" {
		query.Set("ifGenerationNotMatch", known)
	}
	request, err := g.request(ctx, g.key(name), query)
	if err != nil {
		return nil, "", err
	}
	if err := g.addEncryptionKey(request); err != nil {
		return nil, "", err
	}
	response, err := g.send(request)
	if err != nil {
		return nil, "", err
	}
	return response.Body, response.Header.Get("X-Goog-Generation"), nil
}

func (g *gcsBackend) addEncryptionKey(request *http.Request) error {
	encoded, err := reveal(orEnvironment(g.opts.EncryptionKey, "GOOGLE_ENCRYPTION_KEY"))
	if encoded == "" {
		return err
	}
	key, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return errors.New("the encryption key is not base64")
	}
	sum := sha256.Sum256(key)
	request.Header.Set("X-Goog-Encryption-Algorithm", "AES256")
	request.Header.Set("X-Goog-Encryption-Key", encoded)
	request.Header.Set("X-Goog-Encryption-Key-Sha256", base64.StdEncoding.EncodeToString(sum[:]))
	return nil
}

func (g *gcsBackend) lock(ctx context.Context, name string) LockState {
	request, err := g.request(ctx, strings.TrimSuffix(g.key(name), ".tfstate")+lockFileSuffix, url.Values{"alt": {"media"}})
	if err != nil {
		return LockUnknown
	}
	response, err := g.send(request)
	if errors.Is(err, intent.ErrAbsent) {
		return LockFree
	} else if err != nil {
		return LockUnknown
	}
	defer response.Body.Close()
	return heldBy(response.Body)
}
