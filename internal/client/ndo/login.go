package ndo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// tokenUse is how long a token is used. NDO's last 20 minutes.
const tokenUse = 15 * time.Minute

var errNoToken = errors.New("the answer holds no token; check the URL and the login domain")

// session returns a token other than the refused one.
func (c *Client) session(ctx context.Context, refused string) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.token != "" && c.token != refused && time.Now().Before(c.renewAt) {
		return c.token, nil
	}
	var err error
	c.token, err = c.logIn(ctx)
	if err != nil {
		return "", fmt.Errorf("log in as %q: %w", c.options.Username, err)
	}
	c.renewAt = time.Now().Add(tokenUse)
	return c.token, nil
}

// logIn never quotes an answer, which could repeat the password.
func (c *Client) logIn(ctx context.Context) (string, error) {
	password, err := c.options.Password()
	if err != nil {
		return "", err
	}
	o := c.options
	account := o.Logins.Login(o.URL, accountName(o.Domain, o.Username), password)
	if err := account.Paused(); err != nil {
		return "", err
	}
	url := o.URL + "/login"
	form := map[string]string{"userName": o.Username, "userPasswd": password, "domain": cmp.Or(o.Domain, "DefaultAuth")}
	if o.Standalone {
		url = c.api + "api/v1/auth/login"
		form = map[string]string{"username": o.Username, "password": password}
		if o.Domain != "" {
			form["domainId"], err = c.domainID(ctx)
			if err != nil {
				return "", err
			}
		}
	}
	body, err := json.Marshal(form)
	if err != nil {
		return "", err
	}
	attempt, err := account.Begin(ctx)
	if err != nil {
		return "", err
	}
	defer attempt.End()
	answer, err := c.send(ctx, http.MethodPost, url, "", body)
	if err != nil {
		return "", err
	}
	switch status := answer.Status; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusBadRequest:
		return "", attempt.Refused(fmt.Errorf("the credentials were refused (HTTP %d)", status))
	case status/100 == 2 && len(answer.Body) == 0: // Nexus Dashboard answers so for a login domain that it lacks.
		return "", attempt.Refused(errNoToken)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return "", fmt.Errorf("there is no login at %s (HTTP %d); check the URL and the setting \"standalone\"", url, status)
	case status/100 != 2:
		return "", fmt.Errorf("HTTP %d", status)
	}
	var granted struct{ Token, JWTToken string }
	if json.Unmarshal(answer.Body, &granted) != nil || granted.Token+granted.JWTToken == "" {
		return "", errNoToken
	}
	attempt.Accepted()
	return cmp.Or(granted.Token, granted.JWTToken), nil
}

func accountName(domain, username string) string {
	if domain == "" {
		return username
	}
	return domain + `\` + username
}

// domainID finds the id by which a standalone orchestrator knows the login domain.
func (c *Client) domainID(ctx context.Context) (string, error) {
	answer, err := c.send(ctx, http.MethodGet, c.api+"api/v1/auth/login-domains", "", nil)
	if err != nil {
		return "", err
	}
	if failure := checkAnswer(http.MethodGet, answer); failure != nil {
		return "", fmt.Errorf("list the login domains: %w", failure)
	}
	var list struct{ Domains []struct{ ID, Name string } }
	if err := json.Unmarshal(answer.Body, &list); err != nil {
		return "", fmt.Errorf("list the login domains: %w", err)
	}
	var names []string
	for _, domain := range list.Domains {
		if domain.Name == c.options.Domain {
			return domain.ID, nil
		}
		names = append(names, domain.Name)
	}
	return "", fmt.Errorf("there is no login domain %q, only %q", c.options.Domain, names)
}
