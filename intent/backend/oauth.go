package backend

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"golang.org/x/oauth2"

	"github.com/netdrift/netdrift/intent"
)

// accessTokens keeps an OAuth token until it expires. Each new one is got from credentials that are read afresh.
type accessTokens struct {
	obtain func(ctx context.Context) (*oauth2.Token, error)

	mu    sync.Mutex
	token *oauth2.Token
}

// authorize adds the token to a request. via makes the requests for a new one.
func (a *accessTokens) authorize(request *http.Request, via client) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.token.Valid() {
		token, err := a.obtain(context.WithValue(request.Context(), oauth2.HTTPClient, via.http))
		if err != nil {
			return tokenError(err)
		}
		a.token = token
	}
	a.token.SetAuthHeader(request)
	return nil
}

// tokenError leaves out the text of a failed login, which can quote the credentials.
func tokenError(err error) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		if refusal.Response.StatusCode >= http.StatusInternalServerError {
			return statusError(refusal.Response.StatusCode, "")
		}
		return fmt.Errorf("%w: the login was refused with %d %.40s", intent.ErrDenied, refusal.Response.StatusCode, refusal.ErrorCode)
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		return transportError(err)
	}
	if errors.Is(err, intent.ErrDenied) || errors.Is(err, intent.ErrUnreachable) {
		return err
	}
	return fmt.Errorf("%w: the credentials gave no token", intent.ErrDenied)
}
