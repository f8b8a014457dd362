package daemon

import (
	"context"
	"io"
	"log/slog"

	"github.com/netdrift/netdrift/internal/store/backup"
)

func (d *Daemon) writeBackup(ctx context.Context, w io.Writer) error {
	key, err := d.dir.MaskKey(slog.New(slog.DiscardHandler))
	if d.member != nil {
		key, err = d.sharedMaskKey(ctx)
	}
	if err != nil {
		return err
	}
	return backup.Write(ctx, w, backup.Stored{Bucket: d.bucket, Logs: d.logs}, key)
}
