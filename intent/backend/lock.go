package backend

import (
	"io"

	"github.com/go-json-experiment/json"
)

// heldBy reads the lock info of a lock that is known to be held.
func heldBy(info io.Reader) LockState {
	var lock struct {
		Operation string `json:"Operation"`
	}
	err := json.UnmarshalRead(io.LimitReader(info, 1<<20), &lock)
	if err != nil || lock.Operation == "" || lock.Operation == "OperationTypeApply" { // destroy is an apply too
		return LockApply
	}
	return LockOther
}
