package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

func TestCommittedFilesAreCurrent(t *testing.T) {
	catalogText, docs, err := generate(testenv.Shared(t, "reference"))
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string][]byte{defaultCatalog: catalogText, defaultDocs: docs} {
		got, err := os.ReadFile(filepath.Join(testenv.Root(), file))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is not what the generator writes (%v); run it as that page says", file, err)
		}
	}
}

const (
	baseModel = `module base {
  namespace "urn:base"; prefix b;
  typedef port { type union { type uint16 { range "1..10|20..99"; } type enumeration { enum www { value 80; } } } }
  grouping line { container transport { leaf speed { type uint8; } } }
  container top {
    list line {
      key name;
      leaf name { type string; }
      leaf peer { type leafref { path "../port"; } }
      leaf port { type port; }
      leaf run { type empty; status deprecated; }
      leaf run-v2 { type boolean; }
      leaf uptime { type uint32; config false; }
      choice login { case local { leaf word { type string; } } }
      uses line {
        refine transport/speed { default 9; }
        augment transport { leaf-list input { type string; ordered-by user; } }
      }
    }
  }
}`
	extraModel = `module extra {
  namespace "urn:extra"; prefix x; import base { prefix b; }
  augment /b:top/b:line { leaf port { type string; } }
}`
	lineDefinition = `
name: Line Thing
path: /base:top/line[name=%v]
attributes:
  - yang_name: name
  - {yang_name: login/local/word, xpath: word, sensitive: true}
  - {yang_name: "extra:port", tf_name: other_port}
`
)

func writeReference(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestGenerate(t *testing.T) {
	catalogText, _, err := generate(writeReference(t, map[string]string{
		"yang/1.9/base.yang":              strings.Replace(baseModel, "leaf peer", "leaf former", 1),
		"yang/1.10/base.yang":             baseModel,
		"yang/1.10/extra.yang":            extraModel,
		"iosxe-provider/0.4.0/line.yaml":  lineDefinition,
		"iosxe-provider/0.10.0/line.yaml": lineDefinition,
	}))
	if err != nil {
		t.Fatal(err)
	}
	for what, record := range map[string]string{
		"a node of the older release only": "\nformer\tV",
		"a type with named numbers":        "\nuint16 1 99|enumeration\twww=80\n",
		"a refined default":                "\t9\n",
		"an augment inside a uses":         "\ninput\tAo",
		"a namesake from another module":   "\nextra:port\tV\textra",
		"the attribute that maps to it":    "\nother_port\t\textra:port\n",
		"a deprecated twin":                "\trun-v2\n",
		"a secret out of its choice":       "\nword\tVs",
		"the choice that it lay in":        "\tlogin=local\n",
		"the old way of naming":            "\nlogin_local_word\ts\tword\n",
		"the new way of naming":            "\nword\ts\tword\n",
		"the root":                         "\n/top/line[name={name}]",
		"the type's name":                  "\niosxe_line_thing\t",
	} {
		if !bytes.Contains(catalogText, []byte(record)) {
			t.Errorf("the catalog lacks %s: %q", what, record)
		}
	}
	if bytes.Contains(catalogText, []byte("uptime")) {
		t.Error("the catalog holds operational state")
	}
}

func TestGenerateNamesTheFault(t *testing.T) {
	for want, files := range map[string][2]string{
		"no grouping gone":          {strings.Replace(baseModel, "uses line", "uses gone", 1), lineDefinition},
		"line.yaml: no model has":   {baseModel, strings.Replace(lineDefinition, "top/", "top/gone/", 1)},
		"fills the key name of lin": {baseModel, strings.Replace(lineDefinition, "yang_name: name", "yang_name: port", 1)},
	} {
		_, _, err := generate(writeReference(t, map[string]string{"yang/1/base.yang": files[0], "iosxe-provider/1/line.yaml": files[1]}))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
