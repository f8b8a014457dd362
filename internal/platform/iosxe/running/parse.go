package running

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/model"
)

// The limits of a text. The largest stacks have a few megabytes of configuration, nested five deep.
const (
	MaxSize  = 32 << 20
	maxLines = 1_000_000
	maxRow   = 64 << 10
	maxDepth = 16
)

const (
	directivePrefix = "! netdrift:"
	bannerMark      = "^C" // how a device prints the character that encloses a banner
	noBreakSpace    = "\u00a0"
	allowedVLANs    = "switchport trunk allowed vlan"
)

// ErrNoEnd is the error for a running configuration that was cut short.
var ErrNoEnd = errors.New(`the text has no last line "end", so it may have been cut short`)

var (
	prompt      = lazyRegexp(`^[\w.@/:-]+(\([\w-]+\))?[#>]`)
	syslog      = lazyRegexp(`^(\d+: )?([*.]?[A-Z][a-z]{2} +\d.*: )?%[A-Z0-9_]+(-[A-Z0-9_]+)?-\d-[A-Z0-9_]+:`)
	escapeCodes = lazyRegexp(`\x1b\[[0-9;?]*[A-Za-z]`)
	placeholder = lazyRegexp(`\{\{ *[\w.-]+ *\}\}`)

	// headers are what a device prints above its configuration.
	headers = []string{"Building configuration", "Current configuration", "Using ", "Load for five secs", "Time source is", "No time source"}
	// sessionCommands are in snippets that were written to be pasted, and configure nothing.
	sessionCommands = []string{"do", "end", "configure", "conf", "config t", "config terminal", "write", "wr", "copy"}
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Parse reads the output of "show running-config", as a terminal or a backup tool has kept it.
// Each secret is replaced by its seal. No error quotes the text.
func Parse(text string, seal Sealer) ([]Line, error) {
	p := parser{seal: seal}
	return p.parse(text)
}

// ParseSnippet is Parse for a part of a configuration that a person wrote. It needs no "end".
// A line that still holds a placeholder is reduced to that, since the rest of it cannot be searched for secrets.
func ParseSnippet(text string, seal Sealer) ([]Line, error) {
	p := parser{seal: seal, snippet: true}
	return p.parse(text)
}

type parser struct {
	seal    Sealer
	snippet bool

	rest   string // the text that is still to be read
	number int    // of the row that was read last
	open   []openLine
	mode   model.Mode // of the snippet's paragraph
}

// openLine is a line below which more may come. The first stands for the whole text.
type openLine struct {
	Line
	indent int
}

func (p *parser) parse(text string) ([]Line, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("the text is larger than %d MiB", MaxSize>>20)
	}
	if strings.Count(text, "\n") > maxLines {
		return nil, fmt.Errorf("the text has more than %d lines", maxLines)
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	p.rest, p.open = strings.ToValidUTF8(text, "\uFFFD"), []openLine{{indent: -1}}
	if !p.snippet {
		p.skipLogin()
	}
	ended := false
	for p.rest != "" {
		row := p.nextRow()
		ended = !p.snippet && strings.TrimRight(row, " \t") == "end"
		if ended {
			break
		}
		if err := p.read(row); err != nil {
			return nil, fmt.Errorf("line %d: %w", p.number, err)
		}
	}
	p.closeTo(0)
	lines := p.open[0].Below
	if p.snippet {
		return lines, nil
	}
	switch {
	case !ended:
		return nil, ErrNoEnd
	case len(lines) == 0:
		return nil, errors.New("the text holds no configuration")
	}
	for p.rest != "" {
		if strings.TrimRight(p.nextRow(), " \t") == "end" {
			return nil, fmt.Errorf(`line %d: a second "end": the text holds more than one configuration`, p.number)
		}
	}
	return lines, nil
}

// skipLogin passes over what a terminal showed before the configuration, such as a banner and earlier commands.
func (p *parser) skipLogin() {
	before, _, found := strings.Cut(p.rest, "\nBuilding configuration...")
	if found && !strings.Contains(before, "\nhostname ") {
		p.number = strings.Count(before, "\n") + 1
		p.rest = p.rest[len(before)+1:]
	}
}

// nextRow returns the next row as it stood on the screen.
func (p *parser) nextRow() string {
	for {
		var row string
		row, p.rest, _ = strings.Cut(p.rest, "\n")
		p.number++
		if strings.ContainsAny(row, "\x00\x03\x1b") {
			row = escapeCodes().ReplaceAllString(row, "")
			row = strings.ReplaceAll(strings.ReplaceAll(row, "\x00", ""), "\x03", bannerMark)
		}
		row = strings.Trim(row, "\r")
		after, paged := strings.CutPrefix(strings.TrimLeft(row, " "), "--More--")
		if !paged {
			return row
		}
		// A device wipes the mark with backspaces and spaces. A copy from the screen keeps only the spaces.
		if wiped := strings.LastIndexAny(after, "\b\r"); wiped >= 0 {
			return after[wiped+1:]
		}
		if strings.TrimSpace(after) != "" || p.rest == "" {
			return strings.TrimPrefix(strings.TrimPrefix(after, " "), "        ")
		}
	}
}

func (p *parser) read(row string) error {
	text := strings.TrimSpace(row)
	indent := len(row) - len(strings.TrimLeft(row, " \t"))
	switch {
	case len(row) > maxRow:
		return fmt.Errorf("it is longer than %d KiB", maxRow>>10)
	case text == "" || text[0] == '!' || p.snippet && text[0] == '#':
		return p.comment(text, indent)
	case text == "quit":
		p.digestCertificate()
		return nil
	case p.isNoise(text, indent):
		return nil
	case text[0] == '%' && indent == 0:
		return errors.New("it is an error message of the device, where configuration should be")
	case p.snippet && hasStrayNoBreakSpace(row):
		return errors.New("it holds a no-break space, as text copied from a web page can; type a plain one")
	}
	p.closeTo(indent)
	if len(p.open) > maxDepth {
		return fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	text, err := p.command(text)
	if err != nil {
		return err
	}
	line := Line{Text: text}
	if len(p.open) == 1 {
		line.Mode = p.mode
	}
	p.open = append(p.open, openLine{line, indent})
	return nil
}

// hasStrayNoBreakSpace reports whether a row has a no-break space outside the free text of a description or a banner.
// No device would show such a line, so it could only be reported as missing.
func hasStrayNoBreakSpace(row string) bool {
	at := strings.Index(row, noBreakSpace)
	if at < 0 {
		return false
	}
	head := strings.TrimLeft(row[:at+len(noBreakSpace)], " \t")
	_, delimiter, _ := cutBanner(head)
	return delimiter == "" && !isProse(head)
}

// comment reads a blank row or a comment. In a snippet, one at the margin begins a paragraph, and may give its mode.
func (p *parser) comment(text string, indent int) error {
	if !p.snippet {
		return nil
	}
	name, isDirective := strings.CutPrefix(strings.ReplaceAll(text, " ", ""), "!netdrift:")
	switch mode := model.Mode(name); {
	case !isDirective:
		if text == "" || text == "!" && indent == 0 {
			p.mode = ""
		}
	case mode != model.Merge && mode != model.Exact && mode != model.Absent:
		return fmt.Errorf("write merge, exact or absent after %q", directivePrefix)
	case len(p.open) > 1 && indent > p.open[1].indent:
		return fmt.Errorf("%q stands above a block, and not inside one", directivePrefix)
	default:
		p.mode = mode
	}
	return nil
}

// isNoise reports whether a row is no setting: it ends a mode, changes by itself, or comes from the terminal.
func (p *parser) isNoise(text string, indent int) bool {
	switch {
	case text == "exit" || strings.HasPrefix(text, "exit-") && !strings.Contains(text, " "):
		return true
	case p.snippet && slices.ContainsFunc(sessionCommands, func(command string) bool { return startsWith(text, command) }):
		return indent == 0 || text == "end" || startsWith(text, "do")
	case indent > 0:
		return false
	case startsWith(text, "ntp clock-period"):
		return true
	case len(p.open) == 1 && slices.ContainsFunc(headers, func(header string) bool { return strings.HasPrefix(text, header) }):
		return true
	}
	return strings.ContainsAny(firstWord(text), "#>") && prompt().MatchString(text) || strings.Contains(text, "%") && syslog().MatchString(text)
}

// command returns a line's text as it is kept, reading on where the line spans several rows.
func (p *parser) command(text string) (string, error) {
	head, delimiter, content := cutBanner(text)
	var err error
	switch {
	case delimiter != "":
		text, err = p.banner(head, delimiter, content)
	case startsWith(text, "macro name"):
		text, err = p.macro(text)
	}
	if p.snippet && strings.Contains(text, "{{") && placeholder().MatchString(text) {
		return placeholder().FindString(text), err
	}
	if delimiter != "" || strings.Contains(text, "\n") {
		return text, err
	}
	if (strings.Contains(text, "  ") || strings.Contains(text, "\t")) && !isProse(text) {
		text = strings.Join(strings.Fields(text), " ")
	}
	return sealSecrets(text, p.open[len(p.open)-1].Text, p.seal), err
}

// cutBanner splits a line whose text stands between two delimiters. For any other line the delimiter is empty.
func cutBanner(text string) (head, delimiter, content string) {
	if head, content, ok := strings.Cut(text, " "+bannerMark); ok && takesBanner(head) {
		return head, bannerMark, content
	}
	rest, ok := strings.CutPrefix(text, "banner ")
	kind, rest, _ := strings.Cut(rest, " ")
	rest = strings.TrimLeft(rest, " ")
	if !ok || rest == "" || rest[0] >= 0x80 {
		return "", "", ""
	}
	return "banner " + kind, rest[:1], rest[1:]
}

func takesBanner(head string) bool {
	isBanner := func(word string) bool {
		return word == "banner" || word == "menu" || strings.HasSuffix(word, "-message")
	}
	return !isProse(head) && slices.ContainsFunc(strings.Fields(head), isBanner) && (!startsWith(head, "banner") || len(strings.Fields(head)) <= 2)
}

func (p *parser) banner(head, delimiter, row string) (string, error) {
	start := p.number
	var rows []string
	for {
		content, _, closed := strings.Cut(row, delimiter)
		content = strings.ReplaceAll(content, bannerMark, "^ C") // or it would end the banner when that is read again
		rows = append(rows, strings.TrimRight(content, " \t"))
		if closed {
			break
		}
		if p.rest == "" {
			p.number = start
			return "", errors.New("the banner that begins here has no end")
		}
		row = p.nextRow()
	}
	return head + " " + bannerMark + "\n" + strings.Trim(strings.Join(rows, "\n"), "\n") + "\n" + bannerMark, nil
}

// macro reads the commands of a macro, which are not indented, up to its "@".
func (p *parser) macro(head string) (string, error) {
	start := p.number
	rows := []string{head}
	for rows[len(rows)-1] != "@" {
		if p.rest == "" {
			p.number = start
			return "", errors.New("the macro that begins here has no end")
		}
		rows = append(rows, sealSecrets(strings.TrimSpace(p.nextRow()), "", p.seal))
	}
	return strings.Join(rows, "\n"), nil
}

// digestCertificate puts one digest in place of the rows of a certificate or a public key, which "quit" has ended.
func (p *parser) digestCertificate() {
	at := slices.IndexFunc(p.open, func(line openLine) bool {
		return line.indent > 0 && (startsWith(line.Text, "certificate") || line.Text == "key-string")
	})
	if at < 0 {
		return
	}
	p.closeTo(p.open[at].indent + 1)
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(strings.Join(Rows(p.open[at].Below), " ")), "")))
	p.open[at].Below = []Line{{Text: fmt.Sprintf("%s %x", digestWord, sum[:8])}}
}

const digestWord = "(sha256)"

// closeTo ends the open lines that are indented by indent or more.
func (p *parser) closeTo(indent int) {
	for last := len(p.open) - 1; p.open[last].indent >= indent; last-- {
		line, parent := p.open[last].Line, &p.open[last-1]
		p.open = p.open[:last]

		// A device continues a long list of VLANs on further lines.
		more, continues := strings.CutPrefix(line.Text, allowedVLANs+" add ")
		if n := len(parent.Below) - 1; continues && n >= 0 && isVLANList(parent.Below[n].Text) && len(parent.Below[n].Text) < maxRow {
			parent.Below[n].Text += "," + more
		} else {
			parent.Below = append(parent.Below, line)
		}
	}
}

func isVLANList(text string) bool {
	list, ok := strings.CutPrefix(text, allowedVLANs+" ")
	return ok && leadingDigits(list) > 0
}
