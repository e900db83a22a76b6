package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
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
	// The task's own date, which update_task sets. Most tasks have none, and are due with their milestone.
	DueDate string `json:"dueDate,omitempty"`
	// When it is due: on its own date, or else on its milestone's.
	Due     string `json:"due"`
	Overdue bool   `json:"overdue,omitempty"`
	// The day on which it was first in progress, in UTC.
	Started     string   `json:"started,omitempty"`
	MovedLately bool     `json:"-"` // in the last week
	Deleted     bool     `json:"deleted,omitempty"`
	Previous    Previous `json:"previous,omitempty"`
}

// In these, ?1 is the workspace and ?2 is today.
const (
	taskIsDue     = `coalesce(nullif(t.due_date, ''), m.due_date)`
	taskIsOverdue = `status != 'done' AND ` + taskIsDue + ` < ?2`
	tasksQuery    = `
		SELECT t.id, t.title, status, blocked_by, m.id, m.title, u.id, u.name, t.due_date, ` + taskIsDue + `,
			` + taskIsOverdue + `, substr(started_at, 1, 10), moved_at > datetime('now', '-7 days')
		FROM tasks t JOIN milestones m ON m.id = milestone_id JOIN users u ON u.id = assignee_id WHERE t.workspace_id = ?1`
)

// Tasks lists the workspace's: those under way and then those to do, each by date, and then
// those that are done, newest first.
func (b Board) Tasks(ctx context.Context) ([]Task, error) {
	return all[Task](ctx, b.db.sql, tasksQuery+`
		ORDER BY status = 'done', status = 'todo', iif(status = 'done', moved_at, '') DESC, `+taskIsDue+`, t.id`, b.ID, b.today())
}

// Task returns one task.
func (b Board) Task(ctx context.Context, id int64) (Task, error) { return b.task(ctx, b.db.sql, id) }

func (b Board) task(ctx context.Context, q querier, id int64) (Task, error) {
	return one[Task](ctx, q, named("task", id), tasksQuery+` AND t.id = ?3`, b.ID, b.today(), id)
}

// CreateTask adds a task from its title, milestone, assignee and date. With no milestone, it goes into the next
// one that is due, or else the last.
func (b Board) CreateTask(ctx context.Context, task Task) (Task, error) {
	return write(ctx, b, func(tx *sql.Tx) (Task, string, error) {
		if task.MilestoneID == 0 {
			next, err := one[Milestone](ctx, tx, "a milestone", milestonesQuery+`
				ORDER BY m.due_date < ?2, abs(julianday(m.due_date) - julianday(?2)), m.id`, b.ID, b.today())
			if errors.Is(err, ErrNotFound) {
				err = fmt.Errorf("%w: a task belongs to a milestone, and there is none yet, so add one on the Roadmap page first", ErrConflict)
			}
			if task.MilestoneID = next.ID; err != nil {
				return task, "", err
			}
		}
		if err := b.checkLinks(ctx, tx, task); err != nil {
			return task, "", err
		}
		id, err := insert(ctx, tx, `INSERT INTO tasks (workspace_id, milestone_id, assignee_id, title, due_date) VALUES (?, ?, ?, ?, ?)`,
			b.ID, task.MilestoneID, task.AssigneeID, task.Title, task.DueDate)
		if err == nil {
			task, err = b.task(ctx, tx, id)
		}
		return task, "created the task “" + task.Title + "” for " + task.Assignee, err
	})
}

// checkLinks returns [ErrNotFound] unless the task's milestone and assignee are in the workspace.
func (b Board) checkLinks(ctx context.Context, tx *sql.Tx, task Task) error {
	_, milestoneErr := b.milestone(ctx, tx, task.MilestoneID)
	_, memberErr := b.member(ctx, tx, task.AssigneeID)
	return errors.Join(milestoneErr, memberErr)
}

// A TaskEdit changes the fields that are not nil.
type TaskEdit struct {
	Title, BlockedBy, DueDate *string
	Status                    *Status
	MilestoneID, AssigneeID   *int64
}

// EditTask returns the task as it then is. Nothing blocks a task that is done.
func (b Board) EditTask(ctx context.Context, id int64, seen Seen, edit TaskEdit) (Task, error) {
	return write(ctx, b, func(tx *sql.Tx) (after Task, _ string, _ error) {
		before, err := b.task(ctx, tx, id)
		var previous Previous
		if after = before; err == nil {
			previous, err = b.mergeInto(ctx, tx, named("task", id), seen, func(m *merger) {
				merge(m, "title", &after.Title, edit.Title)
				merge(m, "status", &after.Status, edit.Status)
				merge(m, "blockedBy", &after.BlockedBy, edit.BlockedBy)
				merge(m, "dueDate", &after.DueDate, edit.DueDate)
				merge(m, "milestoneId", &after.MilestoneID, edit.MilestoneID)
				merge(m, "assigneeId", &after.AssigneeID, edit.AssigneeID)
				if after.Status == Done && after.BlockedBy == before.BlockedBy {
					replace(m, "blockedBy", &after.BlockedBy, "")
				}
			})
		}
		if err == nil && after.Status == Done && strings.TrimSpace(after.BlockedBy) != "" {
			err = fmt.Errorf("%w: a task that is done cannot be blocked, so give it another status or clear the blocker", ErrConflict)
		}
		if err == nil {
			err = b.checkLinks(ctx, tx, after)
		}
		if err == nil {
			err = exec(ctx, tx, `UPDATE tasks SET status = ?1, moved_at = iif(?1 = status, moved_at, datetime('now', 'subsec')),
				started_at = iif(started_at = '' AND ?1 = 'in_progress', datetime(), started_at),
				blocked_by = trim(?2), title = ?3, due_date = ?4, milestone_id = ?5, assignee_id = ?6 WHERE id = ?7`,
				after.Status, after.BlockedBy, after.Title, after.DueDate, after.MilestoneID, after.AssigneeID, id)
		}
		if err == nil {
			after, err = b.task(ctx, tx, id)
			after.Previous = previous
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
		task.Deleted = true
		return task, "deleted the task “" + task.Title + "”", err
	})
}
