package notify

import (
	"encoding/json"
	"fmt"
	"strings"
)

// teamsMessage is the body of a Workflows webhook: one Adaptive Card. All its text is in text runs,
// which unlike text blocks are not read as Markdown.
type teamsMessage struct {
	Type        string            `json:"type"`
	Attachments []teamsAttachment `json:"attachments"`
}

type teamsAttachment struct {
	ContentType string    `json:"contentType"`
	Content     teamsCard `json:"content"`
}

type teamsCard struct {
	Type    string        `json:"type"`
	Version string        `json:"version"`
	Layout  teamsLayout   `json:"msteams"`
	Body    []teamsBlock  `json:"body"`
	Actions []teamsAction `json:"actions"`
}

type teamsLayout struct {
	Width string `json:"width"`
}

type teamsBlock struct {
	Type      string     `json:"type"`
	Separator bool       `json:"separator,omitempty"`
	Spacing   string     `json:"spacing,omitempty"`
	Inlines   []teamsRun `json:"inlines"`
}

type teamsRun struct {
	Type   string      `json:"type"`
	Text   string      `json:"text"`
	Weight string      `json:"weight,omitempty"`
	Font   string      `json:"fontType,omitempty"`
	Action teamsAction `json:"selectAction,omitzero"`
}

type teamsAction struct {
	Type  string `json:"type"`
	Title string `json:"title,omitempty"`
	URL   string `json:"url"`
}

// textRun parts a pair of braces, since a text run does expand {{DATE()}} and {{TIME()}}.
func textRun(text string) teamsRun {
	return teamsRun{Type: "TextRun", Text: strings.ReplaceAll(text, "{{", "{\u200b{")}
}

// maxTeamsSize is a little below the 28 KB past which Teams drops a message.
const maxTeamsSize = 26_000

// teamsMessageThatFits lists as many items as there is room for. One always fits.
func teamsMessageThatFits(m message) teamsMessage {
	for limit := maxChatItems; ; limit-- {
		card := teamsMessageFor(m.cut(limit))
		body, _ := json.Marshal(card) // It holds only text.
		if len(body) <= maxTeamsSize || limit == 1 {
			return card
		}
	}
}

func teamsMessageFor(m message) teamsMessage {
	title := textRun(m.Title)
	title.Weight = "Bolder"
	body := []teamsBlock{{Type: "RichTextBlock", Inlines: []teamsRun{title}}}
	for _, i := range m.Items {
		heading := textRun(i.marker() + " " + i.heading())
		heading.Weight, heading.Action = "Bolder", teamsAction{Type: "Action.OpenUrl", URL: i.URL}
		body = append(body, teamsBlock{Type: "RichTextBlock", Separator: true, Inlines: []teamsRun{heading, textRun("  " + i.details())}})
		for _, line := range i.Lines {
			code := textRun(line)
			code.Font = "Monospace"
			body = append(body, teamsBlock{Type: "RichTextBlock", Spacing: "None", Inlines: []teamsRun{code}})
		}
	}
	if m.More > 0 {
		body = append(body, teamsBlock{Type: "RichTextBlock", Separator: true, Inlines: []teamsRun{textRun(fmt.Sprintf("and %d more", m.More))}})
	}
	card := teamsCard{
		Type: "AdaptiveCard", Version: "1.4", Layout: teamsLayout{Width: "Full"}, Body: body,
		Actions: []teamsAction{{Type: "Action.OpenUrl", Title: "Open netdrift", URL: m.URL}},
	}
	return teamsMessage{Type: "message", Attachments: []teamsAttachment{{ContentType: "application/vnd.microsoft.card.adaptive", Content: card}}}
}
