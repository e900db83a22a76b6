package store

import (
	"context"
	"database/sql"
	"strings"
)

// A Status is a task's column on the board.
type Status string

// These are the columns, from left to right.
const (
	Todo       Status = "todo"
	InProgress Status = "in_progress"
	Done       Status = "done"
)

// A Task is one person's piece of work in a milestone.
type Task struct {
	ID          int64  `json:"id"`
	Title       string `json:"title"`
	Status      Status `json:"status"`
	BlockedBy   string `json:"blockedBy,omitempty"`
	MilestoneID int64  `json:"milestoneId"`
	Milestone   string `json:"milestone"`
	AssigneeID  int64  `json:"assigneeId"`
	Assignee    string `json:"assignee"`
	// Without one, it is due with its milestone.
	DueDate     string `json:"dueDate,omitempty"`
	Overdue     bool   `json:"overdue,omitempty"`
	MovedLately bool   `json:"-"` // in the last week
}

const (
	taskIsDue     = `coalesce(nullif(t.due_date, ''), m.due_date)`
	taskIsOverdue = `status != 'done' AND ` + taskIsDue + ` < date()`
	tasksQuery    = `
		SELECT t.id, t.title, status, blocked_by, m.id, m.title, u.id, u.name, t.due_date, ` + taskIsOverdue + `, moved_at > datetime('now', '-7 days')
		FROM tasks t JOIN milestones m ON m.id = milestone_id JOIN users u ON u.id = assignee_id WHERE t.workspace_id = ?`
)

// Tasks lists the workspace's: those under way and then those to do, each by date, and then
// those that are done, newest first.
func (b Board) Tasks(ctx context.Context) ([]Task, error) {
	return all[Task](ctx, b.db.sql, tasksQuery+`
		ORDER BY status = 'done', status = 'todo', iif(status = 'done', moved_at, '') DESC, `+taskIsDue+`, t.id`, b.ID)
}

// Task returns one task.
func (b Board) Task(ctx context.Context, id int64) (Task, error) { return b.task(ctx, b.db.sql, id) }

func (b Board) task(ctx context.Context, q querier, id int64) (Task, error) {
	return one[Task](ctx, q, named("task", id), tasksQuery+` AND t.id = ?`, b.ID, id)
}

// CreateTask adds a task for the board's user.
func (b Board) CreateTask(ctx context.Context, milestoneID int64, title string) (Task, error) {
	return write(ctx, b, func(tx *sql.Tx) (task Task, _ string, _ error) {
		if _, err := b.milestone(ctx, tx, milestoneID); err != nil {
			return task, "", err
		}
		id, err := insert(ctx, tx, `INSERT INTO tasks (workspace_id, milestone_id, assignee_id, title) VALUES (?, ?, ?, ?)`, b.ID, milestoneID, b.User.ID, title)
		if err == nil {
			task, err = b.task(ctx, tx, id)
		}
		return task, "created the task “" + title + "”", err
	})
}

// A TaskEdit changes the fields that are not nil.
type TaskEdit struct {
	Title, BlockedBy, DueDate *string
	Status                    *Status
	MilestoneID, AssigneeID   *int64
}

// EditTask returns the task as it then is. Nothing blocks a task that is done.
func (b Board) EditTask(ctx context.Context, id int64, edit TaskEdit) (Task, error) {
	return write(ctx, b, func(tx *sql.Tx) (after Task, _ string, _ error) {
		before, err := b.task(ctx, tx, id)
		if err == nil && edit.MilestoneID != nil {
			_, err = b.milestone(ctx, tx, *edit.MilestoneID)
		}
		if err == nil && edit.AssigneeID != nil {
			_, err = b.member(ctx, tx, *edit.AssigneeID)
		}
		if err == nil {
			err = exec(ctx, tx, `UPDATE tasks SET status = coalesce(?1, status),
				moved_at = iif(coalesce(?1, status) = status, moved_at, datetime('now', 'subsec')),
				blocked_by = iif(coalesce(?1, status) = 'done', '', trim(coalesce(?2, blocked_by))),
				title = coalesce(?3, title), due_date = coalesce(?4, due_date), milestone_id = coalesce(?5, milestone_id),
				assignee_id = coalesce(?6, assignee_id) WHERE id = ?7`,
				edit.Status, edit.BlockedBy, edit.Title, edit.DueDate, edit.MilestoneID, edit.AssigneeID, id)
		}
		if err == nil {
			after, err = b.task(ctx, tx, id)
		}
		return after, taskChanges(before, after), err
	})
}

func taskChanges(before, after Task) string {
	var log changelog
	log.note(before.Title, after.Title, "renamed the task “%s” to “%s”", before.Title, after.Title)
	log.note(before.Status, after.Status, "moved “%s” to %s", after.Title, strings.ReplaceAll(string(after.Status), "_", " "))
	log.note(before.MilestoneID, after.MilestoneID, "put “%s” in “%s”", after.Title, after.Milestone)
	log.note(before.AssigneeID, after.AssigneeID, "assigned “%s” to %s", after.Title, after.Assignee)
	log.noteDate(after.Title, before.DueDate, after.DueDate)
	if after.BlockedBy == "" {
		log.note(before.BlockedBy, "", "unblocked “%s”", after.Title)
	} else {
		log.note(before.BlockedBy, after.BlockedBy, "marked “%s” as blocked: %s", after.Title, after.BlockedBy)
	}
	return log.String()
}

// DeleteTask deletes a task with its comments and images, and returns it as it was.
func (b Board) DeleteTask(ctx context.Context, id int64) (Task, error) {
	return write(ctx, b, func(tx *sql.Tx) (Task, string, error) {
		task, err := b.task(ctx, tx, id)
		if err == nil {
			err = exec(ctx, tx, `DELETE FROM tasks WHERE id = ?`, id)
		}
		return task, "deleted the task “" + task.Title + "”", err
	})
}
