package check

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"

	"github.com/netdrift/netdrift/internal/config"
)

// withPinAdvice adds the fingerprint to an error about a certificate that cannot be verified, as a device's own never can.
func withPinAdvice(ctx context.Context, t config.Target, err error) error {
	refusal, ok := errors.AsType[*tls.CertificateVerificationError](err)
	if !ok && t.GNMI != nil && strings.Contains(err.Error(), "x509:") {
		// gRPC keeps only the text of a failed handshake, so repeat it.
		refusal, ok = errors.AsType[*tls.CertificateVerificationError](handshake(ctx, t))
	}
	if !ok {
		return err
	}
	return fmt.Errorf("%w; set tls.ca_file, or once you know this certificate to be the target's, set tls: {fingerprint: %q}",
		err, config.FingerprintOf(refusal.UnverifiedCertificates[0]))
}

func handshake(ctx context.Context, t config.Target) error {
	settings, err := t.TLS.Config()
	if err != nil {
		return err
	}
	conn, err := (&tls.Dialer{Config: settings}).DialContext(ctx, "tcp", t.GNMI.Address)
	if err != nil {
		return err
	}
	return conn.Close()
}
