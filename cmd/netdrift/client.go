package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/web"
)

const defaultURL = "http://127.0.0.1:9475"

// daemonAddress is the flags that say how to reach a running daemon.
type daemonAddress struct {
	cmd            *cobra.Command
	config         *string
	url, tokenFile string
	tls            config.TLS
}

// daemonFlags adds --config, --url and the flags for the token and TLS.
func daemonFlags(cmd *cobra.Command) *daemonAddress { return daemonFlagsBeside(cmd, configFlag(cmd)) }

// daemonFlagsBeside is daemonFlags for a command that has --config already.
func daemonFlagsBeside(cmd *cobra.Command, configPath *string) *daemonAddress {
	a := &daemonAddress{cmd: cmd, config: configPath}
	flags := cmd.Flags()
	flags.StringVar(&a.url, "url", "", "the daemon's `URL`, in place of $NETDRIFT_URL or the config's listen")
	flags.StringVar(&a.tokenFile, "token-file", "", "a `file` with the daemon's token, in place of $NETDRIFT_TOKEN or the config's")
	flags.StringVar((*string)(&a.tls.CAFile), "ca-file", "", "a `file` with the authorities that vouch for the daemon")
	flags.StringVar((*string)(&a.tls.CertFile), "cert-file", "", "a `file` with a client certificate")
	flags.StringVar((*string)(&a.tls.KeyFile), "key-file", "", "a `file` with its key")
	return a
}

// givenURL returns the URL from --url or the environment. It is empty where the config says where the daemon is.
func (a *daemonAddress) givenURL() string { return cmp.Or(a.url, os.Getenv("NETDRIFT_URL")) }

func (a *daemonAddress) client() (*web.Client, error) {
	address := a.givenURL()
	// A config that merely lies here belongs to the local daemon, whose token is not for another.
	var c *config.Config
	if named := a.cmd.Flags().Changed("config"); named || address == "" {
		var err error
		c, err = config.LoadAs(cmp.Or(*a.config, defaultConfig), config.SyntaxOnly)
		if err != nil && (named || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
	}
	if address == "" && c != nil {
		address = web.LocalURL(c.Listen)
	}
	tls, err := a.tls.Config()
	if err != nil {
		return nil, err
	}
	return web.NewClient(web.ClientOptions{URL: cmp.Or(address, defaultURL), TLS: tls, Token: func() (string, error) { return a.token(c) }})
}

// withClient returns a command's RunE, which gives run a client of the daemon and closes it afterwards.
func (a *daemonAddress) withClient(run func(client *web.Client, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		client, err := a.client()
		if err != nil {
			return err
		}
		defer client.Close()
		return run(client, args)
	}
}

func (a *daemonAddress) token(c *config.Config) (string, error) {
	file := a.tokenFile
	switch token := os.Getenv("NETDRIFT_TOKEN"); {
	case file != "":
	case token != "":
		return token, nil
	case c == nil:
		return "", errors.New("give the daemon's --config, or --token-file, or set NETDRIFT_TOKEN")
	case c.Web.Token.IsSet():
		token, err := c.Web.Token.Read()
		if strings.Contains(token, "${") {
			return "", errors.New("web.token names a variable that is not set here; set it, or NETDRIFT_TOKEN")
		}
		return token, err
	default:
		file = filepath.Join(string(c.StateDir), "token")
	}
	text, err := config.Path(file).Read()
	return strings.TrimSpace(string(text)), err
}

// selection is the flags of a selector.
type selection struct {
	selector selector.Selector
	labels   []string
}

func selectorFlags(cmd *cobra.Command) *selection {
	s, flags := new(selection), cmd.Flags()
	flags.StringVar(&s.selector.Target, "target", "", "only targets whose name matches this `glob`")
	flags.StringArrayVar(&s.labels, "label", nil, "only targets with this label, as `name=glob`; may be repeated")
	flags.StringVar(&s.selector.Resource, "resource", "", "only resources whose address matches this `glob`")
	flags.StringVar(&s.selector.Attribute, "attribute", "", "only attributes that match this `glob`")
	flags.StringVar(&s.selector.Path, "path", "", "only paths at or below this `glob`")
	choiceFlag(cmd, &s.selector.Kind, "kind", "", "only this `kind`", selector.Kinds...)
	choiceFlag(cmd, &s.selector.Cause, "cause", "", "only this `cause`", selector.Causes...)
	choiceFlag(cmd, &s.selector.Severity, "severity", "", "only this `severity`", selector.Severities...)
	choiceFlag(cmd, &s.selector.Origin, "origin", "", "only findings of this `origin`", selector.Origins...)
	flags.StringVar(&s.selector.ID, "id", "", "only the finding with this `id`")
	return s
}

func (s *selection) parse() (selector.Selector, error) {
	parsed := s.selector
	parsed.Labels = map[string]string{}
	for _, label := range s.labels {
		name, pattern, ok := strings.Cut(label, "=")
		if _, repeated := parsed.Labels[name]; !ok || repeated {
			return parsed, fmt.Errorf("--label %s: write each label once, as name=value", label)
		}
		parsed.Labels[name] = pattern
	}
	return parsed, nil
}

// targetFilter returns the API's parameters for the part that selects targets.
func (s *selection) targetFilter() url.Values {
	return url.Values{"target": {s.selector.Target}, "label": s.labels}
}

func (s *selection) findingFilter() url.Values {
	filter := s.targetFilter()
	filter.Set("resource", s.selector.Resource)
	filter.Set("attribute", s.selector.Attribute)
	filter.Set("path", s.selector.Path)
	filter.Set("kind", s.selector.Kind)
	filter.Set("cause", s.selector.Cause)
	filter.Set("severity", s.selector.Severity)
	filter.Set("origin", s.selector.Origin)
	filter.Set("id", s.selector.ID)
	return filter
}

// authorFlag adds --author, and returns what gives its value.
func authorFlag(cmd *cobra.Command) func() string {
	author := cmd.Flags().String("author", "", "who is doing this, if not the `name` you are logged in as")
	return func() string {
		var login string
		if current, err := user.Current(); err == nil {
			login = current.Username
		}
		return cmp.Or(*author, os.Getenv("SUDO_USER"), login)
	}
}
