package backend

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/lib/pq"

	"github.com/netdrift/netdrift/intent"
)

// PostgresOptions are the settings of Terraform's pg backend. What the address leaves out comes from the PG… variables.
type PostgresOptions struct {
	Schema    string // "terraform_remote_state" by default
	Table     string // "states" by default
	Workspace string // a name or a glob; "default" by default

	connection string // the backend's conn_str, which need not be a URL
}

// postgresBackend is a row of Terraform's pg backend, or all that match a glob. Documents are named SCHEMA/WORKSPACE.
type postgresBackend struct {
	objectSet
	db    *sql.DB
	table string // quoted
}

func openPostgres(opts Options) (*postgresBackend, error) {
	config, err := pq.NewConfig(cmp.Or(opts.Postgres.connection, opts.Location))
	if err != nil {
		return nil, errors.New("write the source as postgres://USER@HOST/DATABASE, with the parameters that libpq takes") // The cause may quote a password.
	}
	config.User = cmp.Or(opts.Username, config.User)
	schema := cmp.Or(opts.Postgres.Schema, os.Getenv("PG_SCHEMA_NAME"), "terraform_remote_state")
	table := cmp.Or(opts.Postgres.Table, os.Getenv("PG_TABLE_NAME"), "states")
	p := &postgresBackend{table: pq.QuoteIdentifier(schema) + "." + pq.QuoteIdentifier(table)}
	p.objectSet = objectSet{prefix: schema + "/", pattern: cmp.Or(opts.Postgres.Workspace, "default"), listKeys: p.listKeys}
	if err := p.check(); err != nil {
		return nil, err
	}
	p.db = sql.OpenDB(postgresConnector{config, opts.Password})
	p.db.SetMaxOpenConns(2)
	return p, nil
}

// postgresConnector reads the password for each connection, so that it can rotate.
type postgresConnector struct {
	config   pq.Config
	password Secret
}

func (c postgresConnector) Connect(ctx context.Context) (driver.Conn, error) {
	password, err := reveal(c.password)
	if err != nil {
		return nil, err
	}
	c.config.Password = cmp.Or(password, c.config.Password)
	connector, err := pq.NewConnectorConfig(c.config)
	if err != nil {
		return nil, err
	}
	return connector.Connect(ctx)
}

func (postgresConnector) Driver() driver.Driver { return &pq.Driver{} }

func (p *postgresBackend) listKeys(ctx context.Context, _ string) ([]string, error) {
	var names []string
	err := p.db.QueryRowContext(ctx, `SELECT array_agg(name) FROM `+p.table).Scan(pq.Array(&names))
	return names, postgresError(err)
}

func (p *postgresBackend) read(ctx context.Context, name, known string) (io.ReadCloser, string, error) {
	query := `SELECT md5(state), CASE WHEN md5(state) = $2 THEN '' ELSE state END
		FROM (SELECT coalesce(data, '') AS state FROM ` + p.table + ` WHERE name = $1) AS found`
	var version, state string
	if err := p.db.QueryRowContext(ctx, query, p.key(name), known).Scan(&version, &state); err != nil {
		return nil, "", postgresError(err)
	}
	if version == known {
		return nil, "", errUnchanged
	}
	return io.NopCloser(strings.NewReader(state)), version, nil
}

// lock looks for an advisory lock on the row's id or, before the row exists, on a negative number.
// It cannot tell a plan from an apply, since the backend keeps no info.
func (p *postgresBackend) lock(ctx context.Context, name string) LockState {
	query := `SELECT EXISTS (
		SELECT FROM pg_locks AS l
		JOIN pg_database AS d ON d.oid = l.database AND d.datname = current_database()
		CROSS JOIN LATERAL (SELECT l.classid::bigint << 32 | l.objid::bigint AS key) AS k
		LEFT JOIN ` + p.table + ` AS s ON s.name = $1
		WHERE l.locktype = 'advisory' AND l.granted AND l.objsubid = 1 AND (k.key = s.id OR s.id IS NULL AND k.key < 0))`
	var held bool
	switch err := p.db.QueryRowContext(ctx, query, p.key(name)).Scan(&held); {
	case err != nil:
		return LockUnknown
	case held:
		return LockApply
	}
	return LockFree
}

func (p *postgresBackend) close() error { return p.db.Close() }

// postgresError gives an error one of our causes, with the name of its SQLSTATE.
func postgresError(err error) error {
	refusal, answered := errors.AsType[*pq.Error](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sql.ErrNoRows):
		return fmt.Errorf("%w: there is no such workspace", intent.ErrAbsent)
	case !answered:
		return transportError(err)
	}
	cause := intent.ErrUnreachable
	switch refusal.Code.Name() {
	case "insufficient_privilege", "invalid_password", "invalid_authorization_specification":
		cause = intent.ErrDenied
	case "undefined_table", "invalid_schema_name", "invalid_catalog_name":
		cause = intent.ErrAbsent
	}
	return fmt.Errorf("%w: the server answered %s (%s)", cause, refusal.Code, refusal.Code.Name())
}
