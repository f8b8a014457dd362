package cli

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestPromptsThatFollowTheEchoAreNoPartOfTheAnswer(t *testing.T) {
	const answer = "% Invalid input detected at '^' marker.\r\n"
	for late := range 3 {
		output := showConfig + "\r\n" + strings.Repeat("\r\nsw1#", late) + answer + "sw1#"
		sh := &shell{input: io.Discard, output: iotest.OneByteReader(strings.NewReader(output)), prompt: []byte("sw1#")}
		if got, err := sh.run(showConfig); err != nil || string(got) != answer {
			t.Errorf("after %d late prompts: got %q, %v", late, got, err)
		}
	}
}
