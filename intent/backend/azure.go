package backend

import (
	"context"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/netdrift/netdrift/intent"
)

// azureDomains holds the domain of blob storage in each of the backend's environments but the public one.
var azureDomains = map[string]string{"china": ".blob.core.chinacloudapi.cn", "usgovernment": ".blob.core.usgovcloudapi.net"}

// azureBackend is a blob of Terraform's azurerm backend, or all that match a glob.
type azureBackend struct {
	client
	objectSet
	container url.URL
	login     *azureLogin
}

func openAzure(location string, opts Options) (*azureBackend, error) {
	parts := strings.SplitN(location, "/", 3)
	if len(parts) != 3 || parts[0] == "" || parts[1] == "" || parts[2] == "" || strings.ContainsAny(parts[0], "@?# ") || strings.Contains(location, "sig=") {
		return nil, errors.New("write the source as azurerm://ACCOUNT/CONTAINER/KEY, and give a SAS token as azure.sas_token")
	}
	host := parts[0]
	if !strings.Contains(host, ".") {
		host += ".blob.core.windows.net"
	}
	a := &azureBackend{client: newClient(opts.TLS), container: url.URL{Scheme: "https", Host: host, Path: "/" + parts[1]}}
	a.login = newAzureLogin(host, a.client, opts)
	a.objectSet = objectSet{prefix: "azurerm://" + parts[0] + "/" + parts[1] + "/", pattern: parts[2], listKeys: a.listKeys}
	return a, a.check()
}

// call makes a request for a blob, or with no key for the container. With an ETag, it asks only for another version.
func (a *azureBackend) call(ctx context.Context, method, key, etag string, query url.Values) (*http.Response, error) {
	address := a.container
	address.Path, address.RawQuery = strings.TrimSuffix(address.Path+"/"+key, "/"), query.Encode()
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return nil, transportError(err)
	}
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	if err := a.login.authorize(request); err != nil {
		return nil, err
	}
	return a.send(request)
}

func (a *azureBackend) listKeys(ctx context.Context, prefix string) ([]string, error) {
	var keys []string
	query := url.Values{"restype": {"container"}, "comp": {"list"}}
	if prefix != "" {
		query.Set("prefix", prefix)
	}
	for range maxListPages {
		response, err := a.call(ctx, http.MethodGet, "", "", query)
		if err != nil {
			return nil, err
		}
		var page struct {
			Names []string `xml:"Blobs>Blob>Name"`
			Next  string   `xml:"NextMarker"`
		}
		err = xml.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(&page)
		response.Body.Close()
		if err != nil {
			return nil, fmt.Errorf("%w: the listing is cut short, or not that of Azure's blob service", intent.ErrUnreachable)
		}
		keys = append(keys, page.Names...)
		if page.Next == "" {
			return keys, nil
		}
		query.Set("marker", page.Next)
	}
	return nil, errEndlessListing
}

func (a *azureBackend) read(ctx context.Context, name, known string) (io.ReadCloser, string, error) {
	response, err := a.call(ctx, http.MethodGet, a.key(name), known, nil)
	if err != nil {
		return nil, "", err
	}
	return response.Body, response.Header.Get("ETag"), nil
}

// lock goes by the blob's lease, since the lock's info stays when a lease is broken.
func (a *azureBackend) lock(ctx context.Context, name string) LockState {
	response, err := a.call(ctx, http.MethodHead, a.key(name), "", nil)
	if errors.Is(err, intent.ErrAbsent) {
		return LockFree
	} else if err != nil {
		return LockUnknown
	}
	defer response.Body.Close()
	if response.Header.Get("X-Ms-Lease-Status") != "locked" {
		return LockFree
	}
	return heldBy(base64.NewDecoder(base64.StdEncoding, strings.NewReader(response.Header.Get("X-Ms-Meta-Terraformlockid"))))
}
