package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/web/filter"
	"github.com/netdrift/netdrift/internal/web/login"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	maxFormSize = 64 << 10
	// maxSilencesAtOnce bounds the findings that get a silence each, since every silence is tried on every finding.
	maxSilencesAtOnce = 100
)

// submission is a form from somebody who may change things.
type submission struct {
	url.Values
	author string
}

func (s submission) reason() (string, error) {
	reason := strings.TrimSpace(s.Get("reason"))
	if reason == "" {
		return "", errors.New("give a reason, for whoever reads this later")
	}
	return reason, nil
}

// action answers a form with what was done. The script asks for that as plain text; without it, the browser is sent back to its page.
func (s *site) action(do func(context.Context, submission) (string, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := s.newView("problem", r)
		answer := func(status int, text string) {
			switch {
			case r.Header.Get("Accept") == "text/plain":
				w.Header().Set("Content-Type", "text/plain; charset=utf-8")
				w.WriteHeader(status)
				fmt.Fprint(w, text)
			case status == http.StatusOK:
				redirect(w, r.PostForm.Get("from"))
			default:
				v.Problem = text
				s.render(w, status, v)
			}
		}
		if !v.User.MayWrite {
			answer(http.StatusForbidden, "sign in with the daemon's token to change anything")
			return
		}
		if err := readForm(w, r); err != nil {
			answer(http.StatusBadRequest, err.Error())
			return
		}
		done, err := do(r.Context(), submission{r.PostForm, v.User.Name})
		if err != nil {
			answer(http.StatusUnprocessableEntity, err.Error())
			return
		}
		answer(http.StatusOK, done)
	}
}

func readForm(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxFormSize)
	if r.ParseForm() != nil {
		return fmt.Errorf("the form is malformed, or larger than the limit of %d KiB", maxFormSize>>10)
	}
	return nil
}

var ownPage = regexp.MustCompile(`^(\./|[a-z]+)(\?[\w%&=+.~-]*)?$`)

// redirect leads only to a page of this site. The link stays relative, which http.Redirect would undo.
func redirect(w http.ResponseWriter, link string) {
	if !ownPage.MatchString(link) {
		link = "./"
	}
	w.Header().Set("Location", link)
	w.WriteHeader(http.StatusSeeOther)
}

// shownFindings returns the findings of the card whose form was sent, unless they are no longer what the card showed.
func (s *site) shownFindings(form submission) ([]*pb.Finding, error) {
	_, query, _ := strings.Cut(form.Get("from"), "?")
	parameters, err := url.ParseQuery(query)
	if err != nil {
		return nil, err
	}
	findings := s.Backend.Findings()
	if parameters.Has("name") {
		detail, _ := s.Backend.Target(parameters.Get("name"))
		findings = detail.GetFindings()
	}
	cards, _, err := s.chooseFindings(parameters, findings, s.Backend.Targets())
	if err != nil {
		return nil, err
	}
	for _, c := range cards {
		if c.Key() == form.Get("card") && c.Drift == form.Get("drift") && strconv.Itoa(len(c.Findings)) == form.Get("count") {
			return c.Findings, nil
		}
	}
	return nil, errors.New("this has changed or ended since the page showed it, so nothing was done")
}

// newSilence returns a silence that starts at now, without a selector.
func newSilence(form submission, now time.Time) (*pb.Silence, error) {
	reason, reasonErr := form.reason()
	length, lengthErr := config.ParseDuration(form.Get("for"))
	silence := &pb.Silence{Author: form.author, Reason: reason, StartsAt: timestamppb.New(now), EndsAt: timestamppb.New(now.Add(length))}
	return silence, cmp.Or(reasonErr, lengthErr)
}

// silenceFindings selects each finding by its id, so that no other on its path goes quiet with it.
func (s *site) silenceFindings(ctx context.Context, form submission) (string, error) {
	findings, err := s.shownFindings(form)
	if err != nil {
		return "", err
	}
	if len(findings) > maxSilencesAtOnce {
		return "", fmt.Errorf("at most %d findings can be silenced one by one; silence their path instead", maxSilencesAtOnce)
	}
	now := s.Now()
	for i, f := range findings {
		silence, err := newSilence(form, now)
		if err != nil {
			return "", err
		}
		silence.Selector = &pb.Selector{FindingId: f.GetId()}
		// With its target, the silence shows in that target's history. A name with brackets would not match itself.
		if selector.Glob(f.GetTarget(), f.GetTarget()) {
			silence.Selector.Target = f.GetTarget()
		}
		if _, err := s.Backend.AddSilence(ctx, silence); err != nil {
			return "", fmt.Errorf("%d of %d were silenced: %w", i, len(findings), err)
		}
	}
	return fmt.Sprintf("Silenced %s for %s.", report.Count(len(findings), "finding"), form.Get("for")), nil
}

// silenceWindow adds a silence by a selector, as for planned work.
func (s *site) silenceWindow(ctx context.Context, form submission) (string, error) {
	silence, err := newSilence(form, s.Now())
	if err != nil {
		return "", err
	}
	fields := url.Values{"label": strings.Fields(form.Get("label"))}
	for _, name := range []string{"target", "path"} {
		fields.Set(name, strings.TrimSpace(form.Get(name)))
	}
	f, err := filter.Parse(fields, filter.FindingParameters)
	if err != nil {
		return "", err
	}
	silence.Selector = f.Proto()
	if _, err := s.Backend.AddSilence(ctx, silence); err != nil {
		return "", err
	}
	return fmt.Sprintf("Silenced %s for %s.", f.Selector, form.Get("for")), nil
}

func (s *site) endSilences(ctx context.Context, form submission) (string, error) {
	for _, id := range form.Values["id"] {
		if err := s.Backend.RemoveSilence(ctx, id, form.author); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("Ended %s.", report.Count(len(form.Values["id"]), "silence")), nil
}

func (s *site) acceptFindings(ctx context.Context, form submission) (string, error) {
	reason, err := form.reason()
	if err != nil {
		return "", err
	}
	findings, err := s.shownFindings(form)
	if err != nil {
		return "", err
	}
	request := &pb.AcceptRequest{Author: form.author, Reason: reason}
	for _, f := range findings {
		request.Ids = append(request.Ids, f.GetId())
	}
	response, err := s.Backend.Accept(ctx, request)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Accepted %s.", report.Count(len(response.GetAccepted()), "finding")), nil
}

func (s *site) undoAcceptance(ctx context.Context, form submission) (string, error) {
	if _, err := s.Backend.Accept(ctx, &pb.AcceptRequest{Ids: form.Values["id"], Author: form.author, Undo: true}); err != nil {
		return "", err
	}
	return "Taken back. The finding opens again if the device still has it.", nil
}

func (s *site) showLogin(w http.ResponseWriter, r *http.Request) {
	v := s.newView("login", r)
	v.Title, v.Next = "sign in", v.Parameters.Get("next")
	s.render(w, http.StatusOK, v)
}

func (s *site) signIn(w http.ResponseWriter, r *http.Request) {
	v := s.newView("login", r)
	err := readForm(w, r)
	if err == nil {
		err = s.Gate.SignIn(w, r, strings.TrimSpace(r.PostForm.Get("name")), strings.TrimSpace(r.PostForm.Get("token")))
	}
	if err != nil {
		s.Logger.Warn("a sign-in on the status page was refused", "from", r.RemoteAddr, "error", err)
		v.Title, v.Next, v.Problem = "sign in", r.PostForm.Get("next"), err.Error()
		v.User.Name = cmp.Or(v.User.Name, r.PostForm.Get("name"))
		s.render(w, http.StatusUnauthorized, v)
		return
	}
	redirect(w, r.PostForm.Get("next"))
}

func (s *site) signOut(w http.ResponseWriter, r *http.Request) {
	login.SignOut(w, r)
	redirect(w, "./")
}
