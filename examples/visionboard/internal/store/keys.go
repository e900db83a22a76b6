package store

import (
	"context"
	"database/sql"
	"errors"
)

// Keys is a webmcp.Store, which keeps each record for a week. Its table is in migrations/005_keys.sql.
type Keys struct{ DB *DB }

// Claim stores the record if the key is free, and otherwise returns what is there.
func (k Keys) Claim(ctx context.Context, key string, record []byte) (existing []byte, err error) {
	err = k.DB.transact(ctx, func(tx *sql.Tx) error {
		if err := exec(ctx, tx, `DELETE FROM idempotency_keys WHERE expires <= datetime()`); err != nil {
			return err
		}
		err := tx.QueryRowContext(uninterrupted(ctx), `SELECT record FROM idempotency_keys WHERE key = ?`, key).Scan(&existing)
		if errors.Is(err, sql.ErrNoRows) {
			return exec(ctx, tx, `INSERT INTO idempotency_keys (key, record) VALUES (?, ?)`, key, record)
		}
		return err
	})
	return existing, err
}

// Load returns what is under the key, or nil.
func (k Keys) Load(ctx context.Context, key string) (record []byte, err error) {
	err = k.DB.sql.QueryRowContext(uninterrupted(ctx), `SELECT record FROM idempotency_keys WHERE key = ? AND expires > datetime()`, key).Scan(&record)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return record, err
}

// Save replaces what is under the key.
func (k Keys) Save(ctx context.Context, key string, record []byte) error {
	_, err := k.DB.sql.ExecContext(ctx, `REPLACE INTO idempotency_keys (key, record) VALUES (?, ?)`, key, record)
	return err
}
