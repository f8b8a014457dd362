// Package inventory fetches lists of devices: from a URL, from a command, or from NetBox.
// Its errors hold no credential, and nothing of an answer.
package inventory

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os/exec"
	"time"

	"github.com/netdrift/netdrift/internal/client/rest"
)

// maxAnswer bounds the size of a list of targets, or of one page of NetBox's list.
const maxAnswer = 32 << 20

// Server says how to ask an HTTP server.
type Server struct {
	URL    string
	Token  string
	Header http.Header
	TLS    *tls.Config
}

// Get returns what a URL answers. The token is a bearer token.
func Get(ctx context.Context, server Server) ([]byte, error) {
	client := rest.Client(server.TLS, rest.Route{Proxy: http.ProxyFromEnvironment})
	defer client.CloseIdleConnections()
	return server.get(ctx, client, server.URL, "Bearer")
}

func (s Server) get(ctx context.Context, client *http.Client, address, scheme string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("its URL is not valid")
	}
	request.Header.Set("Accept", "application/json, application/yaml")
	if s.Token != "" {
		request.Header.Set("Authorization", scheme+" "+s.Token)
	}
	maps.Copy(request.Header, s.Header)
	answer, err := rest.Do(client, request, maxAnswer)
	switch {
	case err != nil:
		return nil, err
	case answer.Status == http.StatusUnauthorized || answer.Status == http.StatusForbidden:
		return nil, fmt.Errorf("access denied (HTTP %d); check the token", answer.Status)
	case answer.Status != http.StatusOK:
		return nil, fmt.Errorf("the server answers HTTP %d", answer.Status)
	}
	return answer.Body, nil
}

// Run returns what a program prints, if it succeeds. No shell is involved.
func Run(ctx context.Context, dir string, command []string) ([]byte, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	output, stdout := io.Pipe()
	cmd.Dir, cmd.Stdout, cmd.WaitDelay = dir, stdout, time.Second
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("the command cannot start: %w", err)
	}
	go func() { stdout.CloseWithError(cmd.Wait()) }()
	defer output.Close()
	text, err := io.ReadAll(io.LimitReader(output, maxAnswer+1))
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("the command did not end in time: %w", ctx.Err())
	case err != nil && !errors.Is(err, exec.ErrWaitDelay): // with that error it succeeded, and left a helper running
		return nil, fmt.Errorf("the command failed (%w); run it by hand to see its message", err)
	case len(text) > maxAnswer:
		return nil, fmt.Errorf("the command prints more than %d MiB", maxAnswer>>20)
	}
	return text, nil
}
