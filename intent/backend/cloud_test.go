package backend_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
)

// grant plays an OAuth server that gives a token for one form field's value.
func grant(field, value string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.PostFormValue(field) != value {
			answer(http.StatusBadRequest, `{"error":"invalid_client","error_description":"CANARY"}`)(w, r)
			return
		}
		fmt.Fprint(w, `{"access_token":"CANARY-token","token_type":"Bearer","expires_in":3600}`)
	}
}

func TestGCS(t *testing.T) {
	const objects, name = "/storage/v1/b/states/o", "gs://states/net/default.tfstate"
	s := newServer(t)
	s.handle("/token", grant("refresh_token", "CANARY-refresh"))
	s.handle(objects+"/net%2Fdefault.tfstate", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Goog-Generation", "7")
		switch {
		case r.FormValue("alt") != "media" || r.Header.Get("X-Goog-Encryption-Key-Sha256") != "LHDhK3oGRvkiefQnx7OOczTY5Tic/xZ6HcMOc/gmtoM=":
			w.WriteHeader(http.StatusBadRequest)
		case r.FormValue("ifGenerationNotMatch") == "7":
			w.WriteHeader(http.StatusNotModified)
		default:
			authorized("Bearer CANARY-token", state(1))(w, r)
		}
	})
	s.handle(objects, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("pageToken") == "" {
			fmt.Fprint(w, `{"items":[{"name":"net/default.tflock"}],"nextPageToken":"2"}`)
		} else {
			fmt.Fprint(w, `{"items":[{"name":"net/default.tfstate"}]}`)
		}
	})
	at := func(location, refreshToken string) backend.Source {
		credentials := fmt.Sprintf(`{"type":"authorized_user","client_id":"c","refresh_token":%q,"token_uri":%q}`, refreshToken, s.URL+"/token")
		return open(t, backend.Options{Location: location, TLS: s.trust, GCS: backend.GCSOptions{
			Endpoint: s.URL + "/storage/v1/", Credentials: secret(credentials), EncryptionKey: secret("a2V5"),
		}})
	}

	source := at(name, "CANARY-refresh")
	wantFetch(t, source, "1")
	wantFetch(t, source, "unchanged")
	equal(t, s.takeRequests()["POST /token"], 1)
	wantLock(t, source, name, backend.LockFree)
	for info, want := range map[string]backend.LockState{"OperationTypePlan": backend.LockOther, "OperationTypeApply": backend.LockApply} {
		s.handle(objects+"/net%2Fdefault.tflock", answer(http.StatusOK, `{"Operation":"`+info+`"}`))
		wantLock(t, source, name, want)
	}
	equal(t, fetched(t, at("gs://states/net/*", "CANARY-refresh")), map[string]string{name: "1"})
	wantFailure(t, at("gs://states/none.tfstate", "CANARY-refresh"), intent.ErrAbsent, "404")
	wantFailure(t, at(name, "CANARY-wrong"), intent.ErrDenied, "invalid_client")
}

// azureSignature follows Azure's description of Shared Key, line by line.
func azureSignature(r *http.Request, account string) string {
	lines := []string{r.Method}
	for header := range strings.FieldsSeq("Content-Encoding Content-Language Content-Length Content-MD5 Content-Type Date " +
		"If-Modified-Since If-Match If-None-Match If-Unmodified-Since Range") {
		lines = append(lines, r.Header.Get(header))
	}
	lines = append(lines, "x-ms-date:"+r.Header.Get("X-Ms-Date"), "x-ms-version:"+r.Header.Get("X-Ms-Version"), "/"+account+r.URL.EscapedPath())
	for _, name := range []string{"comp", "marker", "prefix", "restype"} {
		if r.URL.Query().Has(name) {
			lines = append(lines, name+":"+r.FormValue(name))
		}
	}
	mac := hmac.New(sha256.New, []byte("key"))
	mac.Write([]byte(strings.Join(lines, "\n")))
	return "SharedKey " + account + ":" + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func TestAzure(t *testing.T) {
	s := newServer(t)
	guarded := func(next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			authorization := r.Header.Get("Authorization")
			if authorization == "Bearer CANARY-token" || authorization == azureSignature(r, "127") || r.FormValue("sig") == "CANARY-sas" {
				next(w, r)
				return
			}
			w.Header().Set("X-Ms-Error-Code", "AuthenticationFailed")
			w.WriteHeader(http.StatusForbidden)
		}
	}
	blob := func(lease, info string) {
		s.handle("/states/net.tfstate", guarded(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("ETag", `"1"`)
			w.Header().Set("X-Ms-Lease-Status", lease)
			w.Header().Set("X-Ms-Meta-terraformlockid", base64.StdEncoding.EncodeToString([]byte(info)))
			if r.Header.Get("If-None-Match") == `"1"` {
				w.WriteHeader(http.StatusNotModified)
				return
			}
			fmt.Fprint(w, state(1))
		}))
	}
	blob("unlocked", `{"Operation":"OperationTypeApply"}`)
	s.handle("/states/net.tfstateenv:lab", guarded(answer(http.StatusOK, state(2))))
	s.handle("/states", guarded(func(w http.ResponseWriter, r *http.Request) {
		page := "<Blobs><Blob><Name>net.tfstate</Name></Blob></Blobs><NextMarker>2</NextMarker>"
		if r.FormValue("marker") != "" {
			page = "<Blobs><Blob><Name>net.tfstateenv:lab</Name></Blob></Blobs><NextMarker/>"
		}
		fmt.Fprint(w, "\ufeff<?xml version=\"1.0\" encoding=\"utf-8\"?><EnumerationResults>", page, "</EnumerationResults>")
	}))
	name := strings.Replace(s.URL, "https", "azurerm", 1) + "/states/net.tfstate"
	at := func(location string, opts backend.AzureOptions) backend.Source {
		return open(t, backend.Options{Location: location, TLS: s.trust, Azure: opts})
	}
	wantFailure(t, at(name, backend.AzureOptions{}), intent.ErrDenied, "no Azure credentials")
	wantFailure(t, at(name, backend.AzureOptions{SASToken: secret("sig=CANARY-old")}), intent.ErrDenied, "403 AuthenticationFailed")

	t.Setenv("AZURE_AUTHORITY_HOST", s.URL)
	s.handle("/secret/oauth2/v2.0/token", grant("client_secret", "CANARY-secret"))
	s.handle("/federated/oauth2/v2.0/token", grant("client_assertion", "CANARY-assertion"))
	tokenFile := filepath.Join(t.TempDir(), "token")
	write(t, tokenFile, "CANARY-assertion\n")
	t.Setenv("AZURE_FEDERATED_TOKEN_FILE", tokenFile)
	for _, opts := range []backend.AzureOptions{
		{SASToken: secret("?sv=1&sig=CANARY-sas")},
		{AccessKey: secret("a2V5")},
		{TenantID: "secret", ClientID: "c", ClientSecret: secret("CANARY-secret")},
		{TenantID: "federated", ClientID: "c"},
	} {
		source := at(name+"*", opts)
		equal(t, fetched(t, source), map[string]string{name: "1", name + "env:lab": "2"})
		equal(t, fetched(t, source), map[string]string{name: "unchanged", name + "env:lab": "unchanged"})
		wantLock(t, source, name, backend.LockFree)
	}

	source := at(name, backend.AzureOptions{AccessKey: secret("a2V5")})
	blob("locked", `{"Operation":"OperationTypePlan"}`)
	wantLock(t, source, name, backend.LockOther)
	blob("locked", "")
	wantLock(t, source, name, backend.LockApply)
	s.handle("/states/net.tfstate", answer(http.StatusOK, "")) // as the first lock leaves it
	wantFailure(t, source, intent.ErrEmpty, "empty")
}
