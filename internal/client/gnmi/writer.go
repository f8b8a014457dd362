package gnmi

import (
	"context"
	"fmt"

	pb "github.com/openconfig/gnmi/proto/gnmi"
)

// Writer changes a device's configuration. Only the remediator makes one.
type Writer struct{ channel }

// NewWriter does no I/O.
func NewWriter(options Options) *Writer { return &Writer{channel{options: options}} }

// Apply sends one Set. The operation is "update", "replace" or "delete", the path is in gNMI string form
// with module names, and the body is JSON_IETF. A Set that timed out may have been applied all the same.
func (w *Writer) Apply(ctx context.Context, operation, path, body string) error {
	target, err := ParsePath(path)
	if err != nil {
		return err
	}
	update := []*pb.Update{{Path: target, Val: &pb.TypedValue{Value: &pb.TypedValue_JsonIetfVal{JsonIetfVal: []byte(body)}}}}
	var request pb.SetRequest
	switch operation {
	case "update":
		request.Update = update
	case "replace":
		request.Replace = update
	case "delete":
		request.Delete = []*pb.Path{target}
	default:
		return fmt.Errorf("gNMI has no operation %q: want update, replace or delete", operation)
	}
	return w.invoke(ctx, pb.GNMI_Set_FullMethodName, &request, &pb.SetResponse{})
}
