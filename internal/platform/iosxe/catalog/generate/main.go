// Generate compiles Cisco's YANG models and the definition files of its Terraform provider into the
// IOS-XE catalog and the manual's table of resources. The same input gives the same bytes.
//
// The reference folder holds yang/RELEASE/*.yang and iosxe-provider/RELEASE/*.yaml.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	defaultCatalog = "internal/platform/iosxe/catalog/catalog.txt"
	defaultDocs    = "docs/iosxe-resources.md"
)

func main() {
	reference := flag.String("reference", "", "the `folder` that holds yang/ and iosxe-provider/")
	catalogFile := flag.String("catalog", defaultCatalog, "the catalog `file` to write")
	docsFile := flag.String("docs", defaultDocs, "the manual `page` to write")
	flag.Parse()

	catalogText, docs, err := generate(*reference)
	if err == nil {
		err = errors.Join(os.WriteFile(*catalogFile, catalogText, 0o644), os.WriteFile(*docsFile, docs, 0o644))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

// sources is everything that the catalog is written from.
type sources struct {
	top              *node
	modules          map[string]*module
	mappings         map[string][]*mapping // by resource type, oldest release first
	yangReleases     []string
	providerReleases []string
}

func generate(reference string) (catalogText, docs []byte, err error) {
	s := sources{top: &node{}, modules: map[string]*module{}, mappings: map[string][]*mapping{}}
	yangDir, providerDir := filepath.Join(reference, "yang"), filepath.Join(reference, "iosxe-provider")
	s.yangReleases, err = releases(yangDir)
	if err != nil {
		return nil, nil, err
	}
	s.providerReleases, err = releases(providerDir)
	if err != nil {
		return nil, nil, err
	}
	for _, release := range slices.Backward(s.yangReleases) {
		models, err := loadModels(filepath.Join(yangDir, release))
		if err != nil {
			return nil, nil, err
		}
		top, err := models.expand()
		if err != nil {
			return nil, nil, fmt.Errorf("YANG %s: %w", release, err)
		}
		s.top.addOlder(top)
		for name, m := range models {
			if m.namespace != "" && s.modules[name] == nil {
				s.modules[name] = m
			}
		}
	}
	s.top.qualifyNamesakes()
	s.top.pairTwins(map[string]string{})
	for _, release := range s.providerReleases {
		mappings, err := loadMappings(filepath.Join(providerDir, release), s.top)
		if err != nil {
			return nil, nil, err
		}
		for _, m := range mappings {
			s.mappings[m.resourceType] = append(s.mappings[m.resourceType], m)
		}
	}
	return s.catalog(), s.docs(), nil
}

// releases lists the folders in dir, oldest version first.
func releases(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, e := range entries {
		if e.IsDir() {
			names = append(names, e.Name())
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no release", dir)
	}
	slices.SortFunc(names, func(a, b string) int { return slices.Compare(version(a), version(b)) })
	return names, nil
}

func version(release string) []int {
	var parts []int
	for part := range strings.SplitSeq(release, ".") {
		n, _ := strconv.Atoi(part) // anything else sorts first
		parts = append(parts, n)
	}
	return parts
}
