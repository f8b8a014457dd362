package platform

import "github.com/netdrift/netdrift/model"

// SecretReader is a Platform whose devices give their secrets back, in clear, encrypted or hashed.
type SecretReader interface {
	// HidesSecrets reports whether a tree was read by an account that may not see secrets.
	// It then says nothing of any secret, not even that one is absent.
	HidesSecrets(tree model.Node) bool
	// CheckHash reports whether the declared secret gives the device's hash, which is slow by design.
	// The answer is not known unless this process has read the intent that declares the secret.
	CheckHash(hash Hash) (same, known bool)
}

// Hash pairs a declared clear secret with a device's salted hash.
type Hash struct{ Declared, Live model.Seal }

// HidesSecrets reports whether p is a SecretReader, and finds that the tree hides its secrets.
func HidesSecrets(p model.Policy, tree model.Node) bool {
	reader, ok := p.(SecretReader)
	return ok && reader.HidesSecrets(tree)
}
