package main

import (
	"context"
	"slices"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// List the workspace's goals with their health, status and progress.
type ListGoals struct {
	webmcp.Tool `name:"list_goals" scope:"goals" hints:"readonly,untrusted"`

	Health store.Health `json:"health,omitempty"` // Only goals with this health.
	Status store.Stage  `json:"status,omitempty"` // Only goals with this status.
	Paging
}

func listGoals(ctx context.Context, in ListGoals) (Page[store.Goal], error) {
	goals, err := board(ctx).Goals(ctx)
	return pageOf(slices.DeleteFunc(goals, func(g store.Goal) bool {
		return in.Health != "" && g.Health != in.Health || in.Status != "" && g.Status != in.Status
	}), in.Paging), err
}

// Add a goal. The workspace's plan limits how many may be unfinished.
type CreateGoal struct {
	webmcp.Tool `name:"create_goal" scope:"goals,workspace"`

	Title      store.Title `json:"title" jsonschema:"minLength=1,maxLength=80"`    // The goal in a few words.
	Objective  string      `json:"objective,omitempty" jsonschema:"maxLength=500"` // What success looks like.
	TargetDate Date        `json:"targetDate,omitempty" jsonschema:"format=date"`  // When it should be met.
}

func createGoal(ctx context.Context, in CreateGoal) (store.Goal, error) {
	return board(ctx).CreateGoal(ctx, string(in.Title), in.Objective, string(in.TargetDate))
}

// Change a goal. A field that is left out keeps its value.
type UpdateGoal struct {
	webmcp.Tool `name:"update_goal" scope:"goals,workspace" hints:"untrusted"`

	GoalID     int64                   `json:"goalId" choices:"scope"`                        // The goal to change.
	Title      *store.Title            `json:"title" jsonschema:"minLength=1,maxLength=80"`   // The goal in a few words.
	Objective  schema.Nullable[string] `json:"objective,omitzero" jsonschema:"maxLength=500"` // What success looks like. Null clears this.
	TargetDate schema.Nullable[Date]   `json:"targetDate,omitzero" jsonschema:"format=date"`  // When it should be met. Null clears this.
	Editing
}

func updateGoal(ctx context.Context, in UpdateGoal) (store.Goal, error) {
	return board(ctx).EditGoal(ctx, in.GoalID, in.seen(), store.GoalEdit{
		Title: edited(in.Title), Objective: cleared(in.Objective), TargetDate: edited(cleared(in.TargetDate)),
	})
}

// Delete a goal for good. Its milestones and their tasks stay.
type DeleteGoal struct {
	webmcp.Tool `name:"delete_goal" title:"Delete a goal" scope:"goals" hints:"consequential,untrusted"`

	GoalID int64 `json:"goalId" choices:"scope" jsonschema:"title=Goal"` // The goal to delete.
}

func deleteGoal(ctx context.Context, in DeleteGoal) (store.Goal, error) {
	return board(ctx).DeleteGoal(ctx, in.GoalID)
}
