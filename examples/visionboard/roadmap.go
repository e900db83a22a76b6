package main

import (
	"context"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/advisor"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// List the milestones by date, with how many of their tasks are done.
type ListMilestones struct {
	webmcp.Tool `name:"list_milestones" scope:"roadmap,tasks" hints:"readonly,untrusted"`
	Paging
}

func listMilestones(ctx context.Context, in ListMilestones) (Page[store.Milestone], error) {
	milestones, err := board(ctx).Milestones(ctx)
	return pageOf(milestones, in.Paging), err
}

// Draft dated milestones from a description, one after another from today, and add them to the roadmap.
type GenerateRoadmap struct {
	webmcp.Tool `name:"generate_roadmap" scope:"roadmap"`

	// One step to a line, in order, as in "Build the prototype (3 weeks)". Days and months work too; with no time, a step takes 2 weeks.
	Description string `json:"description" jsonschema:"minLength=1,maxLength=2000"`
	// The goal that they serve.
	GoalID int64 `json:"goalId,omitempty" choices:"scope"`
}

func (h advised) generateRoadmap(ctx context.Context, in GenerateRoadmap) (advisor.Roadmap, error) {
	return h.advisor.Roadmap(ctx, board(ctx), in.GoalID, in.Description)
}

// Take back a generated roadmap, by deleting its milestones. None of them may have tasks.
type UndoRoadmap struct {
	webmcp.Tool `name:"undo_roadmap" title:"Take back a roadmap" scope:"roadmap" hints:"consequential,untrusted"`

	RoadmapID int64 `json:"roadmapId" choices:"scope" jsonschema:"title=Roadmap"` // From generate_roadmap or list_milestones.
}

func undoRoadmap(ctx context.Context, in UndoRoadmap) ([]store.Milestone, error) {
	return board(ctx).UndoRoadmap(ctx, in.RoadmapID)
}

// Change a milestone. A field that is left out keeps its value.
type UpdateMilestone struct {
	webmcp.Tool `name:"update_milestone" scope:"roadmap" hints:"untrusted"`

	MilestoneID int64                  `json:"milestoneId" choices:"scope"`                 // The milestone to change.
	Title       *store.Title           `json:"title" jsonschema:"minLength=1,maxLength=80"` // The step in a few words.
	DueDate     *Date                  `json:"dueDate" jsonschema:"format=date"`            // When it is due.
	GoalID      schema.Nullable[int64] `json:"goalId,omitzero" choices:"scope"`             // The goal that it serves, or null for none.
	Editing
}

func updateMilestone(ctx context.Context, in UpdateMilestone) (store.Milestone, error) {
	return board(ctx).EditMilestone(ctx, in.MilestoneID, in.seen(), store.MilestoneEdit{
		Title: edited(in.Title), DueDate: edited(in.DueDate), GoalID: cleared(in.GoalID),
	})
}

// Delete a milestone for good. Its tasks must be moved or deleted first.
type DeleteMilestone struct {
	webmcp.Tool `name:"delete_milestone" title:"Delete a milestone" scope:"roadmap" hints:"consequential,untrusted"`

	MilestoneID int64 `json:"milestoneId" choices:"scope" jsonschema:"title=Milestone"` // The milestone to delete.
}

func deleteMilestone(ctx context.Context, in DeleteMilestone) (store.Milestone, error) {
	return board(ctx).DeleteMilestone(ctx, in.MilestoneID)
}
