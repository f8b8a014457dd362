package gnmi

import (
	"slices"
	"sync"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	protobuf "google.golang.org/protobuf/proto"
)

// codec is protobuf, except that it hands a frame its bytes unparsed.
type codec struct{}

func (codec) Name() string { return proto.Name }

func (codec) Marshal(v any) (mem.BufferSlice, error) {
	return encoding.GetCodecV2(proto.Name).Marshal(v)
}

func (codec) Unmarshal(data mem.BufferSlice, v any) error {
	if f, ok := v.(*frame); ok {
		f.hold(data)
		return nil
	}
	return encoding.GetCodecV2(proto.Name).Unmarshal(data, v)
}

// sizeOf returns the size that a reply had on the wire.
func sizeOf(reply any) int {
	if f, ok := reply.(*frame); ok {
		return len(f.data)
	}
	message, _ := reply.(protobuf.Message)
	return protobuf.Size(message)
}

// joinBuffers serve all connections, so that an idle one holds no room for a whole configuration.
// gRPC's own pool would clear a megabyte for each use.
var joinBuffers = sync.Pool{New: func() any { return new([]byte) }}

// frame is the bytes of one received message, on loan until release.
type frame struct {
	data     []byte
	borrowed mem.Buffer
	joined   *[]byte
}

func (f *frame) hold(pieces mem.BufferSlice) {
	if len(pieces) == 1 {
		f.borrowed = pieces[0]
		f.borrowed.Ref()
		f.data = f.borrowed.ReadOnlyData()
		return
	}
	size := pieces.Len()
	f.joined = joinBuffers.Get().(*[]byte)
	*f.joined = slices.Grow((*f.joined)[:0], size)[:size]
	f.data = *f.joined
	pieces.CopyTo(f.data)
}

func (f *frame) release() {
	if f.borrowed != nil {
		f.borrowed.Free()
	}
	if f.joined != nil {
		joinBuffers.Put(f.joined)
	}
	*f = frame{}
}
