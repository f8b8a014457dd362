package web_test

import (
	"flag"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/internal/web/webtest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var screenshots = flag.String("screenshots", "", "write pictures of the pages to this folder; those in docs are target-light.png and history-light.png")

const (
	longName    = "ams-dc1-row14-rack07-leaf-sw-001"
	edgePage    = "/target?name=ams-edge-1"
	staleCard   = "#finding-5f0c2a9d41b7e386"
	changedCard = "#finding-a81d03be77c95f20"
)

// busyFleet has 2,000 targets. Beside those of fleet, a hundred are unknown, forty share one drift, and one has a long name.
func busyFleet(t testing.TB) webtest.State {
	s := fleet(t, 1996)
	shared := 0
	for i, target := range s.Targets[4:] {
		switch {
		case target.GetState() != pb.StateInSync:
		case i == 0:
			target.Name, target.State, target.Findings = longName, pb.StateDrifted, 1
			s.Findings = append(s.Findings, &pb.Finding{
				Id: "10f6e0a2c4d1b833", Target: longName, Platform: "iosxe", Kind: "missing", Status: pb.StatusOpen, Severity: pb.SeverityInfo, Cause: pb.CausePending,
				Path: "/native/vlan/vlan-list[id=30]", Resource: "iosxe_vlan.voice", FirstSeen: before(5 * time.Minute), Content: []string{"id=30", "name=voice"},
			})
		case i >= 1000 && i < 1102:
			target.State, target.Error = pb.StateUnknown, "gNMI: no route to host"
		case i >= 1900:
			target.State, target.Coverage = pb.StateUnchanged, &pb.Coverage{ComparedWith: pb.WithBaseline}
		case i >= 400 && shared < 40:
			shared++
			target.State, target.Findings = pb.StateDrifted, 1
			s.Findings = append(s.Findings, &pb.Finding{
				Id: fmt.Sprintf("ee%014x", i), Target: target.GetName(), Platform: "iosxe", Kind: "changed", Status: pb.StatusOpen, Cause: pb.CauseDevice,
				Path: "/native/ntp/source/Loopback", Resource: "iosxe_ntp.main", Attribute: "source_loopback", Expected: "0", Actual: "9",
				ChangedBy: "ansible", FirstSeen: before(9 * time.Minute), Intent: "core",
			})
		}
	}
	s.Findings = append(s.Findings, &pb.Finding{
		Id: "77aa0c1d9e3b5f42", Target: "ams-edge-1", Platform: "iosxe", Kind: "unmanaged", Status: pb.StatusOpen, Cause: pb.CauseDevice,
		Severity: pb.SeverityCritical, Origin: "baseline", Path: "/native/username[name=support]", ChangedBy: "alice", FirstSeen: before(21 * time.Minute),
		Content: []string{"privilege=15"}, Cli: []string{"+ username support privilege 15 secret (secret)"}, Fix: &pb.Fix{Cli: []string{"no username support"}},
	})
	s.Targets[1].Unsaved = new(true)
	s.Findings[0].Source = "modules/edge/routing.tf:52"
	s.Targets[0].Coverage.ComparedWith = pb.WithIntentAndBaseline
	s.Silences = []*pb.Silence{{
		Id: "7d1c", Selector: &pb.Selector{Target: "fabric"}, Author: "netops", Reason: "CHG0042, moving the tenant", StartsAt: before(time.Hour), EndsAt: before(-3 * time.Hour),
	}}
	s.IgnoreRules = []*pb.IgnoreRule{{Selector: &pb.Selector{Path: "/native/banner"}, Reason: "The security team owns the banners"}}
	s.History = weekOf(s.Findings)
	return s
}

// weekOf returns a history in which the findings opened, and before them one drift or one change came every hour or so.
func weekOf(findings []*pb.Finding) (rows []*pb.Event) {
	for _, f := range findings {
		rows = append(rows, &pb.Event{Type: pb.TypeOpened, Time: f.GetFirstSeen(), Target: f.GetTarget(), Finding: f})
	}
	for hour := 2; hour < 160; hour++ {
		target, at := fmt.Sprintf("sw-%04d", hour), time.Duration(hour)*time.Hour
		change := &pb.Change{Target: target, Kind: pb.ChangeChanged, Path: "/native/banner/motd/banner", Before: "Authorized use only", After: "Authorised use only", ChangedBy: "bob"}
		rows = append(rows, &pb.Event{Type: change.EventType(), Time: before(at + time.Duration(hour*hour%5)*time.Hour), Target: target, Change: change})
		f := &pb.Finding{Id: target, Target: target, Kind: "missing", Path: "/native/logging/host[ipv4-host=192.0.2.5]", Severity: pb.SeverityWarning}
		if hour%19 == 0 {
			f.Severity = pb.SeverityCritical
		}
		rows = append(rows,
			&pb.Event{Type: pb.TypeOpened, Time: before(at + time.Duration(hour*hour%47)*time.Hour), Target: target, Finding: f},
			&pb.Event{Type: pb.TypeResolved, Time: before(at - time.Minute), Target: target, Finding: f, Reason: pb.ReasonDeviceFixed})
	}
	slices.SortStableFunc(rows, func(a, b *pb.Event) int { return a.GetTime().AsTime().Compare(b.GetTime().AsTime()) })
	for i, row := range rows {
		row.Id = fmt.Sprint("row-", i)
	}
	return rows
}

// scene is a browser in front of a daemon that knows busyFleet.
type scene struct {
	*browser
	backend *webtest.Backend
	server  *httptest.Server
}

func (s scene) visit(page string) {
	s.t.Helper()
	s.open(s.server.URL + page)
}

func (s scene) signIn(page string) {
	s.t.Helper()
	s.visit(page)
	s.click(`.account a`)
	s.fill(`[name=name]`, "Zoë")
	s.fill(`[name=token]`, webtest.Token)
	s.click(`.login button`)
	s.await(fmt.Sprintf(`location.href == %q && one(".account").textContent.includes("Zoë")`, s.server.URL+page))
}

// edit replaces a finding with a changed copy.
func (s scene) edit(card string, change func(*pb.Finding)) {
	s.backend.Change(func(state *webtest.State) {
		state.Findings = slices.Clone(state.Findings)
		i := slices.IndexFunc(state.Findings, func(f *pb.Finding) bool { return "#finding-"+f.GetId() == card })
		state.Findings[i] = proto.CloneOf(state.Findings[i])
		change(state.Findings[i])
	})
}

// openCritical adds a finding that is listed above all others, and waits for the page to show it.
func (s scene) openCritical(id string) {
	s.t.Helper()
	s.backend.Change(func(state *webtest.State) {
		state.Findings = append(slices.Clone(state.Findings), &pb.Finding{
			Id: id, Target: "ams-edge-1", Kind: "stale", Status: pb.StatusOpen, Severity: pb.SeverityCritical, Path: "/native/" + id, FirstSeen: before(0),
		})
	})
	s.refreshUntil(`one("#finding-` + id + `")`)
}

func TestInABrowser(t *testing.T) {
	b := startBrowser(t)
	for _, story := range []struct {
		name string
		play func(*testing.T, scene)
	}{
		{"the fleet lists drift first, and filters by what it shows", fleetStory},
		{"a target shows findings as text, with times, coverage and whole fixes", targetStory},
		{"the filter finds every word of a card", wordsStory},
		{"a refresh keeps the reader's place", refreshStory},
		{"the timeline of the fleet and of a target", timelineStory},
		{"silence", silenceStory},
		{"accept", acceptStory},
		{"a phone shows everything within its width", phoneStory},
	} {
		t.Run(story.name, func(t *testing.T) {
			b.t, b.complaints = t, nil
			backend := webtest.New(busyFleet(t))
			b.call("Network.clearBrowserCookies", `{}`)
			b.emulate("light", 1280, 800)
			story.play(t, scene{b, backend, backend.Serve(t, noon)})
			if len(b.complaints) > 0 {
				t.Errorf("the browser complained:\n%s", strings.Join(b.complaints, "\n"))
			}
			b.open("about:blank")
		})
	}
}

func fleetStory(_ *testing.T, s scene) {
	s.visit("/")
	s.expect(`all(".tile").map(n => n.innerText.replace(/\s+/, " "))`, "91 drifted,101 unknown,1 silenced,94 unchanged,1713 in sync")
	s.expect(`[all(".map a").length, all("tbody tr").length, all("tbody .drifted").length, one("tbody th").textContent]`, "2000,100,91,ams-edge-1")
	s.expect(`one("tbody time").innerText`, "2030-01-31 11:59:48 UTC 12 s ago")
	s.click(`[rel=next]`)
	s.await(`one(".paging span").textContent == "101–200 of 2000"`)
	s.expect(`one("#target-fabric").innerText.match(/silenced|drifted/g)`, "silenced,silenced")

	s.fill(`[type=search]`, "in sync unsaved")
	s.await(`all("tbody th").map(n => n.textContent).join() == "ams-edge-2"`)

	s.visit("/?state=drifted&label=role%3Dedge&q=iosxe")
	s.click(`.label:last-of-type`)
	s.await(`location.search == "?label=role%3Dedge&label=site%3Dams&q=iosxe&state=drifted" && all("tbody tr").length == 1`)
}

func targetStory(_ *testing.T, s scene) {
	s.edit(changedCard, func(f *pb.Finding) { f.Actual = markup })
	s.backend.Change(func(state *webtest.State) {
		later := &pb.Gap{Resource: "iosxe_vlan.new", Attribute: "name", Reason: "unknown"}
		coverage := state.Targets[0].Coverage
		coverage.Gaps = append(coverage.Gaps, later, later, &pb.Gap{Resource: "iosxe_vlan.new", Attribute: "mtu", Reason: "unknown"})
	})
	s.visit(edgePage)
	s.expect(`all(".finding .severity").map(n => n.textContent)`, "critical,warning,warning,warning")
	s.expect(`one(".finding .cli .found").innerText`, "device\nusername support privilege 15 secret (secret)")
	s.expect(`one("`+staleCard+` .source").textContent`, "modules/edge/routing.tf:52")
	s.expect(`one("`+staleCard+` time").innerText`, "2030-01-31 11:56:00 UTC 4 min ago")
	s.expect(`one("`+changedCard+` .found pre").textContent`, markup)
	s.expect(`[window.ran, all("main script, main img").length]`, ",0")

	s.expect(`one("#coverage .summary").innerText`, "184 of 185 resources compared, 2 of them only in part. All else is compared with its baseline.")
	s.expect(`one("#gaps-unknown").innerText.replace(/\s+/g, " ").trim()`, "The intent gives no value yet 2 iosxe_vlan.new name, mtu")
	s.expect(`one("#ignored li").innerText`, "path=/native/banner\nThe security team owns the banners")

	s.eval(`navigator.clipboard.writeText = async text => { window.copied = text }`)
	s.click(staleCard + ` .fix summary`)
	s.click(staleCard + ` .fix button`)
	s.expect(`/^replace \/Cisco-IOS-XE-native:native\/route-map.*bgp\n\[65002\]$/.test(window.copied)`, "true")
	s.click(staleCard + ` .to-silence summary`)
	s.click(staleCard + ` .to-silence button`)
	s.expect(`window.copied`, "netdrift silence add --id 5f0c2a9d41b7e386 --for 2h --reason ")

	s.visit("/target?name=fabric")
	s.expect(`one(".silenced-by").innerText.trim()`, "Silenced by netops until 2030-01-31 15:00:00 UTC in 3 h CHG0042, moving the tenant")
}

func wordsStory(_ *testing.T, s scene) {
	for _, page := range []string{edgePage, "/target?name=fabric", "/target?name=" + longName} {
		s.visit(page)
		s.eval(`Promise.all(all(".finding").map(async card => {
			const words = [...card.children].filter(n => !n.matches(".actions")).flatMap(n => n.innerText.split(/\s+/)), missed = []
			while (words.length) {
				const q = words.splice(0, 30).join(" "), page = await (await fetch(location.href + "&q=" + encodeURIComponent(q))).text()
				if (!page.includes(card.id)) missed.push(q)
			}
			return missed
		})).then(missed => window.missed = missed.flat())`)
		s.await(`window.missed`)
		s.expect(`window.missed`, "")
	}
	s.visit("/findings")
	s.fill(`[type=search]`, "arrived in part")
	s.await(`all(".finding").map(n => "#" + n.id).join() == "` + staleCard + `" && location.search == "?q=arrived+in+part"`)
}

func refreshStory(_ *testing.T, s scene) {
	s.edit(changedCard, func(f *pb.Finding) { f.Actual = strings.Repeat("a line of a banner\n", 100) })
	s.visit("/findings")
	const top = `Math.round(one("` + changedCard + `").getBoundingClientRect().top)`

	// The card is read with nothing focused, and then with the focus on its Copy button and its text selected.
	s.eval(`one("` + changedCard + `").scrollIntoView(); one("` + changedCard + ` .found pre").scrollTop = 300`)
	s.openCritical("first")
	s.expect(`[`+top+`, one("`+changedCard+` .found pre").scrollTop]`, "0,300")

	s.eval(`navigator.clipboard.writeText = async text => { window.copied = text }`)
	s.click(changedCard + ` .to-accept summary`)
	s.eval(`one("` + changedCard + ` .to-accept button").focus({preventScroll: true}); getSelection().selectAllChildren(one("` + changedCard + ` .wanted pre"))`)
	s.edit(changedCard, func(f *pb.Finding) { f.ChangedBy, f.FirstSeen = "bob", before(time.Second) })
	s.openCritical("second")
	s.eval(`document.activeElement.click()`)
	s.expect(`[`+top+`, one("`+changedCard+` .found pre").scrollTop, one("`+changedCard+` .meta b").textContent]`, "0,300,bob")
	s.expect(`[window.copied, getSelection()]`, "netdrift accept a81d03be77c95f20 --reason ,Peering: exchange port 2, 10G")

	// A card that ends under the reader's hand stays, marked, until they leave it.
	s.edit(changedCard, func(f *pb.Finding) { f.Id, f.FirstSeen = "successor", before(48*time.Hour) })
	s.refreshUntil(`one("` + changedCard + `.gone")`)
	s.expect(`[`+top+`, "#" + document.activeElement.closest("article").id]`, "0,"+changedCard)
	s.eval(`document.activeElement.blur(); getSelection().empty()`)
	s.refreshUntil(`!one("` + changedCard + `")`)

	complaints := s.complaints
	s.eval(`scrollTo(0, 1000)`)
	s.server.Close()
	s.refreshUntil(`!one("#offline").hidden`)
	s.expect(`[scrollY > 300, one("#offline").getBoundingClientRect().top > 0, one("#offline").getBoundingClientRect().bottom <= innerHeight]`, "true,true,true")
	s.open("about:blank")
	s.complaints = complaints // The refused connection is logged.
}

func timelineStory(_ *testing.T, s scene) {
	s.visit("/history")
	s.expect(`one(".chart a:last-of-type title").textContent`, "2030-01-31 10:00:00 UTC: up to 95 findings open, 1 of them critical, 0 changes")
	s.expect(`all(".timeline .what").slice(0, 3).map(n => n.innerText).join("|")`, "opened ams-edge-1 iosxe_route_map.github changed by terraform|"+
		"opened "+longName+" iosxe_vlan.voice|opened 40 targets iosxe_ntp.main changed by ansible")
	s.click(`[rel=next]`)
	s.await(`one(".paging a")?.textContent == "Newest"`)

	s.fill(`[name=author]`, "bob")
	s.await(`location.search == "?author=bob&last=7d" && all(".timeline .what").every(n => n.innerText.endsWith("changed by bob"))`)
	s.expect(`one(".timeline .diff").innerText.split("\n")`, "/native/banner/motd/banner,before,Authorized use only,after,Authorised use only")
	s.eval(`all(".chart a").at(-3).dispatchEvent(new MouseEvent("click", {bubbles: true}))`)
	s.await(`location.search.includes("since=2030-01-31T06") && all(".timeline li").length == 2`)

	s.visit(edgePage)
	s.click(`#history .more`)
	s.await(`all(".timeline li").length == 4 && one("[name=target]").value == "ams-edge-1"`)
	s.eval(`fetch(one(".report a:last-child").href).then(r => r.text()).then(text => window.csv = text)`)
	s.await(`window.csv?.includes("alice")`)
}

func silenceStory(t *testing.T, s scene) {
	s.signIn(edgePage)
	s.click(staleCard + ` .to-silence summary`)
	s.click(staleCard + ` .to-silence button`)
	s.fill(staleCard+` .to-silence [name=reason]`, "CHG0043")
	s.openCritical("meanwhile")
	s.click(staleCard + ` .to-silence button`)
	s.await(`one("#done").textContent == "Silenced 1 finding for 2h."`)
	want := &pb.Silence{
		Id: "s2", Selector: &pb.Selector{Target: "ams-edge-1", FindingId: "5f0c2a9d41b7e386"},
		Author: "Zoë", Reason: "CHG0043", StartsAt: before(0), EndsAt: before(-2 * time.Hour),
	}
	if got := s.backend.Silences(); len(got) != 2 || !proto.Equal(got[1], want) {
		t.Fatalf("the silences are %v", got)
	}
	s.edit(staleCard, func(f *pb.Finding) { f.Status = pb.StatusSilenced })
	s.refreshUntil(`one("` + staleCard + ` .silenced-by")?.innerText.includes("Zoë until 2030-01-31 14:00:00 UTC")`)
	s.click(staleCard + ` .silenced-by button`)
	s.await(`one("#done").textContent == "Ended 1 silence."`)

	s.visit("/findings?q=ansible")
	s.click(`.to-silence summary`)
	s.fill(`.to-silence [name=reason]`, "rollout")
	s.click(`.to-silence button`)
	s.await(`one("#done").textContent == "Silenced 40 findings for 2h."`)

	s.visit("/silences")
	s.fill(`[name=label]`, "site=ams")
	s.fill(`[name=reason]`, "line card swap")
	s.click(`.primary`)
	s.await(`all(".silence .subject").map(n => n.textContent).join("|") == "CHG0042, moving the tenant|rollout|line card swap"`)
	s.click(`.silence:nth-of-type(2) button`)
	s.await(`all(".silence .selectors").map(n => n.innerText).join() == "target=fabric,labels.site=ams"`)
}

func acceptStory(t *testing.T, s scene) {
	s.signIn(edgePage)
	// The page's own timer must not show the new value before the click.
	s.eval(`Object.defineProperty(document, "hidden", {value: true})`)
	s.click(changedCard + ` .to-accept summary`)
	s.fill(changedCard+` .to-accept [name=reason]`, "moved to port 7")
	s.edit(changedCard, func(f *pb.Finding) { f.Actual = "something else" })
	s.click(changedCard + ` .to-accept button`)
	s.await(`one("` + changedCard + ` .to-accept output").textContent.includes("has changed") && one("` + changedCard + ` .found").innerText.includes("something else")`)
	if got := s.backend.State().Accepted; len(got) > 0 {
		t.Fatalf("a value that was not shown was accepted: %v", got)
	}
	s.complaints = nil // The refusal is logged.
	s.click(changedCard + ` .to-accept button`)
	s.await(`one("#done").textContent == "Accepted 1 finding."`)

	s.visit("/findings?label=site%3Dlon")
	s.expect(`[one(".finding .subject b").textContent, all(".finding:first-of-type .members a").length]`, "40 targets,40")
	s.click(`.to-accept summary`)
	s.fill(`.to-accept [name=reason]`, "new source")
	s.click(`.to-accept button`)
	s.await(`one("#done").textContent == "Accepted 40 findings."`)

	accepted := s.backend.State().Accepted
	want := &pb.AcceptRequest{Ids: []string{"a81d03be77c95f20"}, Author: "Zoë", Reason: "moved to port 7"}
	if len(accepted) != 2 || !proto.Equal(accepted[0], want) || len(accepted[1].GetIds()) != 40 {
		t.Errorf("the daemon was asked %v", accepted)
	}

	s.backend.Change(func(state *webtest.State) {
		state.Acceptances = []*pb.Acceptance{{Finding: state.Findings[1], Author: "Zoë", Reason: "moved to port 7", Time: before(0)}}
	})
	s.visit(edgePage)
	s.expect(`one("#accepted li div").innerText`, "by Zoë moved to port 7")
	s.click(`#accepted button`)
	s.await(`one("#done").textContent.startsWith("Taken back.")`)
	want = &pb.AcceptRequest{Ids: want.GetIds(), Author: "Zoë", Undo: true}
	if got := s.backend.State().Accepted[2]; !proto.Equal(got, want) {
		t.Errorf("the daemon was asked %v", got)
	}
	s.click(`.account button`)
	s.await(`one(".account a")?.textContent == "Sign in"`)
}

func phoneStory(_ *testing.T, s scene) {
	s.emulate("dark", 390, 844)
	for _, page := range []string{"/", "/findings", edgePage, "/target?name=" + longName, "/history", "/intents", "/silences"} {
		s.visit(page)
		s.expect(`all("header *, main *").filter(n => n.getBoundingClientRect().right > 390).map(n => n.outerHTML.slice(0, 80))`, "")
	}
	s.expect(`getComputedStyle(document.body).backgroundColor`, "rgb(15, 19, 26)")
}

func TestScreenshots(t *testing.T) {
	if *screenshots == "" {
		t.Skip("needs -screenshots")
	}
	backend := webtest.New(busyFleet(t))
	s := scene{startBrowser(t), backend, backend.Serve(t, noon)}
	s.signIn("/")
	for name, page := range map[string]string{
		"fleet": "/", "target": edgePage, "findings": "/findings", "fabric": "/target?name=fabric", "history": "/history",
		"intents": "/intents", "silences": "/silences", "login": "/login",
	} {
		s.visit(page)
		s.eval(`one("#finding-77aa0c1d9e3b5f42 .to-accept")?.setAttribute("open", "")`)
		for look, size := range map[string][2]int{"light": {1280, 860}, "dark": {1280, 860}, "no-preference": {390, 1200}} {
			s.emulate(look, size[0], size[1])
			s.screenshot(filepath.Join(*screenshots, name+"-"+look+".png"))
		}
	}
}
