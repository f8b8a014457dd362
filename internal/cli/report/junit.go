package report

import (
	"encoding/xml"
	"io"
	"strings"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases  []junitCase `xml:"testcase"`
	Output string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit prints a report as test results: a suite for each target, with a failure for each finding.
// A target or an intent that cannot be read is an error, and what a plan asks for passes.
func JUnit(w io.Writer, r *pb.Report, checkout Checkout) error {
	all := &junitReport{Name: "netdrift"}
	intents := all.suite("intents")
	intents.Output = strings.Join(allWarnings(r), "\n")
	for _, in := range r.GetIntents() {
		all.add(intents, junitCase{Name: in.GetName() + " is readable", Error: junitError(in.GetError())})
	}

	suites := map[string]*junitSuite{}
	for _, t := range r.GetTargets() {
		suites[t.GetName()] = all.suite(t.GetName())
		if t.GetError() != "" || t.GetFindings() == 0 {
			all.add(suites[t.GetName()], junitCase{Name: "no drift", Error: junitError(t.GetError())})
		}
	}
	caseOf := func(f *pb.Finding) junitCase {
		c := junitCase{Name: Escape(f.GetKind() + " " + subject(f) + " (" + f.GetId() + ")")} // GitLab keeps one case of each name.
		if f.GetSource() != "" {
			c.File, c.Line = checkout.locate(f)
		}
		return c
	}
	for _, f := range r.GetFindings() {
		c := caseOf(f)
		c.Failure = &junitProblem{Type: f.GetKind(), Message: Escape(f.GetPath()), Text: plainText(f)}
		all.add(suites[f.GetTarget()], c)
	}
	for _, f := range r.GetPlanned() {
		c := caseOf(f)
		c.Name, c.Output = "planned: "+c.Name, plainText(f)
		all.add(suites[f.GetTarget()], c)
	}

	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

func junitError(cause string) *junitProblem {
	if cause == "" {
		return nil
	}
	return &junitProblem{Message: Escape(cause), Text: Escape(cause)}
}

func (r *junitReport) suite(name string) *junitSuite {
	r.Suites = append(r.Suites, &junitSuite{Name: name})
	return r.Suites[len(r.Suites)-1]
}

func (r *junitReport) add(suite *junitSuite, c junitCase) {
	c.Class = suite.Name
	suite.Cases = append(suite.Cases, c)
	for _, counts := range []*junitCounts{&r.junitCounts, &suite.junitCounts} {
		counts.Tests++
		if c.Failure != nil {
			counts.Failures++
		}
		if c.Error != nil {
			counts.Errors++
		}
	}
}
