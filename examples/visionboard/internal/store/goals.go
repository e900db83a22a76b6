package store

import (
	"context"
	"database/sql"
	"fmt"
)

// Health says whether a goal will be met.
type Health string

// A goal is at risk with a blocked or overdue task, and off track past its date.
const (
	OnTrack  Health = "on_track"
	AtRisk   Health = "at_risk"
	OffTrack Health = "off_track"
)

// A Stage is how far a goal has come.
type Stage string

// A goal is completed once each of its milestones has tasks, and all of them are done.
const (
	Planned   Stage = "planned"
	Active    Stage = "active"
	Completed Stage = "completed"
)

// A Goal is what a workspace aims for. Its health, status and progress follow from its tasks.
type Goal struct {
	ID         int64  `json:"id"`
	Title      string `json:"title"`
	Objective  string `json:"objective"`
	TargetDate string `json:"targetDate,omitempty"`
	Health     Health `json:"health"`
	Status     Stage  `json:"status"`
	// The percentage of its tasks that are done. A milestone with no tasks counts as one that is not.
	Progress int `json:"progress"`
	// How many of its tasks are blocked or overdue.
	Troubled int      `json:"troubledTasks,omitempty"`
	Deleted  bool     `json:"deleted,omitempty"`
	Previous Previous `json:"previous,omitempty"`
}

// In the join, a milestone with no tasks has one row, which is never done. ?1 is the workspace, and ?2 today.
const goalsQuery = `
	SELECT id, title, objective, target_date,
		CASE WHEN total > 0 AND done = total THEN 'on_track' WHEN target_date != '' AND target_date < ?2 THEN 'off_track'
			WHEN troubled THEN 'at_risk' ELSE 'on_track' END,
		CASE WHEN total > 0 AND done = total THEN 'completed' WHEN begun THEN 'active' ELSE 'planned' END AS stage,
		100 * done / max(total, 1), troubled
	FROM (
		SELECT g.*, count(m.id) AS total, count(t.id) FILTER (WHERE status = 'done') AS done, max(status != 'todo') AS begun,
			count(t.id) FILTER (WHERE blocked_by != '' OR ` + taskIsOverdue + `) AS troubled
		FROM goals g LEFT JOIN milestones m ON m.goal_id = g.id LEFT JOIN tasks t ON t.milestone_id = m.id
		WHERE g.workspace_id = ?1 GROUP BY g.id
	)`

// Goals lists the workspace's.
func (b Board) Goals(ctx context.Context) ([]Goal, error) {
	return all[Goal](ctx, b.db.sql, goalsQuery+` ORDER BY id`, b.ID, b.today())
}

// Goal returns one goal.
func (b Board) Goal(ctx context.Context, id int64) (Goal, error) { return b.goal(ctx, b.db.sql, id) }

func (b Board) goal(ctx context.Context, q querier, id int64) (Goal, error) {
	return one[Goal](ctx, q, named("goal", id), goalsQuery+` WHERE id = ?3`, b.ID, b.today(), id)
}

// CreateGoal returns [ErrPlanLimit] if the workspace has as many unfinished goals as its plan allows.
func (b Board) CreateGoal(ctx context.Context, title, objective, targetDate string) (Goal, error) {
	return write(ctx, b, func(tx *sql.Tx) (goal Goal, _ string, _ error) {
		unfinished, err := all[Goal](ctx, tx, goalsQuery+` WHERE stage != 'completed'`, b.ID, b.today())
		if err != nil {
			return goal, "", err
		}
		if len(unfinished) >= b.GoalLimit {
			return goal, "", fmt.Errorf("%w: it allows %d unfinished goals, so complete or delete one first", ErrPlanLimit, b.GoalLimit)
		}
		id, err := insert(ctx, tx, `INSERT INTO goals VALUES (NULL, ?, ?, ?, ?)`, b.ID, title, objective, targetDate)
		if err == nil {
			goal, err = b.goal(ctx, tx, id)
		}
		return goal, "created the goal “" + title + "”", err
	})
}

// A GoalEdit changes the fields that are not nil.
type GoalEdit struct{ Title, Objective, TargetDate *string }

// EditGoal returns the goal as it then is.
func (b Board) EditGoal(ctx context.Context, id int64, seen Seen, edit GoalEdit) (Goal, error) {
	return write(ctx, b, func(tx *sql.Tx) (after Goal, _ string, _ error) {
		before, err := b.goal(ctx, tx, id)
		var previous Previous
		if after = before; err == nil {
			previous, err = b.mergeInto(ctx, tx, named("goal", id), seen, func(m *merger) {
				merge(m, "title", &after.Title, edit.Title)
				merge(m, "objective", &after.Objective, edit.Objective)
				merge(m, "targetDate", &after.TargetDate, edit.TargetDate)
			})
		}
		if err == nil {
			err = exec(ctx, tx, `UPDATE goals SET title = ?, objective = ?, target_date = ? WHERE id = ?`, after.Title, after.Objective, after.TargetDate, id)
		}
		if err == nil {
			after, err = b.goal(ctx, tx, id)
			after.Previous = previous
		}
		var log changelog
		log.note(before.Title, after.Title, "renamed the goal “%s” to “%s”", before.Title, after.Title)
		log.note(before.Objective, after.Objective, "reworded the objective of “%s”", after.Title)
		log.noteDate(after.Title, before.TargetDate, after.TargetDate)
		return after, log.String(), err
	})
}

// DeleteGoal returns the goal as it was. Its milestones stay, with no goal.
func (b Board) DeleteGoal(ctx context.Context, id int64) (Goal, error) {
	return write(ctx, b, func(tx *sql.Tx) (Goal, string, error) {
		goal, err := b.goal(ctx, tx, id)
		if err == nil {
			err = exec(ctx, tx, `UPDATE milestones SET goal_id = NULL WHERE goal_id = ?1; DELETE FROM goals WHERE id = ?1`, id)
		}
		goal.Deleted = true
		return goal, "deleted the goal “" + goal.Title + "”", err
	})
}
