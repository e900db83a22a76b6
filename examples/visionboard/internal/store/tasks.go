package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// A Status is a task's column on the board.
type Status string

// Enum lists the statuses.
func (Status) Enum() []Status { return []Status{"todo", "in_progress", "done"} }

// A Task is one person's piece of work in a milestone.
type Task struct {
	ID          int64  `json:"id"`
	Title       string `json:"title"`
	Status      Status `json:"status"`
	BlockedBy   string `json:"blockedBy,omitempty"`
	MilestoneID int64  `json:"milestoneId"`
	Milestone   string `json:"milestone"`
	AssigneeID  int64  `json:"-"`
	Assignee    string `json:"-"`
	Overdue     bool   `json:"overdue,omitempty"`
	MovedLately bool   `json:"-"` // in the last week
}

const tasksQuery = `
	SELECT t.id, t.title, status, blocked_by, m.id, m.title, u.id, u.name,
		status != 'done' AND due_date < date(), moved_at > datetime('now', '-7 days')
	FROM tasks t JOIN milestones m ON m.id = milestone_id JOIN users u ON u.id = assignee_id WHERE t.workspace_id = ?`

// Tasks lists the workspace's: those under way, then those to do, then those done.
func (b Board) Tasks(ctx context.Context) ([]Task, error) {
	return all[Task](ctx, b.db.sql, tasksQuery+` ORDER BY status = 'done', status = 'todo', due_date, t.id`, b.ID)
}

// Task returns one task.
func (b Board) Task(ctx context.Context, id int64) (Task, error) { return b.task(ctx, b.db.sql, id) }

func (b Board) task(ctx context.Context, q querier, id int64) (Task, error) {
	return one[Task](ctx, q, fmt.Sprint("task ", id), tasksQuery+` AND t.id = ?`, b.ID, id)
}

// CreateTask adds a task for the board's user.
func (b Board) CreateTask(ctx context.Context, milestoneID int64, title string) (task Task, err error) {
	err = b.write(ctx, func(tx *sql.Tx) (string, error) {
		made, err := one[Task](ctx, tx, fmt.Sprint("milestone ", milestoneID), `
			INSERT INTO tasks (workspace_id, milestone_id, assignee_id, title)
			SELECT workspace_id, id, ?, ? FROM milestones WHERE workspace_id = ? AND id = ? RETURNING id`, b.User.ID, title, b.ID, milestoneID)
		if err == nil {
			task, err = b.task(ctx, tx, made.ID)
		}
		return "created the task “" + title + "”", err
	})
	return task, err
}

// MoveTask sets a task's status, and what blocks it unless blockedBy is nil. Nothing blocks a task that is done.
func (b Board) MoveTask(ctx context.Context, id int64, status Status, blockedBy *string) (task Task, err error) {
	err = b.write(ctx, func(tx *sql.Tx) (string, error) {
		_, err := tx.ExecContext(ctx, `UPDATE tasks SET status = ?1, moved_at = iif(status = ?1, moved_at, datetime()),
			blocked_by = iif(?1 = 'done', '', coalesce(?2, blocked_by)) WHERE workspace_id = ?3 AND id = ?4`, status, blockedBy, b.ID, id)
		if err == nil {
			task, err = b.task(ctx, tx, id)
		}
		return fmt.Sprintf("moved “%s” to %s", task.Title, strings.ReplaceAll(string(status), "_", " ")), err
	})
	return task, err
}

// A Comment is on a task.
type Comment struct {
	ID       int64  `json:"id"`
	TaskID   int64  `json:"taskId"`
	Author   string `json:"-"`
	Text     string `json:"-"`
	ViaAgent bool   `json:"-"`
}

// Comments lists a task's, oldest first.
func (b Board) Comments(ctx context.Context, taskID int64) ([]Comment, error) {
	return all[Comment](ctx, b.db.sql, `SELECT c.id, task_id, name, text, via_agent FROM comments c
		JOIN users u ON u.id = author_id WHERE workspace_id = ? AND task_id = ? ORDER BY c.id`, b.ID, taskID)
}

// AddComment comments on a task.
func (b Board) AddComment(ctx context.Context, taskID int64, text string) (comment Comment, err error) {
	err = b.write(ctx, func(tx *sql.Tx) (string, error) {
		task, err := b.task(ctx, tx, taskID)
		if err == nil {
			comment, err = one[Comment](ctx, tx, "the comment", `INSERT INTO comments VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id, task_id`,
				b.ID, taskID, b.User.ID, b.ViaAgent, text)
		}
		return "commented on “" + task.Title + "”", err
	})
	return comment, err
}
