package store

import (
	"context"
	"database/sql"
	"fmt"
)

// Health says whether a goal will be met: at risk with a blocked or overdue task, off track past its date.
type Health string

// Enum lists the kinds of health.
func (Health) Enum() []Health { return []Health{"on_track", "at_risk", "off_track"} }

// A Stage is how far a goal has come.
type Stage string

// Enum lists the stages.
func (Stage) Enum() []Stage { return []Stage{"planned", "active", "completed"} }

// A Goal is what a workspace aims for. Its health, status and progress follow from its tasks.
type Goal struct {
	ID         int64  `json:"id"`
	Title      string `json:"title"`
	Objective  string `json:"-"`
	TargetDate string `json:"targetDate,omitempty"`
	Health     Health `json:"health"`
	Status     Stage  `json:"status"`
	Progress   int    `json:"progress" description:"The percentage of its tasks that are done."`
}

const goalsQuery = `
	SELECT id, title, objective, target_date,
		CASE WHEN total > 0 AND done = total THEN 'on_track' WHEN target_date != '' AND target_date < date() THEN 'off_track'
			WHEN troubled THEN 'at_risk' ELSE 'on_track' END,
		CASE WHEN total > 0 AND done = total THEN 'completed' WHEN begun THEN 'active' ELSE 'planned' END AS stage,
		100 * done / max(total, 1)
	FROM (
		SELECT g.*, count(t.id) AS total, count(t.id) FILTER (WHERE status = 'done') AS done, max(status != 'todo') AS begun,
			max(status != 'done' AND (blocked_by != '' OR due_date < date())) AS troubled
		FROM goals g LEFT JOIN milestones m ON m.goal_id = g.id LEFT JOIN tasks t ON t.milestone_id = m.id
		WHERE g.workspace_id = ? GROUP BY g.id
	)`

// Goals lists the workspace's.
func (b Board) Goals(ctx context.Context) ([]Goal, error) {
	return all[Goal](ctx, b.db.sql, goalsQuery+` ORDER BY id`, b.ID)
}

func (b Board) goal(ctx context.Context, q querier, id int64) (Goal, error) {
	return one[Goal](ctx, q, fmt.Sprint("goal ", id), goalsQuery+` WHERE id = ?`, b.ID, id)
}

// CreateGoal returns [ErrPlanLimit] if the workspace has as many unfinished goals as its plan allows.
func (b Board) CreateGoal(ctx context.Context, title, objective, targetDate string) (goal Goal, err error) {
	err = b.write(ctx, func(tx *sql.Tx) (string, error) {
		open, err := all[Goal](ctx, tx, goalsQuery+` WHERE stage != 'completed'`, b.ID)
		if err != nil {
			return "", err
		}
		if len(open) >= b.GoalLimit {
			return "", fmt.Errorf("%w: it allows %d unfinished goals, so complete one first", ErrPlanLimit, b.GoalLimit)
		}
		if err := tx.QueryRowContext(ctx, `INSERT INTO goals VALUES (NULL, ?, ?, ?, ?) RETURNING id`, b.ID, title, objective, targetDate).Scan(&goal.ID); err != nil {
			return "", err
		}
		goal, err = b.goal(ctx, tx, goal.ID)
		return "created the goal “" + title + "”", err
	})
	return goal, err
}
