// Package running handles an IOS-XE configuration as the text that "show running-config" prints.
//
// It parses such text into lines with their secrets masked, keeps the lines as the root /cli of a tree, declares
// snippets against that tree, and works out the commands that turn some lines into others.
// What it knows of single commands is in commands.txt.
package running

import (
	"strings"

	"github.com/netdrift/netdrift/model"
)

// Line is one command, with the lines that are indented below it. The text of a banner or a macro spans several rows.
type Line struct {
	Text  string
	Below []Line

	// Mode is set on a snippet's top line that follows a comment such as "! netdrift: exact".
	Mode model.Mode
}

// Rows returns lines as a device prints them, indented by one space for each level.
func Rows(lines []Line) []string { return appendRows(nil, lines, "", 0) }

func appendRows(rows []string, lines []Line, mark string, depth int) []string {
	for _, line := range lines {
		if line.Mode != "" {
			rows = append(rows, directivePrefix+" "+string(line.Mode))
		}
		rows = appendText(rows, line.Text, mark, depth)
		rows = appendRows(rows, line.Below, mark, depth+1)
		if line.Mode != "" {
			rows = append(rows, "!")
		}
	}
	return rows
}

func appendText(rows []string, text, mark string, depth int) []string {
	indent := strings.Repeat(" ", depth)
	for row := range strings.SplitSeq(text, "\n") {
		rows = append(rows, mark+indent+row)
		indent = "" // the further rows of a banner are its content
	}
	return rows
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

// startsWith reports whether text begins with these whole words.
func startsWith(text, words string) bool {
	rest, ok := strings.CutPrefix(text, words)
	return ok && (rest == "" || rest[0] == ' ')
}

func isNumber(word string) bool { return word != "" && leadingDigits(word) == len(word) }

func leadingDigits(text string) (count int) {
	for count < len(text) && text[count] >= '0' && text[count] <= '9' {
		count++
	}
	return count
}

// isProse reports whether the rest of a line is free text, in which neither spaces nor keywords mean anything.
func isProse(text string) bool {
	word, rest, _ := strings.Cut(text, " ")
	switch word {
	case "description", "remark":
		return true
	case "snmp-server":
		return startsWith(rest, "location") || startsWith(rest, "contact")
	case "neighbor", "access-list":
		_, rest, _ = strings.Cut(rest, " ")
		return startsWith(rest, "description") || startsWith(rest, "remark")
	}
	return isNumber(word) && startsWith(rest, "remark")
}
