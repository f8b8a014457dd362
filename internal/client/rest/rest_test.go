package rest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

func TestBaseURL(t *testing.T) {
	if got, err := BaseURL("https://controller.example:8443/"); got != "https://controller.example:8443" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, bad := range []string{"", "controller.example", "http://controller.example", "https://u:CANARY-@controller.example", "https://h?a=b"} {
		if _, err := BaseURL(bad); err == nil || strings.Contains(err.Error(), "CANARY-") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

func TestDoFollowsNoRedirectAndHasALimit(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusFound))
	defer server.Close()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	if answer, err := Do(Client(nil, Route{}), request, 1000); err != nil || answer.Status != http.StatusFound {
		t.Errorf("got %d, %v", answer.Status, err)
	}
	if _, err := Do(Client(nil, Route{}), request, 5); err == nil {
		t.Error("read past the limit")
	}
}

func TestPauseHonoursRetryAfterUpToAMinute(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		for header, want := range map[string]time.Duration{"7": 7 * time.Second, "3600": time.Minute} {
			start := time.Now()
			if err := Pause(t.Context(), 1, time.Second, http.Header{"Retry-After": {header}}); err != nil || time.Since(start) != want {
				t.Errorf("Retry-After %s: waited %v, %v", header, time.Since(start), err)
			}
		}
	})
}
