package store

import (
	"context"
	"database/sql"
	"time"
)

// A Role says what a member may do.
type Role string

// Owners and members may do the same things, and a viewer may only read.
const (
	RoleOwner  Role = "owner"
	RoleMember Role = "member"
	RoleViewer Role = "viewer"
)

// CanWrite reports whether the role may change anything.
func (r Role) CanWrite() bool { return r == RoleOwner || r == RoleMember }

// A Workspace is one that a user belongs to.
type Workspace struct {
	ID         int64
	Slug, Name string
	GoalLimit  int
	Role       Role
}

const workspacesQuery = `SELECT id, slug, name, goal_limit, role FROM workspaces JOIN members ON workspace_id = id WHERE user_id = ?`

// Workspaces lists a user's.
func (db *DB) Workspaces(ctx context.Context, user User) ([]Workspace, error) {
	return all[Workspace](ctx, db.sql, workspacesQuery+` ORDER BY id`, user.ID)
}

// A Board is one user's way into one workspace. Every query it makes is bound to that workspace.
type Board struct {
	Workspace
	User User
	// ViaAgent is noted in the activity log.
	ViaAgent bool
	// Now is in the user's time zone, whose date says what is overdue.
	Now time.Time

	db *DB
}

// Board returns [ErrNotFound] unless the user is a member.
func (db *DB) Board(ctx context.Context, user User, slug string, zone *time.Location) (Board, error) {
	workspace, err := one[Workspace](ctx, db.sql, "the workspace", workspacesQuery+` AND slug = ?`, user.ID, slug)
	return Board{Workspace: workspace, User: user, Now: time.Now().In(zone), db: db}, err
}

func (b Board) today() string { return b.Now.Format(time.DateOnly) }

// A Member is a person in a workspace.
type Member struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Role Role   `json:"role"`
}

const membersQuery = `SELECT id, name, role FROM users JOIN members ON user_id = id WHERE workspace_id = ?`

// Members lists the workspace's, by name.
func (b Board) Members(ctx context.Context) ([]Member, error) {
	return all[Member](ctx, b.db.sql, membersQuery+` ORDER BY name, id`, b.ID)
}

func (b Board) member(ctx context.Context, q querier, id int64) (Member, error) {
	return one[Member](ctx, q, named("member", id), membersQuery+` AND id = ?`, b.ID, id)
}

// write makes a change and its line in the activity log, both or neither. The change returns
// what it did, in words, or "" if there was nothing to do.
func write[Row any](ctx context.Context, b Board, change func(*sql.Tx) (_ Row, what string, _ error)) (row Row, err error) {
	err = b.db.transact(ctx, func(tx *sql.Tx) error {
		var what string
		row, what, err = change(tx)
		if err == nil && what != "" {
			err = exec(ctx, tx, `INSERT INTO activity (workspace_id, user_id, via_agent, what) VALUES (?, ?, ?, ?)`, b.ID, b.User.ID, b.ViaAgent, what)
		}
		return err
	})
	return row, err
}
