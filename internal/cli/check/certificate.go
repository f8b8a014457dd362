package check

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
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
	return fmt.Errorf("%w; %s", err, t.TLS.Advice(refusal))
}

func handshake(ctx context.Context, t config.Target) error {
	options, err := new(registry.Clients).GNMI(t)
	if err != nil || options.Dial != nil {
		return err
	}
	conn, err := (&tls.Dialer{Config: options.TLS}).DialContext(ctx, "tcp", t.GNMI.Address)
	if err != nil {
		return err
	}
	return conn.Close()
}
