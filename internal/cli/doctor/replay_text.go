package doctor

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/netdrift/netdrift/internal/config"
	iosxesim "github.com/netdrift/netdrift/internal/sim/iosxe"
)

// startText plays a running configuration that was read as text. No simulator has a command line, so a good read
// is played from a backup file. A failed one meets an SSH server that gives no shell, or a folder without the file.
func startText(recorded *Target, e *Endpoint, t *config.Target) (stop func(), err error) {
	if e.Protocol == viaSSH && e.failure() != "" {
		device, err := iosxesim.Start(iosxesim.Options{NETCONF: true, Username: t.Username, Password: passwordOf(e)})
		if err != nil {
			return nil, err
		}
		t.SSH = &config.SSH{Address: device.NETCONFAddress(), Fingerprint: device.HostKeyFingerprint()}
		return device.Stop, nil
	}
	folder, err := os.MkdirTemp("", "netdrift-replay")
	if err != nil {
		return nil, err
	}
	t.Backup = &config.Backup{Folder: config.Path(folder), File: "running-config", MaxAge: time.Hour}
	if e.failure() == "" {
		if err := os.WriteFile(filepath.Join(folder, t.Backup.File), []byte(recorded.Text), 0o600); err != nil {
			return nil, errors.Join(err, os.RemoveAll(folder))
		}
	}
	return func() { _ = os.RemoveAll(folder) }, nil
}
