package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-json-experiment/json"

	"github.com/netdrift/netdrift/intent"
)

const (
	hcpHost           = "app.terraform.io"
	maxWorkspacePages = 200
)

// tfe is a workspace of HCP Terraform or Terraform Enterprise, or all that match a glob.
// Documents are named ORGANIZATION/WORKSPACE.
type tfe struct {
	client
	host, organization, workspace string
	token                         Secret
}

func openTFE(location string, opts Options) (*tfe, error) {
	parts := strings.Split(location, "/")
	if len(parts) != 3 || slices.Contains(parts, "") || strings.ContainsAny(parts[0], "@?# ") || !doublestar.ValidatePattern(parts[2]) {
		return nil, errors.New("write the source as hcp://ORGANIZATION/WORKSPACE or tfe://HOST/ORGANIZATION/WORKSPACE")
	}
	return &tfe{client: newClient(opts.TLS), host: parts[0], organization: parts[1], workspace: parts[2], token: opts.Token}, nil
}

// terraformToken finds a host's token where Terraform itself would.
func terraformToken(host string) string {
	name := "TF_TOKEN_" + strings.ReplaceAll(host, ".", "_")
	if token := cmp.Or(os.Getenv(name), os.Getenv(strings.ReplaceAll(name, "-", "__"))); token != "" {
		return token
	}
	var file struct {
		Credentials map[string]struct {
			Token string `json:"token"`
		} `json:"credentials"`
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	text, err := os.ReadFile(filepath.Join(home, ".terraform.d", "credentials.tfrc.json"))
	if err != nil || json.Unmarshal(text, &file) != nil {
		return ""
	}
	return file.Credentials[host].Token
}

// request takes a path below the API's root, or a URL that the API gave.
func (t *tfe) request(ctx context.Context, reference string) (*http.Request, error) {
	address, err := (&url.URL{Scheme: "https", Host: t.host, Path: "/api/v2/"}).Parse(reference)
	if err != nil || address.Scheme != "https" {
		return nil, errors.New("the server pointed to an address that is not HTTPS")
	}
	token, err := reveal(t.token)
	if err != nil {
		return nil, err
	}
	if token == "" {
		token = terraformToken(t.host)
	}
	if token == "" {
		return nil, fmt.Errorf("%w: there is no token for %s; give one, or run `terraform login`", intent.ErrDenied, t.host)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, transportError(err)
	}
	request.Header.Set("Authorization", "Bearer "+token)
	return request, nil
}

func (t *tfe) get(ctx context.Context, reference string, answer any) error {
	request, err := t.request(ctx, reference)
	if err != nil {
		return err
	}
	return t.query(request, answer)
}

// tfeObject has the members that we read of workspaces, state versions and runs.
type tfeObject struct {
	ID         string `json:"id"`
	Type       string `json:"type"`
	Attributes struct {
		Name     string `json:"name"`
		Locked   bool   `json:"locked"`
		Status   string `json:"status"`
		Download string `json:"hosted-state-download-url"`
	} `json:"attributes"`
	Relationships struct {
		State    tfeAnswer `json:"current-state-version"`
		LockedBy tfeAnswer `json:"locked-by"`
	} `json:"relationships"`
}

type tfeAnswer struct {
	Data *tfeObject `json:"data"`
}

func (t *tfe) object(ctx context.Context, reference string) (*tfeObject, error) {
	answer := tfeAnswer{}
	if err := t.get(ctx, reference, &answer); err != nil {
		return nil, err
	}
	if answer.Data == nil {
		return nil, fmt.Errorf("%w: the server's answer holds no data", intent.ErrUnreachable)
	}
	return answer.Data, nil
}

func (t *tfe) workspaces() string {
	return "organizations/" + url.PathEscape(t.organization) + "/workspaces"
}

func (t *tfe) list(ctx context.Context) ([]string, error) {
	if !isPattern(t.workspace) {
		return []string{t.organization + "/" + t.workspace}, nil
	}
	var names []string
	for page := 1; page <= maxWorkspacePages; page++ {
		var answer struct {
			Data  []tfeObject `json:"data"`
			Links struct {
				Next string `json:"next"`
			} `json:"links"`
		}
		query := url.Values{"page[size]": {"100"}, "page[number]": {fmt.Sprint(page)}, "search[name]": {literalPrefix(t.workspace)}}
		if err := t.get(ctx, t.workspaces()+"?"+query.Encode(), &answer); err != nil {
			return nil, err
		}
		for _, workspace := range answer.Data {
			if doublestar.MatchUnvalidated(t.workspace, workspace.Attributes.Name) {
				names = append(names, t.organization+"/"+workspace.Attributes.Name)
			}
		}
		if answer.Links.Next == "" {
			slices.Sort(names)
			return slices.Compact(names), nil
		}
	}
	return nil, fmt.Errorf("more than %d pages of workspaces; start the glob with more of their name", maxWorkspacePages)
}

func (t *tfe) matches(name string) bool {
	workspace, ok := strings.CutPrefix(name, t.organization+"/")
	return ok && doublestar.MatchUnvalidated(t.workspace, workspace)
}

func (t *tfe) describe(ctx context.Context, name string) (*tfeObject, error) {
	return t.object(ctx, t.workspaces()+"/"+url.PathEscape(path.Base(name)))
}

func (t *tfe) read(ctx context.Context, name, known string) (io.ReadCloser, string, error) {
	workspace, err := t.describe(ctx, name)
	if errors.Is(err, intent.ErrAbsent) {
		return nil, "", fmt.Errorf("%w: there is no such workspace, or the token may not see it", intent.ErrAbsent)
	} else if err != nil {
		return nil, "", err
	}
	current := workspace.Relationships.State.Data
	if current == nil {
		return nil, "", fmt.Errorf("%w: the workspace has no state yet", intent.ErrEmpty)
	}
	if known != "" && current.ID == known {
		return nil, "", errUnchanged
	}

	version, err := t.object(ctx, "workspaces/"+url.PathEscape(workspace.ID)+"/current-state-version")
	if errors.Is(err, intent.ErrAbsent) || err == nil && version.Attributes.Download == "" {
		return nil, "", fmt.Errorf("%w: the workspace has a state that the token may not download; it needs to read state versions", intent.ErrDenied)
	} else if err != nil {
		return nil, "", err
	}
	request, err := t.request(ctx, version.Attributes.Download)
	if err != nil {
		return nil, "", err
	}
	response, err := t.send(request)
	if err != nil {
		return nil, "", err
	}
	return response.Body, version.ID, nil
}

func (t *tfe) lock(ctx context.Context, name string) LockState {
	workspace, err := t.describe(ctx, name)
	if err != nil {
		return LockUnknown
	}
	if !workspace.Attributes.Locked {
		return LockFree
	}
	// A run on the user's own machine locks the workspace in the user's name, and tells no more.
	if holder := workspace.Relationships.LockedBy.Data; holder != nil && holder.Type == "runs" {
		run, err := t.object(ctx, "runs/"+url.PathEscape(holder.ID))
		if err == nil && !strings.Contains(run.Attributes.Status, "appl") && run.Attributes.Status != "confirmed" {
			return LockOther
		}
	}
	return LockApply
}
