package doctor

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	recordingFormat = 1
	// maxRecording bounds the file. Its nesting is bounded by the JSON decoder, at 10,000 levels.
	maxRecording = 512 << 20
)

type rawJSON = jsontext.Value

// lenient lets a description in another encoding through, as the platforms' decoders do.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Recording is one run of doctor, as a file.
type Recording struct {
	Format int `json:"netdrift_recording"`
	// Release is the version of the netdrift that made the recording.
	Release    string    `json:"release"`
	Anonymized bool      `json:"anonymized"`
	Targets    []*Target `json:"targets"`
}

// Save writes the recording to a file that only its owner may read.
func (r *Recording) Save(path string) error {
	r.Format = recordingFormat
	data, err := json.Marshal(r, lenient, jsontext.WithIndent(" "))
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o600)
}

// LoadRecording reads what Save wrote.
func LoadRecording(path string) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text := &io.LimitedReader{R: transform.NewReader(file, unicode.BOMOverride(transform.Nop)), N: maxRecording}
	var r Recording
	err = json.UnmarshalRead(text, &r, lenient)
	switch {
	case text.N == 0:
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", path, maxRecording>>20)
	case r.Format > recordingFormat:
		return nil, fmt.Errorf("%s has format %d, and this release reads format %d; run a newer release", path, r.Format, recordingFormat)
	case err == nil:
		err = r.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a recording of netdrift doctor: %w", path, err)
	}
	return &r, nil
}

func (r *Recording) check() error {
	if r.Format == 0 || len(r.Targets) == 0 {
		return errors.New("it lacks netdrift_recording or targets")
	}
	for i, t := range r.Targets {
		if t == nil || len(t.Endpoints) == 0 || slices.Contains(t.Endpoints, nil) {
			return fmt.Errorf("target %d lacks its endpoints", i+1)
		}
	}
	return nil
}

// WriteJSON prints the steps of each target.
func WriteJSON(w io.Writer, targets []*Target) error {
	var brief struct {
		Targets []Target `json:"targets"`
	}
	for _, t := range targets {
		shown := Target{Name: t.Name, Platform: t.Platform}
		for _, e := range t.Endpoints {
			shown.Endpoints = append(shown.Endpoints, &Endpoint{Protocol: e.Protocol, Address: e.Address, Steps: e.Steps})
		}
		brief.Targets = append(brief.Targets, shown)
	}
	data, err := json.Marshal(brief, lenient, jsontext.WithIndent("  "))
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}
