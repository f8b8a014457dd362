package assess

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// baselineFormat is the version of a stored baseline: one line of JSON, then the tree as its platform encodes it,
// compressed with Zstandard. Each target's record holds one in memory.
const baselineFormat = 1

// maxBaseline is above what any platform decodes.
const maxBaseline = 1 << 30

// Only their options could make these fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(256<<10))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxBaseline))
		return decoder
	})
)

type baselineHeader struct {
	Version int `json:"version"`
	// Held repeats the content at the held paths, since NDO's encoding is of its documents as they were last read.
	Held []Patch `json:"held,omitempty"`
}

// Patch is what a baseline has at one held path. It holds no secret, and may be stored as JSON.
type Patch struct {
	Path string `json:"path"` // exact
	// Nodes are the ends of the subtree, in order. For an ordered list, they are those of all its entries.
	Nodes []RuleNode `json:"nodes,omitempty"`
}

func patchAt(tree model.Node, path model.Path) Patch {
	patch := Patch{Path: path.Exact()}
	var walk func(path model.Path, node model.Node)
	walk = func(path model.Path, node model.Node) {
		if node.Exists() && !node.HasChildren() {
			patch.Nodes = append(patch.Nodes, RuleNode{Path: path.Exact(), Value: node.Value()})
		}
		for _, child := range node.Sorted() {
			walk(path.Append(child.Step), child)
		}
	}
	if !replacesList(path, tree.At(path).Exists()) {
		walk(path, tree.At(path))
		return patch
	}
	for _, entry := range tree.At(path.Parent()).Sorted() {
		if entry.Schema == path.Last().Schema {
			walk(path.Parent().Append(entry.Step), entry)
		}
	}
	return patch
}

// replacesList reports whether a patch is of a whole ordered list. An entry's place is known only among the others.
func replacesList(path model.Path, hasContent bool) bool {
	return path.Last().Schema.Ordered && (hasContent || isWholeList(path))
}

// Restore puts patches back into a baseline. It passes over a node that the platform no longer knows.
func Restore(p platform.Platform, baseline compare.Baseline, patches []Patch) compare.Baseline {
	restored := compare.Baseline{Tree: baseline.Tree, Held: append([]model.Path{}, baseline.Held...)}
	for _, patch := range patches {
		path, err := p.Schema().ParseExact(patch.Path)
		if err != nil || len(path) == 0 {
			continue
		}
		restored.Held = append(restored.Held, path)
		if replacesList(path, len(patch.Nodes) > 0) {
			path = path.Parent().Append(path.Last().Schema.Step())
		}
		restored.Tree = restored.Tree.Without(path)
		for _, end := range patch.Nodes {
			at, err := p.Schema().ParseExact(end.Path)
			if err != nil {
				continue
			}
			node := at.Last().Empty()
			if node.Schema.Shape == model.Leaf {
				node = node.Schema.Leaf(end.Value)
			}
			restored.Tree = restored.Tree.With(at.Parent(), node)
		}
	}
	return restored
}

// EncodeBaseline gives a baseline in a form that may be stored. It holds no secret and no sensitive value.
func EncodeBaseline(p platform.Platform, masker model.Masker, baseline compare.Baseline) ([]byte, error) {
	header := baselineHeader{Version: baselineFormat}
	for _, path := range baseline.Held {
		header.Held = append(header.Held, patchAt(baseline.Tree, path))
	}
	data, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	data = append(MaskDocument(masker, data), '\n')
	if !baseline.Tree.HasChildren() {
		return data, nil
	}
	tree, err := encodeCompact(p, baseline.Tree)
	return bytes.Clone(compressor().EncodeAll(MaskDocument(masker, tree), data)), err
}

// encodeCompact leaves out the indentation, if the platform can.
func encodeCompact(p platform.Platform, tree model.Node) ([]byte, error) {
	if compact, ok := p.(interface{ EncodeCompact(tree model.Node) []byte }); ok {
		return compact.EncodeCompact(tree), nil
	}
	return p.Encode(tree)
}

// DecodeBaseline reads what EncodeBaseline wrote. A live tree gives back the values that no intent marks any longer.
func DecodeBaseline(p platform.Platform, data []byte, live model.Node) (compare.Baseline, error) {
	line, encoded, whole := bytes.Cut(data, []byte("\n"))
	var header baselineHeader
	if err := json.Unmarshal(UnmaskDocument(p.Schema(), line), &header); err != nil || !whole {
		return compare.Baseline{}, errors.New("the stored baseline is damaged")
	}
	if header.Version != baselineFormat {
		return compare.Baseline{}, fmt.Errorf("the stored baseline is of format %d, and this release reads format %d", header.Version, baselineFormat)
	}
	tree, holdsMasks := p.Schema().Step().Empty(), model.MayHoldMask(line)
	if len(encoded) > 0 {
		text, err := decompressor().DecodeAll(encoded, nil)
		if err == nil {
			holdsMasks = holdsMasks || model.MayHoldMask(text)
			tree, err = p.Decode(UnmaskDocument(p.Schema(), text))
		}
		if err != nil {
			return compare.Baseline{}, fmt.Errorf("the stored baseline cannot be read: %w", err)
		}
	}
	baseline := Restore(p, compare.Baseline{Tree: tree}, header.Held)
	if holdsMasks && live.Exists() {
		baseline.Tree = (&remasking{onlySure: true}).apply(baseline.Tree, live)
	}
	return baseline, nil
}
