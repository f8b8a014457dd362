package netconf

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
)

const endOfMessage = "]]>]]>"

// ErrCut means that the connection ended inside a message.
var ErrCut = errors.New("the connection ended in the middle of a message")

// Framer cuts a byte stream into NETCONF messages, as RFC 6242 defines them.
// One goroutine may read while another writes.
type Framer struct {
	// Chunked selects the framing of NETCONF 1.1. Set it once the hellos have passed.
	Chunked bool

	in    *bufio.Reader
	out   io.Writer
	limit int
}

// NewFramer returns a Framer that refuses messages of more than limit bytes.
func NewFramer(in io.Reader, out io.Writer, limit int) *Framer {
	return &Framer{in: bufio.NewReader(in), out: out, limit: limit}
}

// WriteMessage sends one message.
func (f *Framer) WriteMessage(message []byte) error {
	var err error
	if f.Chunked {
		_, err = fmt.Fprintf(f.out, "\n#%d\n%s\n##\n", len(message), message)
	} else {
		_, err = f.out.Write(slices.Concat(message, []byte(endOfMessage)))
	}
	return err
}

// ReadMessage returns a whole message, or none. Its error is io.EOF only between two messages.
func (f *Framer) ReadMessage() ([]byte, error) {
	// Servers put stray line ends between messages. The one that opens a chunk goes with them.
	for {
		b, err := f.in.ReadByte()
		if err != nil {
			return nil, err
		}
		if b != '\n' && b != '\r' && b != ' ' {
			break
		}
	}
	_ = f.in.UnreadByte()
	read := f.readDelimited
	if f.Chunked {
		read = f.readChunks
	}
	message, err := read()
	if errors.Is(err, io.EOF) {
		err = ErrCut
	}
	return message, err
}

func (f *Framer) readDelimited() ([]byte, error) {
	var message []byte
	for !bytes.HasSuffix(message, []byte(endOfMessage)) {
		piece, err := f.in.ReadSlice('>')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		message = append(message, piece...)
		if len(message)-len(endOfMessage) > f.limit {
			return nil, f.tooLarge()
		}
	}
	return message[:len(message)-len(endOfMessage)], nil
}

func (f *Framer) readChunks() ([]byte, error) {
	var message bytes.Buffer
	for {
		header, err := f.in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if string(header) == "##\n" && message.Len() > 0 {
			return message.Bytes(), nil
		}
		digits, marked := bytes.CutPrefix(header, []byte("#"))
		size, err := strconv.ParseUint(string(bytes.TrimSuffix(digits, []byte("\n"))), 10, 32)
		if !marked || err != nil || digits[0] == '0' {
			return nil, fmt.Errorf("bad chunk header after %d bytes of a message", message.Len())
		}
		if size > uint64(f.limit-message.Len()) {
			return nil, f.tooLarge()
		}
		// The buffer grows with what arrives, not with what the header promises.
		if _, err := io.CopyN(&message, f.in, int64(size)); err != nil {
			return nil, err
		}
		if b, err := f.in.ReadByte(); err != nil {
			return nil, err
		} else if b != '\n' {
			return nil, fmt.Errorf("a chunk is longer than its header says, after %d bytes of a message", message.Len())
		}
	}
}

func (f *Framer) tooLarge() error {
	return fmt.Errorf("a message is larger than the limit of %d bytes", f.limit)
}
