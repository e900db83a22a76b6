package main

import (
	"context"
	"slices"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/advisor"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
)

const pageSize = 6

// Paging is part of the input of every list.
type Paging struct {
	Page int `json:"page,omitempty" description:"Which page of results." jsonschema:"default=1,minimum=1,maximum=100000"`
}

// A Page is part of a list.
type Page[T any] struct {
	Items    []T `json:"items"`
	Total    int `json:"total"`
	NextPage int `json:"nextPage,omitempty"`
}

func pageOf[T any](items []T, p Paging) Page[T] {
	page := Page[T]{Total: len(items), Items: items[min((p.Page-1)*pageSize, len(items)):min(p.Page*pageSize, len(items))]}
	if p.Page*pageSize < len(items) {
		page.NextPage = p.Page + 1
	}
	return page
}

// Found is a page of a search's hits.
type Found struct {
	Method advisor.Method `json:"method"`
	Page[store.Hit]
}

// handlers serve agents, forms and pages alike.
type handlers struct{ advisor advisor.Advisor }

func (h handlers) searchWorkspace(ctx context.Context, in SearchWorkspace) (Found, error) {
	hits, method, err := h.advisor.Search(ctx, board(ctx), in.Query)
	return Found{method, pageOf(hits, in.Paging)}, err
}

func (handlers) listMyTasks(ctx context.Context, in ListMyTasks) (Page[store.Task], error) {
	b := board(ctx)
	tasks, err := b.Tasks(ctx)
	return pageOf(slices.DeleteFunc(tasks, func(t store.Task) bool {
		return t.AssigneeID != b.User.ID || in.Status != "" && t.Status != in.Status
	}), in.Paging), err
}

func (handlers) updateTaskStatus(ctx context.Context, in UpdateTaskStatus) (store.Task, error) {
	if in.BlockedBy.Present && in.BlockedBy.Value == nil {
		in.BlockedBy.Value = new("")
	}
	return board(ctx).MoveTask(ctx, in.TaskID, in.Status, in.BlockedBy.Value)
}

func (h handlers) getStandupDigest(ctx context.Context, _ GetStandupDigest) (advisor.Digest, error) {
	return h.advisor.Digest(ctx, board(ctx))
}

func (h handlers) getExecutiveSummary(ctx context.Context, _ GetExecutiveSummary) (advisor.Summary, error) {
	return h.advisor.Summary(ctx, board(ctx))
}

func (handlers) listGoals(ctx context.Context, in ListGoals) (Page[store.Goal], error) {
	goals, err := board(ctx).Goals(ctx)
	return pageOf(slices.DeleteFunc(goals, func(g store.Goal) bool {
		return in.Health != "" && g.Health != in.Health || in.Status != "" && g.Status != in.Status
	}), in.Paging), err
}

func (handlers) createGoal(ctx context.Context, in CreateGoal) (store.Goal, error) {
	return board(ctx).CreateGoal(ctx, in.Title, in.Objective, in.TargetDate)
}

func (handlers) createTask(ctx context.Context, in CreateTask) (store.Task, error) {
	return board(ctx).CreateTask(ctx, in.MilestoneID, in.Title)
}

func (h handlers) generateRoadmap(ctx context.Context, in GenerateRoadmap) (advisor.Roadmap, error) {
	return h.advisor.Roadmap(ctx, board(ctx), in.GoalID, in.Description)
}

func (handlers) commentOnTask(ctx context.Context, in CommentOnTask) (store.Comment, error) {
	return board(ctx).AddComment(ctx, in.TaskID, in.Text)
}
