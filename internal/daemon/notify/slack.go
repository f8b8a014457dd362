package notify

import (
	"fmt"
	"strings"
)

// slackMessage is the body of an incoming webhook. Its blocks are rich text, whose elements Slack shows
// as they are, so a device's text cannot become a mention, a link or markup.
type slackMessage struct {
	// Text is for notifications. It is the one field that Slack parses.
	Text        string         `json:"text"`
	Markdown    bool           `json:"mrkdwn"`
	UnfurlLinks bool           `json:"unfurl_links"`
	Blocks      []slackElement `json:"blocks"`
}

type slackElement struct {
	Type     string         `json:"type"`
	Text     string         `json:"text,omitempty"`
	URL      string         `json:"url,omitempty"`
	Style    slackStyle     `json:"style,omitzero"`
	Elements []slackElement `json:"elements,omitempty"`
}

type slackStyle struct {
	Bold bool `json:"bold"`
}

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func slackMessageFor(m message) slackMessage {
	container := func(kind string, elements ...slackElement) slackElement {
		return slackElement{Type: kind, Elements: elements}
	}
	text := func(text string) slackElement { return slackElement{Type: "text", Text: text} }
	link := func(text, url string) slackElement {
		return slackElement{Type: "link", Text: text, URL: url, Style: slackStyle{Bold: true}}
	}

	blocks := []slackElement{container("rich_text", container("rich_text_section", link(m.Title, m.URL)))}
	for _, i := range m.Items {
		parts := []slackElement{container("rich_text_section", text(i.marker()+" "), link(i.heading(), i.URL), text("  "+i.details()))}
		if len(i.Lines) > 0 {
			parts = append(parts, container("rich_text_preformatted", text(strings.Join(i.Lines, "\n"))))
		}
		blocks = append(blocks, container("rich_text", parts...))
	}
	if m.More > 0 {
		blocks = append(blocks, container("rich_text", container("rich_text_section", link(fmt.Sprintf("and %d more", m.More), m.URL))))
	}
	return slackMessage{Text: slackEscaper.Replace(m.Title), Blocks: blocks}
}
