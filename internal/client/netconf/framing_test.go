package netconf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func readAll(in io.Reader, chunked bool, limit int) ([]string, error) {
	f := NewFramer(in, nil, limit)
	f.Chunked = chunked
	var messages []string
	for {
		message, err := f.ReadMessage()
		if err != nil {
			return messages, err
		}
		messages = append(messages, string(message))
	}
}

// inChunks frames a message in pieces of at most size bytes.
func inChunks(message string, size int) string {
	var framed strings.Builder
	for piece := range slices.Chunk([]byte(message), size) {
		fmt.Fprintf(&framed, "\n#%d\n%s", len(piece), piece)
	}
	return framed.String() + "\n##\n"
}

func TestFramer(t *testing.T) {
	const banner = "<banner>\n##\n#3\n]]></banner>"
	long := strings.Repeat("x", 9000)
	for _, c := range []struct {
		name, stream string
		chunked      bool
		want         []string
		wantErr      string
	}{
		{"two in one read", "<a/>]]>]]>\n<b/>]]>]]>\n", false, []string{"<a/>", "<b/>"}, "EOF"},
		{"longer than the buffer", long + "]]>]]>", false, []string{long}, "EOF"},
		{"cut delimiter", "<a/>]]>]]", false, nil, "middle of a message"},
		{"too large", long + long + "]]>]]>", false, nil, "limit of 10000 bytes"},
		{"a chunk ends inside a value", inChunks("<a>router</a>", 6), true, []string{"<a>router</a>"}, "EOF"},
		{"framing inside a banner", inChunks(banner, 100) + inChunks(banner, 1), true, []string{banner, banner}, "EOF"},
		{"no end of chunks", "\n#4\n<a/>", true, nil, "middle of a message"},
		{"no chunk", "\n##\n", true, nil, "bad chunk header"},
		{"size zero", "\n#0\n\n##\n", true, nil, "bad chunk header"},
		{"no size", "\n#\n", true, nil, "bad chunk header"},
		{"signed size", "\n#+4\n<a/>\n##\n", true, nil, "bad chunk header"},
		{"size past 32 bits", "\n#4294967296\n", true, nil, "bad chunk header"},
		{"size too small", "\n#3\n<a/>\n##\n", true, nil, "longer than its header"},
		{"size past the limit", "\n#4294967295\n", true, nil, "limit of 10000 bytes"},
		{"chunks past the limit", inChunks(long+long, 500), true, nil, "limit of 10000 bytes"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, in := range []io.Reader{strings.NewReader(c.stream), iotest.OneByteReader(strings.NewReader(c.stream))} {
				got, err := readAll(in, c.chunked, 10000)
				if !slices.Equal(got, c.want) || !strings.Contains(err.Error(), c.wantErr) {
					t.Errorf("got %q and %q, want %q and %q", got, err, c.want, c.wantErr)
				}
			}
		})
	}
}

// FuzzFramer holds that whatever is read from any stream survives being framed and read again.
func FuzzFramer(f *testing.F) {
	f.Add([]byte("<a/>]]>]]>\n<b/>]]>]]>"), false)
	f.Add([]byte(inChunks("<a>\n##\n</a>", 4)+inChunks("<b/>", 9)), true)
	f.Fuzz(func(t *testing.T, stream []byte, chunked bool) {
		const limit = 256
		messages, _ := readAll(bytes.NewReader(stream), chunked, limit)
		var again bytes.Buffer
		writer := NewFramer(nil, &again, limit)
		writer.Chunked = chunked
		for _, message := range messages {
			_ = writer.WriteMessage([]byte(message))
			_, _ = openEnvelope([]byte(message))
			_, _ = parseChange([]byte(message))
		}
		if got, err := readAll(&again, chunked, limit); !slices.Equal(got, messages) || !errors.Is(err, io.EOF) {
			t.Fatalf("%q came back as %q and %v", messages, got, err)
		}
	})
}
