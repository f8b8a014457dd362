package iosxe

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

var _ platform.CLI = (*Platform)(nil)

const (
	// textMember holds the running configuration in a JSON document that has the models too.
	textMember = "netdrift:running-config"
	// textElement holds it in a reply of the old NETCONF agent.
	textElement = "cli-config-data-block"
)

// DecodeText reads the output of "show running-config" as a tree with the one root /cli.
func (p *Platform) DecodeText(text []byte) (model.Node, error) {
	root, err := running.Decode(p.schema, string(text))
	if err != nil {
		return model.Node{}, err
	}
	return p.schema.Step().Empty().With(nil, root), nil
}

// decodeTextFile is DecodeText for a file that may be anything.
func (p *Platform) decodeTextFile(text []byte) (model.Node, error) {
	tree, err := p.DecodeText(text)
	if errors.Is(err, running.ErrNoEnd) && !regexp.MustCompile(`(?m)^(!|Building |version |hostname |interface )`).Match(text) {
		return model.Node{}, errNotIOSXE
	}
	return tree, err
}

func holdsTextElement(data []byte) bool {
	return bytes.Contains(data[:min(len(data), 1024)], []byte("<"+textElement+">"))
}

func (p *Platform) decodeTextElement(data []byte) (model.Node, error) {
	var text string
	_, element, _ := bytes.Cut(data, []byte("<"+textElement+">"))
	if xml.Unmarshal(append([]byte("<"+textElement+">"), element...), &text) != nil { // its error may quote a secret
		return model.Node{}, errors.New("the element " + textElement + " is cut short, or is not valid XML")
	}
	return p.DecodeText([]byte(text))
}

// CheckText refuses a running configuration that an account without full rights was shown, since that too has its "end".
func (*Platform) CheckText(tree model.Node) error {
	if running.Version(tree.Get(running.Root)) == "" {
		return errors.New(`the configuration has no line "version", so the account may see only a part of it; give it privilege 15`)
	}
	return nil
}

// IsText implements platform.CLI.
func (*Platform) IsText(path model.Path) bool { return len(path) > 0 && running.Holds(path[0].Schema) }

func hasOnlyText(live model.Node) bool {
	return live.Get(running.Root).Exists() && !live.Get("native").Exists()
}

const (
	lacksText   = "the target is not read as CLI text; add ssh or backup to it"
	lacksModels = "the target is read only as CLI text; add gnmi or netconf to it"
)

// CannotJudge implements platform.CLI.
func (p *Platform) CannotJudge(path model.Path, live model.Node) string {
	switch {
	case p.IsText(path) && live.Exists() && !live.Get(running.Root).Exists():
		return lacksText
	case !p.IsText(path) && hasOnlyText(live):
		return lacksModels
	}
	return ""
}

// RedactSnippet implements platform.CLI.
func (p *Platform) RedactSnippet(text string) (string, error) {
	lines, err := running.ParseSnippet(text, running.SecretSchema(p.schema).SealDeclared)
	return strings.Join(running.Rows(lines), "\n"), err
}

// DeclareSnippet implements platform.CLI.
func (p *Platform) DeclareSnippet(claims *model.Claims, owner *model.Owner, snippet platform.Snippet, live model.Node) platform.Coverage {
	root := live.Get(running.Root)
	switch {
	case !live.Exists():
		return nil
	case !root.Exists():
		return platform.Coverage{{Reason: platform.Unsupported, Detail: lacksText}}
	}
	gaps, err := running.Declare(claims.For(owner), snippet, root)
	if err != nil {
		return platform.Coverage{{Reason: platform.Unsupported, Detail: err.Error()}}
	}
	return gaps
}

// cliResource is the type of the provider's resource that sends text. Its attribute "cli" holds the commands.
const cliResource = "iosxe_cli"

func (p *Platform) redactCLIResource(values *jsondoc.Value) {
	text := values.Get("cli")
	redacted, err := p.RedactSnippet(text.String())
	p.redactAttributes(nil, nil, values)
	text = values.Get("cli")
	if text != nil && err == nil && redacted != "" {
		text.Kind, text.Text = jsondoc.String, redacted
	}
}

// declareCLIResource compares the commands where the target is read as text. Elsewhere the resource is only an action.
func (p *Platform) declareCLIResource(claims *model.Claims, owner *model.Owner, values *jsondoc.Value, live model.Node) platform.Coverage {
	switch text := values.Get("cli"); {
	case !live.Get(running.Root).Exists():
		return platform.Coverage{{Reason: platform.Action, Detail: "it is compared only on a target with ssh or backup"}}
	case !text.IsScalar() || owner.Sensitive.Covers("cli"):
		return platform.Coverage{{Reason: platform.NotKnown, Detail: "its text is sensitive, not known yet, or not configuration"}}
	default:
		return p.DeclareSnippet(claims, owner, platform.Snippet{Text: text.Text, Mode: model.Merge}, live)
	}
}

// textEnvironment changes with each change of the text, since a snippet's lines are looked up in it.
func textEnvironment(live model.Node) string {
	if root := live.Get(running.Root); root.Exists() {
		return fmt.Sprint(root.Hash(), hasOnlyText(live))
	}
	return ""
}

// Sample implements platform.SiblingLists.
func (*Platform) Sample(parent *model.Schema) *model.Schema {
	if !placeOf(parent).is("native/interface") {
		return nil
	}
	return parent.Child("GigabitEthernet")
}
