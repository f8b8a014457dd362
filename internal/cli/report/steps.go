package report

import "fmt"

// The outcomes of a Step.
const (
	StepOK      = "ok"
	StepWarning = "warning"
	StepFailed  = "failed"
)

// Step is one thing that doctor tried.
type Step struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	// Fault names the cause of a warning or a failure, for programs.
	Fault  string `json:"fault,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Cure says what to do. Lines that start with two spaces are commands or config.
	Cure []string `json:"cure,omitempty"`
}

// Steps prints a title, and below it what each step found.
func (p *Printer) Steps(title string, steps []Step) error {
	styles := map[string]style{StepOK: green, StepWarning: yellow, StepFailed: red}
	p.line(0, bold.of(title))
	for _, step := range steps {
		p.line(2, styles[step.Status].of(fmt.Sprintf("%-8s", step.Status)), plain.f("%-14s", step.Name), plain.of(step.Detail))
		for _, line := range step.Cure {
			p.line(10, cyan.of(line))
		}
	}
	p.gap()
	return p.flush()
}
