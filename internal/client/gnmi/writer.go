package gnmi

import (
	"context"
	"fmt"

	pb "github.com/openconfig/gnmi/proto/gnmi"
)

// Writer changes a device's configuration. Only the remediator makes one.
type Writer struct{ channel }

// NewWriter returns a writer that connects at its first call.
func NewWriter(options Options) *Writer { return &Writer{channel{options: options}} }

// Edit is one part of a Set. The operation is "update", "replace" or "delete", the path is in gNMI string form
// with module names, and the body is JSON_IETF.
type Edit struct{ Operation, Path, Body string }

// Set sends the edits as one transaction. A Set that timed out may have been applied all the same.
// From release 17.3, IOS-XE then saves the whole running configuration.
func (w *Writer) Set(ctx context.Context, edits ...Edit) error {
	var request pb.SetRequest
	for _, edit := range edits {
		path, err := ParsePath(edit.Path)
		if err != nil {
			return err
		}
		update := &pb.Update{Path: path, Val: &pb.TypedValue{Value: &pb.TypedValue_JsonIetfVal{JsonIetfVal: []byte(edit.Body)}}}
		switch edit.Operation {
		case "update":
			request.Update = append(request.Update, update)
		case "replace":
			request.Replace = append(request.Replace, update)
		case "delete":
			request.Delete = append(request.Delete, path)
		default:
			return fmt.Errorf("gNMI has no operation %q: want update, replace or delete", edit.Operation)
		}
	}
	return w.invoke(ctx, pb.GNMI_Set_FullMethodName, &request, &pb.SetResponse{})
}
