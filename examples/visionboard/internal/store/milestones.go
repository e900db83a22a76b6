package store

import (
	"context"
	"database/sql"
	"fmt"
)

// A Milestone is a dated step, usually toward a goal.
type Milestone struct {
	ID      int64  `json:"id"`
	Title   string `json:"title"`
	DueDate string `json:"dueDate"`
	GoalID  int64  `json:"-"` // 0 for none
	Done    int    `json:"-"`
	Total   int    `json:"-"`
}

// Milestones lists the workspace's, by date.
func (b Board) Milestones(ctx context.Context) ([]Milestone, error) {
	return all[Milestone](ctx, b.db.sql, `
		SELECT m.id, m.title, due_date, coalesce(goal_id, 0), count(t.id) FILTER (WHERE status = 'done'), count(t.id)
		FROM milestones m LEFT JOIN tasks t ON t.milestone_id = m.id WHERE m.workspace_id = ? GROUP BY m.id ORDER BY due_date, m.id`, b.ID)
}

// AddMilestones adds all of them or none, under a goal unless goalID is 0, and fills in their IDs.
func (b Board) AddMilestones(ctx context.Context, goalID int64, milestones []Milestone) error {
	return b.write(ctx, func(tx *sql.Tx) (string, error) {
		if goalID != 0 {
			if _, err := b.goal(ctx, tx, goalID); err != nil {
				return "", err
			}
		}
		for i, m := range milestones {
			row := tx.QueryRowContext(ctx, `INSERT INTO milestones VALUES (NULL, ?, nullif(?, 0), ?, ?) RETURNING id`, b.ID, goalID, m.Title, m.DueDate)
			if err := row.Scan(&milestones[i].ID); err != nil {
				return "", err
			}
		}
		return fmt.Sprintf("added a roadmap that starts with “%s”", milestones[0].Title), nil
	})
}
