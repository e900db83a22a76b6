package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/bcrypt"
)

// A User is someone who can sign in.
type User struct {
	ID   int64
	Name string
}

//go:embed sample.sql
var sampleData string

// EnsureSample fills a database that has no users with sample accounts and workspaces.
// It reports whether the database has them.
func (db *DB) EnsureSample(ctx context.Context, password string) (has bool, err error) {
	err = db.transact(ctx, func(tx *sql.Tx) error {
		var users int
		if err := tx.QueryRowContext(uninterrupted(ctx), `SELECT count(*), coalesce(max(sample), 1) FROM users`).Scan(&users, &has); err != nil || users > 0 {
			return err
		}
		hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost) // it is no secret
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO users VALUES (1, 'owner@example.com', 'Sample Owner', ?1, 1),
				(2, 'member@example.com', 'Sample Member', ?1, 1), (3, 'viewer@example.com', 'Sample Viewer', ?1, 1);`+sampleData, string(hash))
		}
		return err
	})
	return has, err
}

// AddMember gives a user a role in a workspace, creating either as needed. An existing user keeps their password.
func (db *DB) AddMember(ctx context.Context, slug, email, password string, role Role) error {
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
	if err != nil {
		return err
	}
	name, _, _ := strings.Cut(email, "@")
	return db.transact(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `
			INSERT OR IGNORE INTO workspaces (slug, name) VALUES (?1, ?1);
			INSERT OR IGNORE INTO users (email, name, password) VALUES (?2, ?3, ?4);
			INSERT INTO members SELECT w.id, u.id, ?5 FROM workspaces w, users u WHERE w.slug = ?1 AND u.email = ?2
				ON CONFLICT DO UPDATE SET role = excluded.role`, slug, email, name, string(hash), role)
		return err
	})
}

// decoy is checked when there is no such user, so that the time taken does not tell.
var decoy = fmt.Sprintf("$2a$%02d$%s", bcrypt.DefaultCost, strings.Repeat("A", 53))

// SignIn returns a session's token, which lasts for two weeks, or [ErrNotFound].
func (db *DB) SignIn(ctx context.Context, email, password string, allowSample bool) (string, error) {
	id, hash := 0, decoy
	err := db.sql.QueryRowContext(uninterrupted(ctx), `SELECT id, password FROM users WHERE email = ? AND sample <= ?`, strings.TrimSpace(email), allowSample).Scan(&id, &hash)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return "", err
	}
	if bcrypt.CompareHashAndPassword([]byte(hash), []byte(password)) != nil {
		return "", ErrNotFound
	}
	token := rand.Text()
	_, err = db.sql.ExecContext(ctx, `DELETE FROM sessions WHERE expires < datetime();
		INSERT INTO sessions VALUES (?1, ?2, datetime('now', '+14 days'))`, hashToken(token), id)
	return token, err
}

// Session returns who a token belongs to, or [ErrNotFound].
func (db *DB) Session(ctx context.Context, token string, allowSample bool) (User, error) {
	return one[User](ctx, db.sql, "the session", `SELECT u.id, u.name FROM sessions JOIN users u ON u.id = user_id
		WHERE token_hash = ? AND expires > datetime() AND sample <= ?`, hashToken(token), allowSample)
}

// SignOut ends a session.
func (db *DB) SignOut(ctx context.Context, token string) error {
	_, err := db.sql.ExecContext(ctx, `DELETE FROM sessions WHERE token_hash = ?`, hashToken(token))
	return err
}

func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
