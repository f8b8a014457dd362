package main

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/atomicfile"
	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/web/filter"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// parsePast reads a time, a date or how long ago it was.
func parsePast(flag, text string) (time.Time, error) {
	if age, err := config.ParseDuration(text); err == nil {
		return time.Now().Add(-age), nil
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, time.Local); err == nil {
		return day, nil
	}
	at, err := parseTime(flag, text)
	if err != nil {
		return time.Time{}, fmt.Errorf("%w, or how long ago it was, such as 90d", err)
	}
	return at.AsTime(), nil
}

// parsePeriod reads --since and --until. One that is not given is the zero time.
func parsePeriod(sinceText, untilText string) (since, until time.Time, err error) {
	if sinceText != "" {
		if since, err = parsePast("--since", sinceText); err != nil {
			return since, until, err
		}
	}
	if untilText != "" {
		if until, err = parsePast("--until", untilText); err != nil {
			return since, until, err
		}
		if until.Before(since) {
			return since, until, fmt.Errorf("--since %s is later than --until %s", sinceText, untilText)
		}
	}
	if since.After(time.Now()) {
		return since, until, fmt.Errorf("--since %s is in the future", sinceText)
	}
	return since, until, nil
}

// rowFlags adds the flags that choose rows of the history, and returns what gives the API's parameters for them.
func rowFlags(cmd *cobra.Command, defaultSince string) func() (url.Values, error) {
	chosen := selectorFlags(cmd)
	since := cmd.Flags().String("since", defaultSince, "only from this `time` on: a date, a time, or how long ago, such as 90d")
	until := cmd.Flags().String("until", "", "only up to this `time`")
	author := cmd.Flags().String("author", "", "only what somebody did whose name matches this `glob`")
	var rowType string
	choiceFlag(cmd, &rowType, "type", "", "only rows of this `type`", filter.Types...)
	return func() (url.Values, error) {
		query := chosen.findingFilter()
		query.Set("author", *author)
		query.Set("type", rowType)
		from, to, err := parsePeriod(*since, *until)
		if err != nil {
			return nil, err
		}
		for name, at := range map[string]time.Time{"since": from, "until": to} {
			if !at.IsZero() {
				query.Set(name, at.Format(time.RFC3339Nano))
			}
		}
		return query, nil
	}
}

func newHistoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history",
		Short: "List who changed what, and when",
		Long: `History lists findings, changes, acceptances, silences and repairs, newest first, with their values,
authors and reasons. It also lists when a target or an intent could not be read.`,
		Example: `  netdrift history --target edge-1 --since 90d
  netdrift history --author alice --severity critical --output json`,
		Args: cobra.NoArgs,
	}
	daemon, rows, out := daemonFlags(cmd), rowFlags(cmd, ""), outputFlags(cmd)
	limit := cmd.Flags().Int("limit", 100, "the `number` of rows to list")
	pageToken := cmd.Flags().String("page-token", "", "go on after the rows that ended with this `token`")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		query, err := rows()
		if err != nil {
			return err
		}
		if *limit < 1 {
			return errors.New("--limit must be at least 1")
		}
		client, err := daemon.client()
		if err != nil {
			return err
		}
		defer client.Close()

		const maxPageSize = 1000
		all := &pb.History{NextPageToken: *pageToken}
		for more := true; more; more = all.NextPageToken != "" && len(all.Events) < *limit {
			query.Set("page_token", all.NextPageToken)
			query.Set("page_size", strconv.Itoa(min(*limit-len(all.Events), maxPageSize)))
			page, err := client.History(cmd.Context(), query)
			if err != nil {
				return err
			}
			all.Events, all.NextPageToken = append(all.Events, page.GetEvents()...), page.GetNextPageToken()
		}
		if out.json() {
			return report.JSON(cmd.OutOrStdout(), all)
		}
		return out.printer(cmd).History(all)
	}
	return cmd
}

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write the history of a period as one HTML file, or as CSV",
		Long: `Report writes what was watched, when it could not be seen, who changed what, and what was done about it.
The HTML needs no other file, and lists the latest rows of each sort. The CSV has every row.`,
		Example: `  netdrift report --since 90d --out quarter.html
  netdrift report --since 2026-01-01 --until 2026-04-01 --label site=ams --out quarter.csv`,
		Args: cobra.NoArgs,
	}
	daemon, rows := daemonFlags(cmd), rowFlags(cmd, "90d")
	var format string
	choiceFlag(cmd, &format, "output", "o", "the `format`, if the file's name does not end in it", "html", "csv")
	out := cmd.Flags().String("out", "-", "the `file` to write, readable by you alone")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		query, err := rows()
		if err != nil {
			return err
		}
		if format == "" && strings.HasSuffix(strings.ToLower(*out), ".csv") {
			format = "csv"
		}
		query.Set("format", format)
		client, err := daemon.client()
		if err != nil {
			return err
		}
		defer client.Close()
		body, err := client.Report(cmd.Context(), query)
		if err != nil {
			return err
		}
		defer body.Close()
		return writeOut(cmd, *out, body)
	}
	return cmd
}

// writeOut copies to a file that only its owner may read, or for "-" to standard output. It leaves no half of a file.
func writeOut(cmd *cobra.Command, path string, content io.Reader) error {
	if path == "-" {
		_, err := io.Copy(cmd.OutOrStdout(), content)
		return err
	}
	return atomicfile.Copy(path, content)
}

// configurationAt asks the daemon for a target's configuration at the time that a flag gives.
func configurationAt(cmd *cobra.Command, daemon *daemonAddress, target, flag, text string) ([]byte, error) {
	at, err := parsePast(flag, text)
	if err != nil {
		return nil, err
	}
	client, err := daemon.client()
	if err != nil {
		return nil, err
	}
	defer client.Close()
	return client.Configuration(cmd.Context(), target, at)
}

// takeFromHistory gives a diff its target's configuration at two times as the baseline and the live file.
// The result removes those files.
func takeFromHistory(cmd *cobra.Command, daemon *daemonAddress, diff *check.Diff, since, until string) (remove func(), err error) {
	if diff.Target == "" {
		return nil, errors.New("--since needs the name of a --target")
	}
	if _, _, err := parsePeriod(since, until); err != nil {
		return nil, err
	}
	earlier, err := configurationAt(cmd, daemon, diff.Target, "--since", since)
	if err != nil {
		return nil, err
	}
	later, err := configurationAt(cmd, daemon, diff.Target, "--until", until)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "netdrift")
	if err != nil {
		return nil, err
	}
	remove = func() { _ = os.RemoveAll(folder) } // The system clears what is left.
	diff.Baseline, diff.Live = filepath.Join(folder, "since"), filepath.Join(folder, "until")
	if err := errors.Join(os.WriteFile(diff.Baseline, earlier, 0o600), os.WriteFile(diff.Live, later, 0o600)); err != nil {
		remove()
		return nil, err
	}
	return remove, nil
}
