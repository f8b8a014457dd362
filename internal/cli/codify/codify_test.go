package codify_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/cli/codify"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var everyRun = flag.Bool("every-run", false, "codify every run of the scenarios and the corpus, and not a sample")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// evaluate returns what Terraform would make of a body, with each variable as a value that netdrift cannot know.
func evaluate(t *testing.T, body *hclsyntax.Body) map[string]cty.Value {
	members := map[string]cty.Value{}
	for name, attribute := range body.Attributes {
		variables := map[string]cty.Value{}
		for _, reference := range attribute.Expr.Variables() {
			variables[reference[1].(hcl.TraverseAttr).Name] = cty.StringVal(model.Unknown)
		}
		value, problems := attribute.Expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(variables)}})
		if name == "provider" {
			continue
		} else if problems.HasErrors() {
			t.Fatal(problems)
		}
		members[name] = value
	}
	lists := map[string][]cty.Value{}
	for _, block := range body.Blocks {
		lists[block.Type] = append(lists[block.Type], cty.ObjectVal(evaluate(t, block.Body)))
		members[block.Type] = cty.TupleVal(lists[block.Type])
	}
	return members
}

// applied returns a target's intent as it would be once the printed code is in place. Of the edits it uses only
// the addresses and releases, which a state would give.
func applied(t *testing.T, p platform.Platform, part assess.TargetIntent, edits []*codify.Edit, code []byte) *assess.TargetIntent {
	file, problems := hclsyntax.ParseConfig(code, "codify.tf", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatalf("%v\n%s", problems, code)
	}
	blocks := slices.DeleteFunc(file.Body.(*hclsyntax.Body).Blocks, func(b *hclsyntax.Block) bool { return b.Type != "resource" })
	part.Resources, part.Before = slices.Clone(part.Resources), nil
	for _, edit := range edits {
		at := slices.IndexFunc(part.Resources, func(r model.Resource) bool { return r.Address == edit.Resource.Address })
		if edit.Removed {
			part.Resources = slices.Delete(part.Resources, at, at+1)
			continue
		}
		if edit.New {
			at = len(part.Resources)
			part.Resources = append(part.Resources, model.Resource{Address: edit.Resource.Address, Type: blocks[0].Labels[0]})
		}
		resource := &part.Resources[at]
		attributes := map[string]json.RawMessage{}
		_ = json.Unmarshal(resource.Attributes, &attributes) // A new resource has none.
		for name, value := range evaluate(t, blocks[0].Body) {
			for _, synonym := range platform.Synonyms(p, resource.Type, name) {
				delete(attributes, synonym)
			}
			attributes[name] = json.RawMessage("null")
			if !value.IsNull() {
				attributes[name] = must(ctyjson.Marshal(value, value.Type()))
			}
		}
		resource.Attributes, resource.Unmasked, resource.Release = must(json.Marshal(attributes)), "", edit.Resource.Release
		*resource, blocks = assess.Redact(p, *resource), blocks[1:]
	}
	return &part
}

// score counts the findings whose code leaves no finding behind.
type score struct {
	asked, answered map[string]int // by kind
	code            bytes.Buffer
}

func (s *score) add(t *testing.T, p platform.Platform, run corpus.Run) {
	tree := run.Tree(t, p)
	target, parts := run.TargetIntents(t, p)
	findings, _ := assess.Assess(target, parts, tree)
	for _, finding := range findings {
		s.asked[finding.GetKind()]++
		session := codify.NewSession(target, parts, tree)
		f, found := session.Find(finding.GetId())
		if !found || session.Keep(f) != nil {
			t.Logf("%s: no answer for %s %s", run, finding.GetKind(), finding.GetPath())
			continue
		}
		code := codify.HCL(session)
		if bytes.Contains(code, []byte("CANARY-")) {
			t.Errorf("%s: a secret is in the code:\n%s", run, code)
		}
		left, _ := assess.Assess(target, []*assess.TargetIntent{applied(t, p, *parts[0], session.Edits, code)}, tree)
		left = slices.DeleteFunc(left, func(after *pb.Finding) bool {
			wasThere := slices.ContainsFunc(findings, func(before *pb.Finding) bool { return before.GetId() == after.GetId() })
			// Under strict, a first resource of its kind brings its neighbours into view.
			isNeighbour := after.GetKind() == string(model.Unmanaged) && !strings.HasPrefix(after.GetPath(), finding.GetPath())
			return after.GetId() != finding.GetId() && (wasThere || isNeighbour)
		})
		switch {
		case len(left) == 0:
			s.answered[finding.GetKind()]++
		case len(session.Unkept) > 0 || bytes.Contains(code, []byte("id = var.")): // The test cannot fill in a secret that locates a resource.
			t.Logf("%s: only a part of %s is answered", run, finding.GetPath())
		default:
			t.Errorf("%s: the code for %s leaves %s %s:\n%s", run, finding.GetPath(), left[0].GetKind(), left[0].GetPath(), code)
		}
		fmt.Fprintf(&s.code, "%s\n", code)
	}
}

func scoreRuns(t *testing.T, name string, runs []corpus.Run, stride int) *score {
	p := must(registry.NewPlatforms(model.NewMaskKey()).Named(name))
	s := &score{asked: map[string]int{}, answered: map[string]int{}}
	for i, run := range runs {
		if len(run.Findings) > 0 && (*everyRun || i%stride == 0) {
			s.add(t, p, run)
		}
	}
	asked, answered := 0, 0
	for _, kind := range []string{"changed", "stale", "unmanaged"} {
		asked, answered = asked+s.asked[kind], answered+s.answered[kind]
	}
	t.Logf("%s: answered %d of %d changed, stale and unmanaged findings; by kind %v of %v", name, answered, asked, s.answered, s.asked)
	if answered*10 < asked*9 || asked == 0 {
		t.Errorf("%s: only %d of %d findings are answered", name, answered, asked)
	}
	return s
}

func TestScenariosBecomeCodeThatLeavesNoFinding(t *testing.T) {
	for _, name := range registry.Names() {
		scoreRuns(t, name, corpus.Scenarios(t, name), 3)
	}
}

func TestTheCorpusBecomesFormattedCodeThatLeavesNoFinding(t *testing.T) {
	tofu, dir := testenv.Program(t, "tofu"), t.TempDir()
	for _, name := range registry.Names() {
		s := scoreRuns(t, name, corpus.Runs(t, name), 7)
		if err := os.WriteFile(filepath.Join(dir, name+".tf"), s.code.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if output, err := exec.CommandContext(t.Context(), tofu, "fmt", "-check", "-diff", "-no-color", dir).CombinedOutput(); err != nil {
		t.Errorf("tofu fmt: %v\n%.2000s", err, output)
	}
}
