package store

import (
	"context"
	"database/sql"
)

// A Comment is on a task.
type Comment struct {
	ID       int64  `json:"id"`
	TaskID   int64  `json:"taskId"`
	Author   string `json:"author"`
	Text     string `json:"text"`
	ViaAgent bool   `json:"viaAgent,omitempty"`
}

// Comments lists a task's, newest first.
func (b Board) Comments(ctx context.Context, taskID int64) ([]Comment, error) {
	return all[Comment](ctx, b.db.sql, `SELECT c.id, task_id, name, text, via_agent FROM comments c
		JOIN users u ON u.id = author_id WHERE workspace_id = ? AND task_id = ? ORDER BY c.id DESC`, b.ID, taskID)
}

// AddComment comments on a task.
func (b Board) AddComment(ctx context.Context, taskID int64, text string) (Comment, error) {
	return write(ctx, b, func(tx *sql.Tx) (Comment, string, error) {
		comment := Comment{TaskID: taskID, Author: b.User.Name, Text: text, ViaAgent: b.ViaAgent}
		task, err := b.task(ctx, tx, taskID)
		if err == nil {
			comment.ID, err = insert(ctx, tx, `INSERT INTO comments VALUES (NULL, ?, ?, ?, ?, ?)`, b.ID, taskID, b.User.ID, b.ViaAgent, text)
		}
		return comment, "commented on “" + task.Title + "”", err
	})
}
