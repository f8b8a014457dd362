package config

import (
	"cmp"
	"time"
)

// History says how long the daemon keeps what has happened.
type History struct {
	MaxAge   time.Duration `yaml:"max_age"`   // How long rows and configurations are kept.
	MaxBytes Size          `yaml:"max_bytes"` // How much the rows may take, and the configurations again.

	// These mark the settings that the config leaves out.
	MaxAgeDefaulted, MaxBytesDefaulted bool
}

func (h *History) resolve(d *Document) {
	if d.Given(&h.MaxAge) && h.MaxAge < time.Hour {
		d.Refuse(&h.MaxAge, "max_age must be at least 1h")
	}
	h.MaxAgeDefaulted, h.MaxBytesDefaulted = h.MaxAge == 0, h.MaxBytes == 0
	h.MaxAge, h.MaxBytes = cmp.Or(h.MaxAge, 400*24*time.Hour), cmp.Or(h.MaxBytes, 4<<30)
}
