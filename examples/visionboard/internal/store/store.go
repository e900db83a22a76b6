// Package store keeps VisionBoard's data in SQLite. It knows nothing of HTTP or WebMCP.
//
// All of a workspace's data is reached through a [Board], which one gets only by
// being a member.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"

	_ "modernc.org/sqlite" // the driver
)

// Errors whose text is fit to show. They are wrapped with the particulars.
var (
	ErrNotFound  = errors.New("not found")
	ErrConflict  = errors.New("nothing was changed")
	ErrPlanLimit = errors.New("the plan's limit is reached")
)

//go:embed migrations
var migrations embed.FS

// A DB is an open database.
type DB struct{ sql *sql.DB }

// Open opens or creates the file, and brings it up to date. A write that has returned is on disk.
func Open(ctx context.Context, path string) (*DB, error) {
	const options = "?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=foreign_keys(1)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"
	pool, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+options)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(8)
	db := &DB{pool}
	if err := db.transact(ctx, func(tx *sql.Tx) error { return migrate(ctx, tx) }); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), db.Close())
	}
	return db, nil
}

// Close closes the database.
func (db *DB) Close() error { return db.sql.Close() }

// migrate runs the files that the database has not had; its user_version counts those it has.
func migrate(ctx context.Context, tx *sql.Tx) error {
	files, _ := fs.Glob(migrations, "migrations/*.sql") // fails only on a bad pattern
	var version int
	if err := tx.QueryRowContext(uninterrupted(ctx), "PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version < 0 || version > len(files) {
		return fmt.Errorf("its format is version %d, and this program knows up to %d; run a newer VisionBoard", version, len(files))
	}
	for i := version; i < len(files); i++ {
		script, _ := migrations.ReadFile(files[i]) // Glob has just found it
		if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", script, i+1)); err != nil {
			return fmt.Errorf("%s: %w", files[i], err)
		}
	}
	return nil
}

func (db *DB) transact(ctx context.Context, do func(*sql.Tx) error) error {
	tx, err := db.sql.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := do(tx); err != nil {
		return err
	}
	return tx.Commit()
}
