package store

import (
	"context"
	"database/sql"
)

// A Role is owner, member or viewer.
type Role string

// CanWrite reports whether the role may change anything.
func (r Role) CanWrite() bool { return r == "owner" || r == "member" }

// A Workspace is one that a user belongs to.
type Workspace struct {
	ID         int64
	Slug, Name string
	GoalLimit  int
	Role       Role
}

// Workspaces lists a user's.
func (db *DB) Workspaces(ctx context.Context, user User) ([]Workspace, error) {
	return all[Workspace](ctx, db.sql, `SELECT id, slug, name, goal_limit, role FROM workspaces
		JOIN members ON workspace_id = id WHERE user_id = ? ORDER BY id`, user.ID)
}

// A Board is one user's way into one workspace. Every query it makes is bound to that workspace.
type Board struct {
	Workspace
	User User
	// ViaAgent is noted in the activity log.
	ViaAgent bool

	db *DB
}

// Board returns [ErrNotFound] unless the user is a member.
func (db *DB) Board(ctx context.Context, user User, slug string) (Board, error) {
	workspace, err := one[Workspace](ctx, db.sql, "the workspace", `SELECT id, slug, name, goal_limit, role FROM workspaces
		JOIN members ON workspace_id = id WHERE user_id = ? AND slug = ?`, user.ID, slug)
	return Board{Workspace: workspace, User: user, db: db}, err
}

// write makes a change and its line in the activity log, both or neither.
func (b Board) write(ctx context.Context, change func(*sql.Tx) (what string, err error)) error {
	return b.db.transact(ctx, func(tx *sql.Tx) error {
		what, err := change(tx)
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO activity (workspace_id, user_id, via_agent, what) VALUES (?, ?, ?, ?)`, b.ID, b.User.ID, b.ViaAgent, what)
		}
		return err
	})
}

// An Activity is a line of the log.
type Activity struct {
	Who, What, At string
	ViaAgent      bool
}

// Activity returns the latest lines, newest first.
func (b Board) Activity(ctx context.Context, limit int) ([]Activity, error) {
	return all[Activity](ctx, b.db.sql, `SELECT name, what, substr(at, 1, 16), via_agent FROM activity a
		JOIN users u ON u.id = user_id WHERE workspace_id = ? ORDER BY a.id DESC LIMIT ?`, b.ID, limit)
}

// A Document is a page of text.
type Document struct {
	ID          int64
	Title, Body string
}

// Documents lists the workspace's.
func (b Board) Documents(ctx context.Context) ([]Document, error) {
	return all[Document](ctx, b.db.sql, `SELECT id, title, body FROM documents WHERE workspace_id = ? ORDER BY id`, b.ID)
}
