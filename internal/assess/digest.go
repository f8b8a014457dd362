package assess

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// ContentDigest stands for what a device has at a finding, beyond the finding's values: what is in an entry, and its secrets.
// It is the same after a restart, and when a default appears. It is empty for an absent node.
func ContentDigest(finding *pb.Finding, node model.Node) string {
	if !node.Exists() {
		return ""
	}
	parts := slices.Clone(finding.GetContent())
	for secret := range node.Secrets() {
		parts = append(parts, secret.Value())
	}
	if finding.GetTruncated() || finding.GetOrigin() == string(model.FromSecret) {
		parts = append(parts, node.Digest()) // The finding shows only a part of the node.
	}
	slices.Sort(parts)
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
