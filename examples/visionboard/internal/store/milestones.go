package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
)

// A Milestone is a dated step, usually toward a goal.
type Milestone struct {
	ID      int64  `json:"id"`
	Title   string `json:"title"`
	DueDate string `json:"dueDate"`
	GoalID  int64  `json:"goalId,omitempty"`
	// The roadmap that it was generated with, if any.
	RoadmapID int64    `json:"roadmapId,omitempty"`
	Tasks     int      `json:"tasks,omitempty"`
	TasksDone int      `json:"tasksDone,omitempty"`
	Goal      string   `json:"-"`
	Deleted   bool     `json:"deleted,omitempty"`
	Previous  Previous `json:"previous,omitempty"`
}

const milestonesQuery = `
	SELECT m.id, m.title, m.due_date, coalesce(goal_id, 0), roadmap_id, (SELECT count(*) FROM tasks WHERE milestone_id = m.id),
		(SELECT count(*) FROM tasks WHERE milestone_id = m.id AND status = 'done'), coalesce(g.title, '')
	FROM milestones m LEFT JOIN goals g ON g.id = goal_id WHERE m.workspace_id = ?`

// Milestones lists the workspace's, by date.
func (b Board) Milestones(ctx context.Context) ([]Milestone, error) {
	return all[Milestone](ctx, b.db.sql, milestonesQuery+` ORDER BY due_date, m.id`, b.ID)
}

// Milestone returns one milestone.
func (b Board) Milestone(ctx context.Context, id int64) (Milestone, error) {
	return b.milestone(ctx, b.db.sql, id)
}

func (b Board) milestone(ctx context.Context, q querier, id int64) (Milestone, error) {
	return one[Milestone](ctx, q, named("milestone", id), milestonesQuery+` AND m.id = ?`, b.ID, id)
}

// A MilestoneEdit changes the fields that are not nil. A GoalID of 0 means no goal.
type MilestoneEdit struct {
	Title, DueDate *string
	GoalID         *int64
}

// EditMilestone returns the milestone as it then is.
func (b Board) EditMilestone(ctx context.Context, id int64, seen Seen, edit MilestoneEdit) (Milestone, error) {
	return write(ctx, b, func(tx *sql.Tx) (after Milestone, _ string, _ error) {
		before, err := b.milestone(ctx, tx, id)
		var previous Previous
		if after = before; err == nil {
			previous, err = b.mergeInto(ctx, tx, named("milestone", id), seen, func(m *merger) {
				merge(m, "title", &after.Title, edit.Title)
				merge(m, "dueDate", &after.DueDate, edit.DueDate)
				merge(m, "goalId", &after.GoalID, edit.GoalID)
			})
		}
		if err == nil && after.GoalID != 0 {
			_, err = b.goal(ctx, tx, after.GoalID)
		}
		if err == nil {
			err = exec(ctx, tx, `UPDATE milestones SET title = ?, due_date = ?, goal_id = nullif(?, 0) WHERE id = ?`, after.Title, after.DueDate, after.GoalID, id)
		}
		if err == nil {
			after, err = b.milestone(ctx, tx, id)
			after.Previous = previous
		}
		var log changelog
		log.note(before.Title, after.Title, "renamed the milestone “%s” to “%s”", before.Title, after.Title)
		log.noteDate(after.Title, before.DueDate, after.DueDate)
		log.note(before.GoalID, after.GoalID, "put “%s” under %s", after.Title, cmp.Or(after.Goal, "no goal"))
		return after, log.String(), err
	})
}

// DeleteMilestone returns the milestone as it was, or [ErrConflict] if it has tasks.
func (b Board) DeleteMilestone(ctx context.Context, id int64) (Milestone, error) {
	return write(ctx, b, func(tx *sql.Tx) (Milestone, string, error) {
		milestone, err := b.milestone(ctx, tx, id)
		if err == nil {
			err = deleteIfEmpty(ctx, tx, &milestone)
		}
		return milestone, "deleted the milestone “" + milestone.Title + "”", err
	})
}

// CheckEmpty returns [ErrConflict] if a milestone has tasks, and so cannot be deleted.
func CheckEmpty(milestones ...Milestone) error {
	for _, m := range milestones {
		if m.Tasks > 0 {
			return fmt.Errorf("%w: the milestone “%s” still has tasks, so move or delete them first", ErrConflict, m.Title)
		}
	}
	return nil
}

func deleteIfEmpty(ctx context.Context, tx *sql.Tx, m *Milestone) error {
	if err := CheckEmpty(*m); err != nil {
		return err
	}
	m.Deleted = true
	return exec(ctx, tx, `DELETE FROM milestones WHERE id = ?`, m.ID)
}

// AddRoadmap adds milestones from their titles and dates, all or none, under a goal unless goalID is 0.
func (b Board) AddRoadmap(ctx context.Context, goalID int64, drafts []Milestone) ([]Milestone, error) {
	return write(ctx, b, func(tx *sql.Tx) ([]Milestone, string, error) {
		if goalID != 0 {
			if _, err := b.goal(ctx, tx, goalID); err != nil {
				return nil, "", err
			}
		}
		var roadmapID int64
		for _, m := range drafts {
			id, err := insert(ctx, tx, `INSERT INTO milestones VALUES (NULL, ?, nullif(?, 0), ?, ?, 0)`, b.ID, goalID, m.Title, m.DueDate)
			if err != nil {
				return nil, "", err
			}
			roadmapID = cmp.Or(roadmapID, id)
		}
		if err := exec(ctx, tx, `UPDATE milestones SET roadmap_id = ?1 WHERE id >= ?1`, roadmapID); err != nil {
			return nil, "", err
		}
		added, err := b.roadmap(ctx, tx, roadmapID)
		return added, "added a roadmap that starts with “" + drafts[0].Title + "”", err
	})
}

// Roadmap returns what is left of the milestones that were generated together.
func (b Board) Roadmap(ctx context.Context, id int64) ([]Milestone, error) {
	return b.roadmap(ctx, b.db.sql, id)
}

func (b Board) roadmap(ctx context.Context, q querier, id int64) ([]Milestone, error) {
	found, err := all[Milestone](ctx, q, milestonesQuery+` AND roadmap_id = nullif(?, 0) ORDER BY m.id`, b.ID, id)
	if err == nil && len(found) == 0 {
		err = notFound(named("roadmap", id))
	}
	return found, err
}

// UndoRoadmap deletes what is left of a roadmap's milestones, and returns them. If any has
// tasks, it deletes none and returns [ErrConflict].
func (b Board) UndoRoadmap(ctx context.Context, id int64) ([]Milestone, error) {
	return write(ctx, b, func(tx *sql.Tx) ([]Milestone, string, error) {
		milestones, err := b.roadmap(ctx, tx, id)
		if err != nil {
			return nil, "", err
		}
		for i := range milestones {
			if err := deleteIfEmpty(ctx, tx, &milestones[i]); err != nil {
				return nil, "", err
			}
		}
		return milestones, "took back the roadmap that started with “" + milestones[0].Title + "”", nil
	})
}
