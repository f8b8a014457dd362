package intent_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

const passphrase = "CANARY-passphrase-correct-horse"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func contents(path string) string { return string(must(os.ReadFile(path))) }

func parse(t *testing.T, text string, providers ...string) *intent.Document {
	t.Helper()
	doc, err := intent.Parse(strings.NewReader(text), intent.Options{Providers: providers, Passphrase: passphrase})
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// wantError checks that an error has just the one cause, or none, says the words, and keeps secrets in.
func wantError(t *testing.T, err, cause error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "CANARY") {
		t.Fatalf("got error %v, want one with %q and no secret", err, words)
	}
	for _, known := range []error{intent.ErrDenied, intent.ErrAbsent, intent.ErrEmpty, intent.ErrTruncated, intent.ErrUnreachable, intent.ErrNotIntent} {
		if errors.Is(err, known) != errors.Is(cause, known) {
			t.Fatalf("got error %q, want the cause %v alone", err, cause)
		}
	}
}

func equal[T any](t *testing.T, got, want T, opts ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(opts, cmpopts.IgnoreUnexported(intent.Rule{}))...); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// state has one VLAN, named by the serial.
func state(serial int) string {
	return fmt.Sprintf(`{"version":4,"serial":%d,"lineage":"l","resources":[{"mode":"managed","type":"iosxe_vlan","name":"v",
"provider":"provider[\"registry.terraform.io/ciscodevnet/iosxe\"]","instances":[{"attributes":{"name":"%[1]d","key":"CANARY-key"}}]}]}`, serial)
}

func addresses(resources []model.Resource) []string {
	var all []string
	for _, resource := range resources {
		all = append(all, strings.TrimSuffix(resource.Address+" "+resource.Alias, " "))
	}
	slices.Sort(all)
	return all
}

func TestEverySample(t *testing.T) {
	type outcome struct {
		instances, uncovered int
		cause                error
		refusal, warning     string
	}
	outcomes := map[string]outcome{
		"small.tfstate": {instances: 2}, "modules.tfstate": {instances: 21}, "modules-terraform.tfstate": {instances: 21},
		"provider-instances.tfstate": {instances: 6}, "tainted.tfstate": {instances: 2}, "deposed.tfstate": {instances: 2},
		"deposed-only.tfstate": {instances: 1}, "attributes-flat.tfstate": {instances: 16}, "encrypted.tfstate": {instances: 2},
		"utf16le-bom.tfstate": {instances: 2}, "utf8-bom-crlf.tfstate": {instances: 2},
		"plan-actions.json": {instances: 7}, "plan-actions-terraform.json": {instances: 7},
		"plan-noop-modules.json": {instances: 21}, "plan-provider-instances.json": {instances: 6}, "plan-deposed.json": {instances: 2},

		"no-resources.tfstate":         {warning: "wants no resources"},
		"banner.tfstate":               {instances: 2, warning: "wrapper"},
		"banner-and-trailer.tfstate":   {instances: 2, warning: "wrapper"},
		"show-state.json":              {instances: 21, warning: "aliases"},
		"show-state-deposed.json":      {instances: 2, warning: "aliases"},
		"plan-targeted.json":           {instances: 2, uncovered: 5, warning: "does not cover 5"},
		"plan-targeted-terraform.json": {instances: 2, uncovered: 5, warning: "does not cover 5"},
		"plan-refresh-only.json":       {uncovered: 2, warning: "does not cover 2"},
		"plan-destroy.json":            {warning: "wants no resources"},

		"truncated.tfstate":                 {cause: intent.ErrTruncated, refusal: "unfinished"},
		"zero-bytes.tfstate":                {cause: intent.ErrEmpty, refusal: "no content"},
		"pull-absent.tfstate":               {cause: intent.ErrAbsent, refusal: "has no state"},
		"show-no-state.json":                {cause: intent.ErrAbsent, refusal: "when it is empty"},
		"version5.tfstate":                  {refusal: "version 5"},
		"backend-pointer.tfstate":           {refusal: `"s3"`},
		"backend-pointer-terraform.tfstate": {refusal: `"s3"`},
		"plan-errored.json":                 {refusal: "ended in an error"},
		"plan-errored-terraform.json":       {refusal: "ended in an error"},
		"plan-binary.tfplan":                {refusal: "show -json"},
		"encrypted.tfplan":                  {refusal: "show -json"},
		"plan-human.txt":                    {refusal: "show -json"},
		"plan-ui-stream.jsonl":              {refusal: "show -json"},
		"outputs-only.json":                 {refusal: "output -json"},
		"lock-info.json":                    {refusal: "lock of a state"},

		"iosxe-ebgp-ce.tfstate": {instances: 20}, "iosxe-ebgp-pe.tfstate": {instances: 11}, "iosxe-loopbacks.tfstate": {instances: 2},
		"aci-v3-epg.tfstate": {instances: 16}, "aci-v3-vsphere.tfstate": {instances: 13}, "aci-rest-tf012.tfstate": {instances: 1},
		"aci-modules-tf012.tfstate": {instances: 35}, "aci-rest-tf013.tfstate": {instances: 2}, "aci-app-tf013.tfstate": {instances: 18},
		"aci-foreach.tfstate": {instances: 33}, "aci-modules.tfstate": {instances: 59}, "mso-site-tf012.tfstate": {instances: 1},
		"mso-subnet-tf012.tfstate": {instances: 4}, "mso-count-tf012.tfstate": {instances: 5}, "mso-schema-tf014.tfstate": {instances: 18},
	}
	paths := must(filepath.Glob(filepath.Join(testenv.Shared(t, "states"), "*", "*")))
	equal(t, len(paths), len(outcomes))
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			want := outcomes[name]
			doc, err := intent.Parse(strings.NewReader(contents(path)), intent.Options{
				Name: name, Passphrase: passphrase, Providers: []string{"terraform", "iosxe", "aci", "mso"},
			})
			if want.refusal != "" {
				wantError(t, err, want.cause, want.refusal)
				wantError(t, err, want.cause, name+": ")
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			equal(t, []int{len(doc.Resources), len(doc.Uncovered)}, []int{want.instances, want.uncovered})
			if warnings := strings.Join(doc.Warnings, "\n"); !strings.Contains(warnings, want.warning) || want.warning == "" && warnings != "" {
				t.Errorf("got warnings %q, want %q", warnings, want.warning)
			}
		})
	}
}

func TestSamplesThatMeanTheSame(t *testing.T) {
	sample := func(name string) []model.Resource {
		return parse(t, contents(testenv.Shared(t, "states/"+name))).Resources
	}
	byAddress := cmpopts.SortSlices(func(a, b model.Resource) bool { return a.Address < b.Address })
	equal(t, sample("made/attributes-flat.tfstate"), sample("public/aci-v3-epg.tfstate"), byAddress)
	for _, name := range []string{"utf16le-bom", "utf8-bom-crlf", "banner", "banner-and-trailer"} {
		equal(t, sample("made/"+name+".tfstate"), sample("made/small.tfstate"))
	}
	for _, name := range []string{"deposed.tfstate", "show-state-deposed.json"} {
		if got := sample("made/" + name); !got[0].Tainted || got[1].Tainted || !bytes.Contains(got[1].Attributes, []byte("generation-2")) {
			t.Errorf("%s: got %v, want a tainted user and the second VLAN", name, addresses(got))
		}
	}
	keys := map[string]int{}
	for _, resource := range sample("made/provider-instances.tfstate") {
		keys[resource.Alias+" "+resource.InstanceKey]++
	}
	equal(t, keys, map[string]int{"router r1": 3, "router r2.lab": 3})
}

func TestAddressesAreTerraformsOwn(t *testing.T) {
	stored := parse(t, contents("testdata/modules.tfstate")).Resources
	equal(t, addresses(parse(t, contents("testdata/plan-noop-modules.json")).Resources), addresses(stored))
	aliased := 0
	for i := range stored {
		if stored[i].Alias == "core" {
			aliased++
		}
		stored[i].Alias = ""
	}
	equal(t, aliased, 5)
	equal(t, addresses(parse(t, contents("testdata/show-state.json")).Resources), addresses(stored))
}

func TestStateV4(t *testing.T) {
	doc := parse(t, `{"version":4,"serial":3,"lineage":"l","resources":[
	{"mode":"data","type":"iosxe_vlan","name":"d","provider":"provider.iosxe","instances":[{"attributes":{}}]},
	{"mode":"managed","type":"aws_vpc","name":"a","provider":"provider[\"h/hashicorp/aws\"]","instances":[{},{}]},
	{"mode":"managed","type":"iosxe_vlan","name":"old","provider":"module.provider.provider.iosxe.core","instances":[
		{"index_key":0,"status":"tainted","attributes":{"id": 18446744073709551615, "device": null}},
		{"index_key":0,"deposed":"0a0a0a0a","attributes":{}}]},
	{"module":"module.m[\"a.b\"]","mode":"managed","type":"iosxe_vlan","name":"new","instances":[
		{"index_key":"${x}\u0007","provider":"provider[\"h/n/iosxe\"].r[\"a]\\\"$${\"]","attributes":{"device":"r1"},"sensitive_attributes":[
			[{"type":"get_attr","value":"users"},{"type":"index","value":{"value":1,"type":"number"}},{"type":"get_attr","value":"key"}],
			[{"type":"get_attr","value":"set"},{"type":"index","value":{"value":{"k":"CANARY"},"type":["object",{}]}}]]}]}]}`, "iosxe")
	equal(t, doc, &intent.Document{
		Kind: intent.KindState, Serial: 3, Lineage: "l", Digest: doc.Digest,
		Ignored: intent.Ignored{Providers: map[string]int{"aws": 2}, DataSources: 1, Deposed: 1},
		Resources: []model.Resource{{
			Address: "iosxe_vlan.old[0]", Type: "iosxe_vlan", Provider: "iosxe", Alias: "core", Tainted: true,
			Attributes: []byte(`{"id":18446744073709551615,"device":null}`),
		}, {
			Address: `module.m["a.b"].iosxe_vlan.new["$${x}\u0007"]`, Type: "iosxe_vlan", Provider: "iosxe", Alias: "r", InstanceKey: `a]"${`,
			Device: "r1", Attributes: []byte(`{"device":"r1"}`), Sensitive: [][]string{{"users", "1", "key"}, {"set"}},
		}},
	})
}

func TestStateV3(t *testing.T) {
	doc := parse(t, `{"version":3,"serial":1,"modules":[{"resources":{
		"data.aci_tenant.t":{"primary":{"id":"x"}},
		"aci_rest.r.2":{"provider":"provider.aci.lab","deposed":[{}],"primary":{"id":"dn","tainted":true,"attributes":{
			"content.%":"1","content.a.b":"c","none.#":"0","set.#":"1","set.271":"x",
			"list.#":"2","list.10.k":"late","list.9.k":"early"}}}},"path":["root","a","b"]}]}`)
	equal(t, doc.Ignored, intent.Ignored{DataSources: 1, Deposed: 1})
	equal(t, doc.Resources, []model.Resource{{
		Address: "module.a.module.b.aci_rest.r[2]", Type: "aci_rest", Provider: "aci", Alias: "lab", Tainted: true,
		Attributes: []byte(`{"content":{"a.b":"c"},"id":"dn","list":[{"k":"early"},{"k":"late"}],"none":[],"set":["x"]}`),
	}})
}

func TestPlanActions(t *testing.T) {
	doc := parse(t, contents("testdata/plan-actions.json"))
	equal(t, addresses(doc.Before), []string{"terraform_data.cbd", "terraform_data.delete", "terraform_data.replace", "terraform_data.update"})
	equal(t, doc.Ignored.Forgotten, 1)
	created := doc.Resources[1]
	equal(t, strings.ReplaceAll(string(created.Attributes), `"\u0000unknown"`, "?"),
		`{"id":?,"input":{"list":["a",?,"c"],"name":"known","parent":?,"password":"CANARY-plan-3b8e"},"output":?,"triggers_replace":null}`)
	equal(t, created.Sensitive, [][]string{{"input", "password"}})
}

func plan(providers string, changes ...string) string {
	return `{"format_version":"1.2","planned_values":{},"configuration":{"provider_config":{` + providers + `}},
		"resource_changes":[` + strings.Join(changes, ",") + `]}`
}

func change(name, change string) string {
	return `{"address":"iosxe_vlan.` + name + `","mode":"managed","type":"iosxe_vlan","provider_name":"h/n/iosxe","change":{` + change + `}}`
}

func TestPlanWithdrawsNothingThatMayStay(t *testing.T) {
	doc := parse(t, plan("",
		change("a", `"actions":["update"],"before":{"device":"r1","mtu":1,"vlans":[1,2]},"before_sensitive":true,
			"after":{"vlans":[1,null]},"after_unknown":{"device":true,"vlans":[false,true]}`),
		change("b", `"actions":["forget","create"],"before":{"mtu":1},"after":{"mtu":2}`),
		change("c", `"actions":["transmute"]`)))
	equal(t, doc.Before, []model.Resource{{
		Address: "iosxe_vlan.a", Type: "iosxe_vlan", Provider: "iosxe", Device: "r1",
		Attributes: []byte(`{"device":null,"mtu":1,"vlans":null}`), Sensitive: [][]string{{"device"}, {"mtu"}, {"vlans"}},
	}})
	equal(t, addresses(doc.Resources), []string{"iosxe_vlan.a", "iosxe_vlan.b"})
	equal(t, doc.Resources[0].Device, "(known after apply)")
	equal(t, doc.Uncovered, []string{"iosxe_vlan.c"})
}

func TestPlanDoesNotGuessTheAliasOfADeletedBlock(t *testing.T) {
	const r1, r2 = `"iosxe.r1":{"name":"iosxe","alias":"r1"}`, `"iosxe.r2":{"name":"iosxe","alias":"r2"}`
	deletion := change("a", `"actions":["delete"],"before":{}`)
	const implied, configured = `"iosxe":{"name":"iosxe"}`, `"iosxe":{"name":"iosxe","expressions":{"url":{}}}`
	equal(t, addresses(parse(t, plan(implied, deletion)).Before), []string{"iosxe_vlan.a"})
	equal(t, addresses(parse(t, plan(implied+","+r1, deletion)).Before), []string{"iosxe_vlan.a r1"})
	for _, other := range []string{r2, configured} {
		doc := parse(t, plan(r1+","+other, deletion))
		equal(t, doc.Before, nil)
		equal(t, doc.Uncovered, []string{"iosxe_vlan.a"})
	}
}

func TestDeepMasksMarkTheWholePiece(t *testing.T) {
	deep := `{"a":` + strings.Repeat("[", 9000) + strings.Repeat("true,", 9000) + "true" + strings.Repeat("]", 9000) + "}"
	doc := parse(t, plan("", change("a", `"actions":["create"],"after":{},"after_sensitive":`+deep)))
	equal(t, len(doc.Resources[0].Sensitive), 1)
}

func TestEncryptedState(t *testing.T) {
	sealed := contents("testdata/encrypted.tfstate")
	equal(t, len(parse(t, sealed).Resources), 2)
	for _, test := range []struct {
		text, passphrase string
		cause            error
		words            string
	}{
		{sealed, "", nil, "give its passphrase"},
		{sealed, "CANARY-wrong", intent.ErrDenied, "does not decrypt"},
		{strings.Replace(sealed, `"serial":1`, `"serial":2`, 1), passphrase, nil, "differs from its envelope"},
		{`{"lineage":"l","meta":{"key_provider.aws_kms.k":"e30="},"encrypted_data":"","encryption_version":"v0"}`, passphrase, nil, "other than pbkdf2"},
		{`{"lineage":"l","meta":{"k":` + string(must(json.Marshal([]byte(`{"iterations":2000000000,"key_length":32}`)))) +
			`},"encrypted_data":"","encryption_version":"v0"}`, passphrase, nil, "limit of 10000000 iterations"},
	} {
		_, err := intent.Parse(strings.NewReader(test.text), intent.Options{Passphrase: test.passphrase})
		wantError(t, err, test.cause, test.words)
	}
}

func TestAsPeopleSaveIt(t *testing.T) {
	for _, path := range []string{"testdata/modules.tfstate", "testdata/plan-actions.json", exampleRules} {
		clean := contents(path)
		want := parse(t, clean)
		for _, saved := range []string{
			"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
			must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
			must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)),
		} {
			equal(t, parse(t, saved), want, cmpopts.IgnoreFields(intent.Document{}, "Digest"))
		}
	}
}

func TestMemberOrderMeansNothing(t *testing.T) {
	for _, path := range []string{"testdata/modules.tfstate", "testdata/plan-noop-modules.json", "testdata/show-state.json"} {
		var decoded any
		if err := json.Unmarshal([]byte(contents(path)), &decoded); err != nil {
			t.Fatal(err)
		}
		sorted := string(must(json.MarshalIndent(decoded, "", "\t")))
		equal(t, addresses(parse(t, sorted).Resources), addresses(parse(t, contents(path)).Resources))
		equal(t, parse(t, sorted, "iosxe").Ignored.Providers, map[string]int{"terraform": 21})
	}
}

func TestCutAtAnyByte(t *testing.T) {
	for _, whole := range []string{state(1), contents("testdata/encrypted.tfstate"), `{"version":1,"rules":[{"path":"/ü","value":-1.5e3}]}`} {
		for n := 1; n < len(strings.TrimSpace(whole)); n++ {
			_, err := intent.Parse(strings.NewReader(whole[:n]), intent.Options{})
			wantError(t, err, intent.ErrTruncated, "truncated")
		}
	}
}

func TestRefusals(t *testing.T) {
	twice := strings.Replace(state(1), `"instances":[`, `"instances":[{"attributes":{}},`, 1)
	for name, test := range map[string]struct {
		text  string
		cause error
		words string
	}{
		"blank":             {"\ufeff \r\n", intent.ErrEmpty, "no content"},
		"device JSON":       {`{"Cisco-IOS-XE-native:native":{"version":"17.9"}}`, intent.ErrNotIntent, "not a"},
		"bare device JSON":  {`{"version":"17.9","hostname":"r1"}`, intent.ErrNotIntent, "not a"},
		"device XML":        {"<data>\nversion: 1</data>", intent.ErrNotIntent, "not a"},
		"APIC":              {`{"totalCount":"0","imdata":[]}`, intent.ErrNotIntent, "not a"},
		"bad JSON":          {"{\n\"version\": 4,\n\"key\": CANARY\n}\n" + strings.Repeat("\n", 9000), nil, "line 3, byte 23: not valid JSON"},
		"bad JSON far down": {"{" + strings.Repeat("\n", 5<<20) + "CANARY\n\n}", nil, "line 5242881,"},
		"wrong type":        {"{\"version\":4,\"resources\":[\n{\"mode\":[\"CANARY\"]}]}", nil, `line 2, byte 35: "mode" has a type`},
		"Latin-1":           {strings.Replace(state(1), "CANARY", "CANARY\xfc", 1), nil, "not UTF-8"},
		"no resources":      {`{"version":4,"serial":1,"lineage":"l","resources":{}}`, nil, `no "resources" list`},
		"version 2":         {`{"version":2,"serial":1,"modules":[]}`, nil, "version 2 is older"},
		"format 2":          {`{"format_version":"2.0","values":{}}`, nil, `"2.0" is newer`},
		"one key twice":     {twice, nil, "iosxe_vlan.v is listed twice"},
		"two documents":     {state(1) + state(2), nil, "more text follows"},
		"after a log":       {"INFO CANARY\n{\n\"version\": 4,\n\"terraform_version\": \"1.9.0\"}", nil, "comes before"},
		"version as text":   {`{"version":"4","serial":"1","lineage":"l","resources":[]}`, nil, `no "version" that is a number`},
		"remote plan":       {`{"remote_plan_format":1,"run_id":"run-1"}`, nil, "bookmark"},
		"deep":              {`{"outputs":` + strings.Repeat("[", 1<<20), nil, "limit of 10000 levels"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := intent.Parse(strings.NewReader(test.text), intent.Options{})
			wantError(t, err, test.cause, test.words)
		})
	}
}

func TestAFailedReadIsNoDocument(t *testing.T) {
	broken := errors.New("disk on fire")
	_, err := intent.Parse(io.MultiReader(strings.NewReader(state(1)), iotest.ErrReader(broken)), intent.Options{})
	if !errors.Is(err, broken) {
		t.Errorf("got %v, want %v", err, broken)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		state(1), contents(exampleRules), `{"version":1,"rules":[{"path":"/a","value":{"b":[1,null]}}]}`,
		`{"version":3,"serial":1,"modules":[{"path":["root"],"resources":{"a_b.c.1":{"primary":{"attributes":{"x.#":"1","x.0.y":"z"}}}}}]}`,
		`{"format_version":"1.0","values":{"root_module":{"child_modules":[{"resources":[{"mode":"managed","values":{}}]}]}}}`,
		plan("", change("a", `"actions":["update"],"before":{"a":[1]},"after":{"a":[null]},"after_unknown":{"a":[true]}`)),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := intent.Parse(strings.NewReader(text), intent.Options{})
		if err != nil {
			return
		}
		for _, resource := range slices.Concat(doc.Resources, doc.Before) {
			if !json.Valid(resource.Attributes) || resource.Attributes[0] != '{' {
				t.Errorf("attributes are %s", resource.Attributes)
			}
		}
		for _, rule := range doc.Rules {
			if rule.Value != nil && !json.Valid(rule.Value) {
				t.Errorf("a value is %s", rule.Value)
			}
		}
	})
}
