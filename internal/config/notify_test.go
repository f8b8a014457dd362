package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func loadWithATarget(t *testing.T, text string) (*Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "c.yaml")
	if err := os.WriteFile(path, []byte(text+"\n"+anIntent+aTarget), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestMistakesInReceivers(t *testing.T) {
	const slack = "name: a, type: slack, url: 'https://hooks.example/CANARY'"
	for text, want := range map[string]string{
		"notify: [{name: a, url: 'https://hooks.example/CANARY'}]":    `receiver "a" needs a type`,
		"notify: [{name: a, type: slack}]":                            "needs url or url_file",
		"notify: [{name: a, type: slack, url: hooks.example/CANARY}]": "url: it must start with https://",
		"notify: [{name: a, type: slack, url: 'https://x/CANARY%'}]":  "url: it must start with https://",
		"notify: [{" + slack + "}, {" + slack + "}]":                  `the receiver "a" is already defined`,
		"notify: [{" + slack + ", match: [{severity: critcal}]}]":     `did you mean "critical"?`,
		"notify: [{" + slack + ", except: [{}]}]":                     "this selector is empty",
		"notify: [{" + slack + ", events: []}]":                       "nothing would be sent",
		"notify: [{name: a, type: alertmanager, wait: 1s}]":           "remove events and wait",
		"web: {external_url: 'https://u:CANARY@drift.example'}":       "external_url must look like",
	} {
		_, err := loadWithATarget(t, text)
		if got := fmt.Sprint(err); !strings.Contains(got, "c.yaml:1: ") || !strings.Contains(got, want) || strings.Contains(got, "CANARY") {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestReceiversHaveDefaultsAndNeverPrintTheirURL(t *testing.T) {
	c, err := loadWithATarget(t, "notify: [{name: a, type: teams, url: 'https://hooks.example/CANARY'}]")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%+v", c.Notify); !strings.Contains(got, "Events:[findings health] Wait:10s") || strings.Contains(got, "CANARY") {
		t.Errorf("got %s", got)
	}
	if got := c.PageURL(); got != "http://127.0.0.1:9475" {
		t.Errorf("the page is at %s", got)
	}
}

func TestReadingNeedsALoginBeyondLoopback(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "listen: localhost:1": false, "listen: '[::1]:1'": false, "listen: ':1'\nweb: {anonymous_read: true}": false,
		"listen: ':1'": true, "listen: 0.0.0.0:1": true, "listen: 192.0.2.1:1": true, "listen: drift.example:1": true,
	} {
		c, err := loadWithATarget(t, text)
		if err != nil || c.NeedsLoginToRead() != want {
			t.Errorf("%q: want %v, and got the error %v", text, want, err)
		}
	}
}
