package config

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/netdrift/netdrift/internal/atomicfile"
)

const (
	listingFile    = "inventory.json"
	listingVersion = 1
)

// savedListing is the form of listingFile.
type savedListing struct {
	Version    int       `json:"version"`
	Source     string    `json:"source"`
	ShortSince time.Time `json:"short_since,omitzero"`
	Rows       string    `json:"rows"` // as YAML
	// Names stands in for the rows of a file, which may hold passwords.
	Names []string `json:"names,omitempty"`
}

// lastListing returns the latest listing of the same source, or an empty one.
func (r *running) lastListing(source string) *Listing {
	previous := r.previous
	if previous == nil {
		previous, _ = readListing(*r.stateDir) // without it, the inventory has to answer
	}
	if previous == nil || previous.source != source {
		return &Listing{}
	}
	return previous
}

func readListing(stateDir Path) (*Listing, error) {
	data, err := os.ReadFile(filepath.Join(string(stateDir), listingFile))
	if err != nil {
		return nil, err
	}
	var saved savedListing
	if err := json.Unmarshal(data, &saved); err != nil || saved.Version != listingVersion {
		return nil, fs.ErrInvalid
	}
	root, err := parseYAML(listingFile, []byte(saved.Rows))
	if err != nil {
		return nil, err
	}
	listing := &Listing{source: saved.Source, shortSince: saved.ShortSince, rows: rowsOf(root.Content)}
	for _, name := range saved.Names {
		listing.rows = append(listing.rows, row{name: name})
	}
	return listing, nil
}

// Save keeps the rows of a URL, a command or NetBox, so that a daemon can start while that is down. They hold no secret.
// Of a file it keeps the names, so that a daemon which starts on half of it removes no target.
func (l *Listing) Save(stateDir Path) error {
	if l == nil {
		return nil
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	var names []string
	for _, r := range l.rows {
		if l.remote {
			list.Content = append(list.Content, r.node)
		} else {
			names = append(names, r.name)
		}
	}
	rows, yamlErr := yaml.Marshal(list)
	data, jsonErr := json.Marshal(savedListing{Version: listingVersion, Source: l.source, ShortSince: l.shortSince, Rows: string(rows), Names: names})
	if err := errors.Join(yamlErr, jsonErr); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(string(stateDir), listingFile), data)
}
