package gnmi

import (
	"context"
	"net"

	"google.golang.org/grpc/credentials"
)

// handshakeKeeper keeps the error of a connection's latest TLS handshake. gRPC passes on only its text,
// and the certificate in it is what tells a user how to trust the device.
type handshakeKeeper struct {
	credentials.TransportCredentials
	conn *connection
}

func (k handshakeKeeper) ClientHandshake(ctx context.Context, authority string, raw net.Conn) (net.Conn, credentials.AuthInfo, error) {
	conn, info, err := k.TransportCredentials.ClientHandshake(ctx, authority, raw)
	k.conn.handshakeErr.Store(&err)
	return conn, info, err
}
