package check

import (
	"crypto/tls"
	"errors"
	"fmt"

	"github.com/netdrift/netdrift/internal/config"
)

// withPinAdvice adds the cure to an error about a certificate that cannot be verified, as a device's own never can.
func withPinAdvice(t config.Target, err error) error {
	if refusal, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%w; %s", err, t.TLS.Advice(refusal))
	}
	return err
}
