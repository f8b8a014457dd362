package backend

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/netdrift/netdrift/intent"
)

// AzureOptions are the credentials of Terraform's azurerm backend. What they leave out comes from the same ARM_… variables.
type AzureOptions struct {
	SASToken  Secret
	AccessKey Secret

	TenantID     string
	ClientID     string
	ClientSecret Secret // without it, the federated token of a workload identity is used
}

const azureAPIVersion = "2023-11-03"

// azureLogin authorizes requests to one storage account.
type azureLogin struct {
	host   string
	client client
	opts   AzureOptions
	token  Secret
	tokens accessTokens
}

func newAzureLogin(host string, via client, opts Options) *azureLogin {
	l := &azureLogin{host: host, client: via, opts: opts.Azure, token: opts.Token}
	l.tokens.obtain = l.signIn
	return l
}

func (l *azureLogin) authorize(request *http.Request) error {
	request.Header.Set("X-Ms-Version", azureAPIVersion)
	request.Header.Set("X-Ms-Date", time.Now().UTC().Format(http.TimeFormat))
	token, tokenErr := reveal(l.token)
	sas, sasErr := reveal(orEnvironment(l.opts.SASToken, "ARM_SAS_TOKEN"))
	key, keyErr := reveal(orEnvironment(l.opts.AccessKey, "ARM_ACCESS_KEY"))
	switch err := cmp.Or(tokenErr, sasErr, keyErr); {
	case err != nil:
		return err
	case token != "":
		request.Header.Set("Authorization", "Bearer "+token)
	case sas != "":
		request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+strings.TrimPrefix(sas, "?"), "&")
	case key != "":
		return l.sign(request, key)
	default:
		return l.tokens.authorize(request, l.client)
	}
	return nil
}

// sign adds Azure's Shared Key signature to a request that has no body, and no condition but If-None-Match.
func (l *azureLogin) sign(request *http.Request, encodedKey string) error {
	key, err := base64.StdEncoding.DecodeString(encodedKey)
	if err != nil {
		return errors.New("the storage account's access key is not base64")
	}
	account, _, _ := strings.Cut(l.host, ".")
	// The empty lines stand for the standard headers that the request lacks: eight before the condition, and two after it.
	text := request.Method + strings.Repeat("\n", 9) + request.Header.Get("If-None-Match") + strings.Repeat("\n", 3) +
		"x-ms-date:" + request.Header.Get("X-Ms-Date") + "\nx-ms-version:" + azureAPIVersion + "\n/" + account + request.URL.EscapedPath()
	query := request.URL.Query()
	lines := []string{text}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		lines = append(lines, name+":"+query.Get(name))
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(strings.Join(lines, "\n")))
	request.Header.Set("Authorization", "SharedKey "+account+":"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return nil
}

// signIn gets a token from Microsoft Entra ID for a service principal or a workload identity.
func (l *azureLogin) signIn(ctx context.Context) (*oauth2.Token, error) {
	secret, err := reveal(orEnvironment(l.opts.ClientSecret, "ARM_CLIENT_SECRET", "AZURE_CLIENT_SECRET"))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", intent.ErrDenied, err)
	}
	tenant := cmp.Or(l.opts.TenantID, environment("ARM_TENANT_ID", "AZURE_TENANT_ID"))
	authority := cmp.Or(os.Getenv("AZURE_AUTHORITY_HOST"), "https://login.microsoftonline.com")
	config := clientcredentials.Config{
		ClientID:     cmp.Or(l.opts.ClientID, environment("ARM_CLIENT_ID", "AZURE_CLIENT_ID")),
		ClientSecret: secret,
		TokenURL:     strings.TrimSuffix(authority, "/") + "/" + url.PathEscape(tenant) + "/oauth2/v2.0/token",
		Scopes:       []string{"https://storage.azure.com/.default"},
		AuthStyle:    oauth2.AuthStyleInParams,
	}
	tokenFile := environment("ARM_OIDC_TOKEN_FILE_PATH", "AZURE_FEDERATED_TOKEN_FILE")
	if tenant == "" || config.ClientID == "" || secret == "" && tokenFile == "" {
		return nil, fmt.Errorf("%w: there are no Azure credentials; give a SAS token, an access key or a service principal, "+
			"or use command: [terraform, state, pull]", intent.ErrDenied)
	}
	if secret == "" {
		assertion, err := os.ReadFile(tokenFile)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", intent.ErrDenied, err)
		}
		config.EndpointParams = url.Values{
			"client_assertion_type": {"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
			"client_assertion":      {strings.TrimSpace(string(assertion))},
		}
	}
	return config.Token(ctx)
}
