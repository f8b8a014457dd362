package backend

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/code"
)

// maxConsulState bounds a state that is put together from its chunks in memory.
const maxConsulState = 512 << 20

// consulBackend is a key of Terraform's consul backend, or all that match a glob.
type consulBackend struct {
	client
	objectSet
	api        url.URL
	datacenter string
	token      Secret
}

func openConsul(scheme, location string, opts Options) (*consulBackend, error) {
	location, datacenter, _ := strings.Cut(location, "?dc=")
	host, key, _ := strings.Cut(location, "/")
	if host == "" || key == "" || strings.ContainsAny(host, "@?# ") {
		return nil, errors.New("write the source as consul://HOST:PORT/PATH, or consul+https://HOST:PORT/PATH")
	}
	c := &consulBackend{client: newClient(opts.TLS), datacenter: datacenter, token: orEnvironment(opts.Token, "CONSUL_HTTP_TOKEN")}
	c.api = url.URL{Scheme: "http", Host: host}
	if scheme == "consul+https" {
		c.api.Scheme = "https"
	}
	c.objectSet = objectSet{prefix: scheme + "://" + host + "/", pattern: key, listKeys: c.listKeys}
	return c, c.check()
}

// consulLocation finds the agent as Consul's own client does.
func consulLocation(b code.Backend, key string) string {
	address := cmp.Or(b.Setting("address"), os.Getenv("CONSUL_HTTP_ADDR"), "127.0.0.1:8500")
	host, secure := strings.CutPrefix(strings.TrimPrefix(address, "http://"), "https://")
	location := "consul://"
	if secure || b.Setting("scheme") == "https" || os.Getenv("CONSUL_HTTP_SSL") == "true" {
		location = "consul+https://"
	}
	location += host + "/" + key
	if datacenter := b.Setting("datacenter"); datacenter != "" {
		location += "?dc=" + datacenter
	}
	return location
}

// request asks for a key. form is "raw" for its value, "keys" for those below it, or "" for its metadata.
func (c *consulBackend) request(ctx context.Context, key, form string) (*http.Request, error) {
	address, query := c.api, url.Values{}
	if form != "" {
		query.Set(form, "")
	}
	if c.datacenter != "" {
		query.Set("dc", c.datacenter)
	}
	address.Path, address.RawQuery = "/v1/kv/"+key, query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, transportError(err)
	}
	token, err := reveal(c.token)
	if token != "" {
		request.Header.Set("X-Consul-Token", token)
	}
	return request, err
}

func (c *consulBackend) value(ctx context.Context, key string) (value []byte, index string, err error) {
	request, err := c.request(ctx, key, "raw")
	if err != nil {
		return nil, "", err
	}
	response, err := c.send(request)
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	value, err = io.ReadAll(io.LimitReader(response.Body, maxConsulState))
	return value, response.Header.Get("X-Consul-Index"), err
}

// consulBookkeeping matches the keys that hold a state's lock and chunks.
var consulBookkeeping = regexp.MustCompile(`/(\.lock|\.lockinfo|tfstate\.[0-9a-f]{32}/\d+|)$`)

func (c *consulBackend) listKeys(ctx context.Context, prefix string) ([]string, error) {
	request, err := c.request(ctx, prefix, "keys")
	if err != nil {
		return nil, err
	}
	var keys []string
	err = c.query(request, &keys)
	if errors.Is(err, intent.ErrAbsent) {
		err = fmt.Errorf("%w; Consul also says so of keys that the token may not list", err)
	}
	return slices.DeleteFunc(keys, consulBookkeeping.MatchString), err
}

func (c *consulBackend) read(ctx context.Context, name, known string) (io.ReadCloser, string, error) {
	state, index, err := c.value(ctx, c.key(name))
	if err != nil {
		return nil, "", err
	}
	if index != "" && index == known {
		return nil, "", errUnchanged
	}
	var split struct {
		Chunks []string `json:"chunks"`
	}
	if json.Unmarshal(state, &split) == nil && len(split.Chunks) > 0 {
		state, err = c.joinChunks(ctx, split.Chunks)
		if err != nil {
			return nil, "", err
		}
	}
	if !bytes.HasPrefix(state, []byte("\x1f\x8b")) {
		return io.NopCloser(bytes.NewReader(state)), index, nil
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(state))
	if err != nil {
		return nil, "", fmt.Errorf("%w: the state is not whole gzip data", intent.ErrTruncated)
	}
	return unpacked, index, nil
}

// joinChunks reads a state that was too large for one key. Each chunk's key holds the state's hash, so versions cannot mix.
func (c *consulBackend) joinChunks(ctx context.Context, keys []string) ([]byte, error) {
	var state []byte
	for _, key := range keys {
		chunk, _, err := c.value(ctx, key)
		switch {
		case errors.Is(err, intent.ErrAbsent):
			return nil, fmt.Errorf("%w: a chunk of the state is gone, as when a write is under way", intent.ErrTruncated)
		case err != nil:
			return nil, err
		case len(state)+len(chunk) > maxConsulState:
			return nil, fmt.Errorf("larger than the limit of %d MiB", maxConsulState>>20)
		}
		state = append(state, chunk...)
	}
	return state, nil
}

// lock goes by the session on the lock's key, since the lock's info outlasts a run that was killed.
func (c *consulBackend) lock(ctx context.Context, name string) LockState {
	folder := strings.TrimRight(c.key(name), "/")
	request, err := c.request(ctx, folder+"/.lock", "")
	if err != nil {
		return LockUnknown
	}
	var entries []struct{ Session string }
	switch err := c.query(request, &entries); {
	case errors.Is(err, intent.ErrAbsent):
		return LockFree
	case err != nil || len(entries) == 0:
		return LockUnknown
	case entries[0].Session == "":
		return LockFree
	}
	info, _, _ := c.value(ctx, folder+"/.lockinfo") // Without it, the lock counts as an apply's.
	return heldBy(bytes.NewReader(info))
}
