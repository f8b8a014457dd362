package model

// Origin says what a finding's expectation rests on. The zero Origin is a value that a state, a plan or an
// intent file declares. A remediation policy acts on any other only where it names that origin.
type Origin string

// The origins.
const (
	FromBaseline  Origin = "baseline"  // the target's earlier configuration
	FromStatement Origin = "statement" // a declared statement, to which the device adds a word
	FromSecret    Origin = "secret"    // a secret, or a value that Terraform marks as sensitive
	FromCLI       Origin = "cli"       // lines of CLI text
	FromNDO       Origin = "ndo"       // an NDO template, compared with what is deployed
	FromCode      Origin = "code"      // Terraform's code, or a plan beside the state, where the state differs
)
