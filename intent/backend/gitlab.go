package backend

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/netdrift/netdrift/intent"
)

// gitLab is the http backend of a GitLab project. Its GraphQL API shows the lock and the version.
type gitLab struct {
	*httpBackend
	graphQL, project, state string
}

// asGitLab returns nil unless the URL has the form …/api/v4/projects/PROJECT/terraform/state/NAME.
func asGitLab(w *httpBackend) *gitLab {
	root, rest, _ := strings.Cut(w.url.EscapedPath(), "/api/v4/projects/")
	project, state, ok := strings.Cut(rest, "/terraform/state/")
	if !ok || strings.Contains(project+state, "/") {
		return nil
	}
	project, _ = url.PathUnescape(project) // EscapedPath is always valid
	state, _ = url.PathUnescape(state)
	return &gitLab{httpBackend: w, graphQL: w.url.Scheme + "://" + w.url.Host + root + "/api/graphql", project: project, state: state}
}

type gitLabState struct {
	LockedAt string `json:"lockedAt"`
	Latest   *struct {
		ID string `json:"id"`
	} `json:"latestVersion"`
}

func (g *gitLab) describe(ctx context.Context) (*gitLabState, error) {
	const fields = `{ terraformState(name: $state) { lockedAt latestVersion { id } } }`
	query, project := `query($project: ID!, $state: String!) { project(fullPath: $project) `+fields+` }`, g.project
	if strings.Trim(project, "0123456789") == "" {
		query, project = `query($project: ID!, $state: String!) { projects(ids: [$project]) { nodes `+fields+` } }`, "gid://gitlab/Project/"+project
	}
	body, err := json.Marshal(struct {
		Query     string            `json:"query"`
		Variables map[string]string `json:"variables"`
	}{query, map[string]string{"project": project, "state": g.state}})
	if err != nil {
		return nil, err
	}
	request, err := g.request(ctx, http.MethodPost, g.graphQL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	// The backend takes a token as its password, but GraphQL does not.
	if _, token, ok := request.BasicAuth(); ok {
		request.Header.Set("Authorization", "Bearer "+token)
	} else if token, ok := g.url.User.Password(); ok {
		request.Header.Set("Authorization", "Bearer "+token)
	}

	type holder struct {
		State *gitLabState `json:"terraformState"`
	}
	var answer struct {
		Data struct {
			Project  holder `json:"project"`
			Projects struct {
				Nodes []holder `json:"nodes"`
			} `json:"projects"`
		} `json:"data"`
	}
	if err := g.query(request, &answer); err != nil {
		return nil, err
	}
	for _, found := range append(answer.Data.Projects.Nodes, answer.Data.Project) {
		if found.State != nil {
			return found.State, nil
		}
	}
	return nil, intent.ErrAbsent
}

func (g *gitLab) read(ctx context.Context, name, known string) (io.ReadCloser, string, error) {
	var version string
	if state, err := g.describe(ctx); err == nil && state.Latest != nil { // some tokens may not use GraphQL
		version = state.Latest.ID
	}
	if version != "" && version == known {
		return nil, "", errUnchanged
	}
	body, _, err := g.httpBackend.read(ctx, name, "")
	if errors.Is(err, intent.ErrAbsent) {
		err = fmt.Errorf("%w; GitLab also says so of a project that the token may not see", err)
	}
	return body, version, err
}

// lock cannot tell a plan from an apply: GitLab does not keep the operation.
func (g *gitLab) lock(ctx context.Context, _ string) LockState {
	switch state, err := g.describe(ctx); {
	case err != nil:
		return LockUnknown
	case state.LockedAt != "":
		return LockApply
	}
	return LockFree
}
