package assess

import (
	"cmp"
	"slices"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// secretVerdict is what a tree says of one declared secret.
type secretVerdict uint8

const (
	secretSame     secretVerdict = iota
	secretDiffers                // or it is absent
	secretPresent                // it is there, and Terraform did not store its value
	secretOpaque                 // it is there, in a form that cannot be checked
	secretOtherKey               // it is there, in a snapshot that was made under another mask key
	secretHidden                 // the account is not shown it
	secretUnhashed               // the declared secret has not been hashed with the device's salt
)

// secretGaps says why a secret with such a verdict is not covered.
var secretGaps = map[secretVerdict]platform.Gap{
	secretOpaque:   {Reason: platform.WriteOnly, Detail: "it is encrypted, as with type 6, so only its presence is compared"},
	secretOtherKey: {Reason: "masked", Detail: "the snapshot masks it under another key, so only its presence is compared"},
	secretHidden:   {Reason: platform.WriteOnly, Detail: "the configuration does not show secrets; the account may lack the right to see them"},
	secretUnhashed: {Reason: platform.NotKnown, Detail: "the device's hash has not been checked against the declared secret"},
}

// undecided reports whether the verdict says nothing, so that it may neither open nor resolve a finding.
func (v secretVerdict) undecided() bool { return v == secretHidden || v == secretUnhashed }

// findHiddenClaims collects the claims whose values are never shown.
func (e *Expectation) findHiddenClaims() {
	for claim := range e.Claims.Root().All() {
		switch {
		case claim.IsSecret():
			e.secrets = append(e.secrets, claim)
		case claim.Demand() == model.Valued && claim.HasSensitiveValue():
			e.sensitive = append(e.sensitive, claim)
		}
	}
}

// liveSecret returns the leaf that a tree has for a claim, or its twin.
func liveSecret(claim *model.Claim, tree model.Node) model.Node {
	leaf := tree.At(claim.Path())
	if twin := claim.Twin(); !leaf.Exists() && twin != nil {
		return tree.At(twin)
	}
	return leaf
}

// secretReview judges the declared secrets against one tree.
type secretReview struct {
	*Expectation
	tree   model.Node
	hidden bool
}

func (e *Expectation) review(tree model.Node) secretReview {
	hidden := len(e.secrets) > 0 && tree.Exists() && (platform.HidesSecrets(e.Target.Platform, tree) || e.looksWithheld(tree))
	return secretReview{e, tree, hidden}
}

// looksWithheld reports whether several secrets are declared and the tree shows none, or whether it shows
// one text for all although they are declared apart.
func (e *Expectation) looksWithheld(tree model.Node) bool {
	if len(e.secrets) < 2 {
		return false
	}
	var only string
	for leaf := range tree.Secrets() {
		if only != "" && leaf.Value() != only {
			return false
		}
		only = leaf.Value()
	}
	seal, isSealed := model.ParseSeal(only)
	if !isSealed {
		return true
	}
	replaced := map[string]bool{}
	for _, claim := range e.secrets {
		if want, _ := model.ParseSeal(claim.Value()); want.Mask == seal.Mask {
			return false
		}
		if claim.Demand() == model.Valued && liveSecret(claim, tree).Exists() {
			replaced[claim.Value()] = true
		}
	}
	return seal.Scheme == "" && len(replaced) > 1
}

// hashOf returns the hash to check, if a clear secret is declared and the device has hashed it.
func hashOf(declared, live string) (hash platform.Hash, ok bool) {
	want, isDeclared := model.ParseSeal(declared)
	got, isShown := model.ParseSeal(live)
	ok = isDeclared && isShown && want.SharesKey(got) && want.Scheme == "" && got.Scheme != "" && got.Scheme != model.Opaque
	return platform.Hash{Declared: want, Live: got}, ok
}

func (r secretReview) verdictOf(claim *model.Claim) secretVerdict {
	live := liveSecret(claim, r.tree)
	switch {
	case live.Exists() && claim.Demand() == model.Valued:
		return r.judgeValue(claim.Value(), live.Value(), r.hidden)
	case r.hidden:
		return secretHidden
	case live.Exists():
		return secretPresent
	}
	return secretDiffers
}

func (e *Expectation) judgeValue(declared, live string, hidden bool) secretVerdict {
	want, _ := model.ParseSeal(declared)
	got, isShown := model.ParseSeal(live)
	switch {
	case want.Mask == got.Mask:
		return secretSame
	case hidden || !isShown:
		return secretHidden
	case !want.SharesKey(got):
		return secretOtherKey
	case want.Scheme == model.Opaque || got.Scheme == model.Opaque:
		return secretOpaque
	}
	if hash, ok := hashOf(declared, live); ok {
		return e.judgeHash(hash)
	}
	return secretDiffers
}

func (e *Expectation) judgeHash(hash platform.Hash) secretVerdict {
	same, known := e.Target.Hashes[hash]
	if reader, ok := e.Target.Platform.(platform.SecretReader); ok && e.Target.Hashes == nil {
		same, known = reader.CheckHash(hash)
	}
	switch {
	case !known:
		return secretUnhashed
	case same:
		return secretSame
	}
	return secretDiffers
}

// secretsBehind returns the claims on secrets from which a finding follows, or nil if it follows from any other.
func secretsBehind(f model.Finding) (secrets []*model.Claim) {
	if f.Claim == nil || f.Kind != model.Changed && f.Kind != model.Missing {
		return nil
	}
	for claim := range f.Claim.All() {
		switch {
		case claim.Owner() != f.Owner || claim.MayBeAbsent() && claim != f.Claim:
		case claim.IsSecret():
			secrets = append(secrets, claim)
		case claim.Demand() != model.Passing:
			return nil
		}
	}
	return secrets
}

// Undecided reports whether a finding is about a secret of which the tree cannot tell yet. Only a target with Hashes
// has such findings. They must be neither opened nor resolved.
func (e *Expectation) Undecided(f model.Finding, tree model.Node) bool {
	secrets := secretsBehind(f) // there are several only where all are absent
	return len(secrets) > 0 && e.review(tree).verdictOf(secrets[0]).undecided()
}

// checksSecret reports whether a claim on a secret settles its value, now or once its hash is checked.
// If not, only a baseline can show that the secret has changed.
func (e *Expectation) checksSecret(claim *model.Claim, tree model.Node) bool {
	if !claim.IsSecret() {
		return false
	}
	verdict := e.review(tree).verdictOf(claim)
	return verdict == secretSame || verdict == secretDiffers || verdict == secretUnhashed
}

// SecretState sums up the verdicts on all declared secrets. While it stays the same, so do their findings and gaps.
func (e *Expectation) SecretState(tree model.Node) string {
	review := e.review(tree)
	state := make([]byte, len(e.secrets))
	for i, claim := range e.secrets {
		state[i] = byte(review.verdictOf(claim))
	}
	return string(state)
}

// Hashes returns the device's hashes that must be checked to judge the declared secrets.
func (e *Expectation) Hashes(tree model.Node) (hashes []platform.Hash) {
	for _, claim := range e.secrets {
		if hash, ok := hashOf(claim.Value(), liveSecret(claim, tree).Value()); ok && !slices.Contains(hashes, hash) {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// MissingValues returns the masks of the sensitive values that were not at hand. Once Schema.Recall knows one, declare again.
func (e *Expectation) MissingValues() []string { return e.missing }

// settleSecrets makes each claim on a secret follow its verdict, and lists the secrets that cannot be compared with the tree.
func (e *Expectation) settleSecrets(tree model.Node) {
	review := e.review(tree)
	hidden, keepsUndecided := review.hidden, e.Target.Hashes != nil
	accepts := func(declared, live string) bool {
		verdict := e.judgeValue(declared, live, hidden)
		return verdict != secretDiffers && (!keepsUndecided || !verdict.undecided())
	}
	listed := map[[2]string]bool{}
	for _, claim := range e.secrets {
		cursor := e.Claims.For(claim.Owner()).Walk(claim.Path()).Using(accepts)
		if hidden && !keepsUndecided {
			cursor.Optional()
		}
		gap, isGap := secretGaps[review.verdictOf(claim)]
		address, attribute := claim.Owner().Address, cmp.Or(claim.Attribute(), claim.Step().Schema.Name)
		isWriteOnly := claim.Demand() != model.Valued && !isRule(claim.Owner()) // the platform has listed it
		if isGap && tree.Exists() && !isWriteOnly && !listed[[2]string{address, attribute}] {
			listed[[2]string{address, attribute}] = true
			e.Coverage.Gaps = append(e.Coverage.Gaps, &pb.Gap{Resource: address, Attribute: attribute, Reason: string(gap.Reason), Detail: gap.Detail})
		}
	}
}
