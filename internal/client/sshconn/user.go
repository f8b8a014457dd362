package sshconn

import (
	"errors"
	"fmt"

	"golang.org/x/crypto/ssh"
)

// user is the credentials of one connection.
type user struct {
	name, password string
	key            []byte
}

func (o Options) user() (u user, err error) {
	if o.Credentials == nil {
		return u, errors.New("SSH needs a username")
	}
	u.name, u.password, err = o.Credentials()
	if err == nil && o.PrivateKey != nil {
		u.key, err = o.PrivateKey()
	}
	return u, err
}

func (u user) authMethods() ([]ssh.AuthMethod, error) {
	if u.key == nil {
		return passwordOnce(u.password), nil
	}
	password := u.password
	signer, err := ssh.ParsePrivateKey(u.key)
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked && password != "" {
		signer, err = ssh.ParsePrivateKeyWithPassphrase(u.key, []byte(password))
		password = "" // A passphrase is not the server's to see.
	}
	if err != nil {
		return nil, fmt.Errorf("private key: %w", err)
	}
	return append([]ssh.AuthMethod{ssh.PublicKeys(signer)}, passwordOnce(password)...), nil
}

// passwordOnce sends a password by whichever method the server offers first. Each refusal counts towards a lockout.
func passwordOnce(password string) []ssh.AuthMethod {
	if password == "" {
		return nil
	}
	sent := false
	once := func() (string, error) {
		if sent {
			return "", errors.New("unable to authenticate")
		}
		sent = true
		return password, nil
	}
	interactive := func(_, _ string, questions []string, _ []bool) ([]string, error) {
		if len(questions) == 0 {
			return nil, nil
		}
		answer, err := once()
		return []string{answer}, err
	}
	return []ssh.AuthMethod{ssh.PasswordCallback(once), ssh.KeyboardInteractive(interactive)}
}
