package aci

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/netdrift/netdrift/model"
)

func TestEveryFormOfAnAnswerGivesOneTree(t *testing.T) {
	p := New(model.NewMaskKey())
	const subnet = "uni/tn-a/BD-b/subnet-[10.0.0.1/24]"
	nested := tenant(mo("fvBD", "name=b", mo("fvSubnet", "ip=10.0.0.1/24")))
	const xmlTenant = `<fvTenant name="a"><fvBD dn="" name="b"><healthInst><x/></healthInst><fvSubnet ip="10.0.0.1/24"/></fvBD></fvTenant>`
	want := decode(t, p, answer(nested))
	for name, live := range map[string]string{
		"flat":                answer(mo("fvSubnet", "dn="+subnet, "ip=10.0.0.1/24"), tenant(), mo("fvBD", "dn=uni/tn-a/BD-b", "name=b")),
		"overlapping":         answer(tenant(mo("fvBD", "name=b")), nested),
		"XML":                 `<?xml version="1.0" encoding="UTF-16"?><polUni dn="uni">` + xmlTenant + `</polUni>`,
		"an answer in XML":    `<imdata totalCount="1">` + xmlTenant + `</imdata>`,
		"children first":      `{"fvTenant":{"children":[` + mo("fvBD", "name=b", mo("fvSubnet", "ip=10.0.0.1/24")) + `],"attributes":{"name":"a"}}}`,
		"an export's archive": archive("ce2_1.json", tenant(), "ce2_2.xml", xmlTenant, "._ce2_1.json", "x", "idconfig/ce2_1_idfile.xml", "<topRoot/>", "packages/p.zip", "x"),
		"saved":               nested,
		"exported":            mo("polUni", mo("fvTenant", "name=a", mo("fvBD", "dn=", "name=b", mo("fvSubnet", "ip=10.0.0.1/24")))),
		"with all else":       answer(tenant("modTs=now", mo("fvBD", "rn=BD-b", "name=b", "pcTag=1", mo("healthInst"), mo("fvSubnet", "ip=10.0.0.1/24")))),
	} {
		if got := decode(t, p, live); got.Digest() != want.Digest() {
			text, _ := p.Encode(got)
			t.Errorf("%s gives %s", name, text)
		}
	}
}

// archive makes a .tar.gz of names and contents in turn.
func archive(files ...string) string {
	var packed strings.Builder
	zipper := gzip.NewWriter(&packed)
	writer := tar.NewWriter(zipper)
	for file := range slices.Chunk(files, 2) { // writing to memory does not fail
		_ = writer.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1]))})
		_, _ = writer.Write([]byte(file[1]))
	}
	_, _ = writer.Close(), zipper.Close()
	return packed.String()
}

func cutShort(text string) string { return text[:len(text)-4] }

func TestDecodeRefuses(t *testing.T) {
	var crowded []string
	for i := range maxNamesPerClass + 1 {
		crowded = append(crowded, fmt.Sprintf("p%d=", i))
	}
	for _, c := range [][2]string{
		{"", "ends too early"},
		{"<html>CANARY-1</html>", "line 1, column 7: not an APIC's XML"},
		{`{"imdata":[{"fvTenant":{"attributes":{"pwd":"CANARY-`, "ends too early"},
		{`{"Cisco-IOS-XE-native:native":{}}`, `no "imdata"`},
		{`{"api/v1/schemas":{"schemas":[]}}`, `no "imdata"`},
		{`{"totalCount":"1","imdata":[]}`, "partial"},
		{answer(mo("error", "code=403", "text=CANARY-1")), "error 403"},
		{answer(tenant(), `"CANARY-1"`), "object 2 of imdata"},
		{answer(mo("fvBD", "name=b")), "fvBD has no dn"},
		{answer(mo("fvBD", "dn=uni//CANARY-1")), "malformed"},
		{answer(mo("fvBD", "dn=uni"+strings.Repeat("/x", 50))), "more than 40 deep"},
		{answer(tenant("CANARY-1 x=")), "name is malformed"},
		{answer(tenant(crowded...)), "more names than any APIC has"},
		{strings.Repeat("[", 100_000), `no "imdata"`},
		{strings.Repeat(`{"polUni":{"attributes":{"dn":"uni"},"children":[`, 1000) + strings.Repeat("]}}", 1000), "nested more than"},
		{strings.Repeat(`<polUni dn="uni">`, 1000), "nested more than"},
		{answer(tenant()) + "{}", "more text follows"},
		{answer(tenant("descr=" + strings.Repeat("x", maxValueBytes+1))), "longer than 8 MiB"},
		{"<polUni>" + strings.Repeat("<x/>", 2*spareObjects), "far more objects"},
		{`<imdata totalCount="2"><fvTenant name="a"/></imdata>`, "partial"},
		{`<imdata totalCount="1"><error code="403" text="CANARY-1"/></imdata>`, "error 403"},
		{`<polUni><fvTenant name="a" pwd=CANARY-1>`, "not valid XML"},
		{`<polUni><fvTenant name="a"/>`, "ends too early"},
		{`<data><native xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-native"/></data>`, "not an APIC's XML"},
		{archive("notes.txt", "x"), "holds no configuration"},
		{archive("a_1.xml", "<polUni>"), `"a_1.xml" in the archive: line 1`},
		{cutShort(archive("a_1.xml", "<polUni/>")), "cut short"},
	} {
		_, err := New(model.MaskKey{}).Decode([]byte(c[0]))
		if err == nil || !strings.Contains(err.Error(), c[1]) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%.60s: got %v, want %q", c[0], err, c[1])
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(answer(tenant(mo("fvBD", "name=b", "annotation=orchestrator:msc", mo("fvSubnet", "ip=2001:DB8::1/64"), mo("x"), mo("y", "rn=y", "modTs=")))))
	f.Add(answer(mo("snmpCommunityP", "dn=uni/fabric/snmppol-default/community-c", "name=c"), mo("tagTag", "dn=a/[b/c")))
	f.Add(answer(mo("x", "dn=a/community-[0/0"), mo("x", "dn=a/rs-[b/community-[0/0]/c]")))
	f.Add(`<imdata><fvTenant name="a"><x name="n"/><x/></fvTenant></imdata>`)
	f.Fuzz(func(t *testing.T, live string) {
		p := New(model.MaskKey{})
		tree, err := p.Decode([]byte(live))
		if err != nil || !utf8.ValidString(live) {
			return
		}
		snapshot, err := p.Encode(tree)
		if err != nil {
			t.Fatal(err)
		}
		if again := decode(t, p, string(snapshot)); again.Digest() != tree.Digest() {
			t.Errorf("the snapshot reads back as another tree: %s", snapshot)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	var domains []string
	for i := range 1000 {
		domains = append(domains, mo("fvBD", fmt.Sprintf("name=b%d", i), "arpFlood=yes", "descr=", "unicastRoute=yes",
			mo("fvRsCtx", "tnFvCtxName=v"), mo("fvRsMldsn", "tnMldSnoopPolName="), mo("fvSubnet", "ip=10.0.0.1/24", "scope=public")))
	}
	p, live := New(model.MaskKey{}), answer(tenant(domains...))
	b.SetBytes(int64(len(live)))
	for b.Loop() {
		decode(b, p, live)
	}
}
