//go:build !unix

package backend

import (
	"errors"
	"os"
	"os/exec"
)

func identity(*os.File) string { return "" }

func isLocked(*os.File) (bool, error) { return false, errors.ErrUnsupported }

func killChildrenToo(*exec.Cmd) {}
