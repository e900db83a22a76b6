package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// List the signed-in person's tasks, unfinished ones first.
type ListMyTasks struct {
	webmcp.Tool `name:"list_my_tasks" scope:"workspace" hints:"readonly,untrusted"`

	Status store.Status `json:"status,omitempty"` // Only tasks with this status.
	Paging
}

func listMyTasks(ctx context.Context, in ListMyTasks) (Page[store.Task], error) {
	return listTasks(ctx, ListTasks{Status: in.Status, AssigneeID: board(ctx).User.ID, Paging: in.Paging})
}

// List the whole team's tasks: unfinished ones by date, then finished ones, newest first.
type ListTasks struct {
	webmcp.Tool `name:"list_tasks" scope:"tasks" hints:"readonly,untrusted"`

	Status      store.Status `json:"status,omitempty"`                      // Only tasks with this status.
	AssigneeID  int64        `json:"assigneeId,omitempty" choices:"scope"`  // Only this member's tasks.
	MilestoneID int64        `json:"milestoneId,omitempty" choices:"scope"` // Only tasks in this milestone.
	Paging
}

func listTasks(ctx context.Context, in ListTasks) (Page[store.Task], error) {
	tasks, err := board(ctx).Tasks(ctx)
	return pageOf(slices.DeleteFunc(tasks, func(t store.Task) bool {
		return in.Status != "" && t.Status != in.Status || in.AssigneeID != 0 && t.AssigneeID != in.AssigneeID ||
			in.MilestoneID != 0 && t.MilestoneID != in.MilestoneID
	}), in.Paging), err
}

// Add a task.
type CreateTask struct {
	webmcp.Tool `name:"create_task" scope:"tasks,workspace" hints:"untrusted"`

	Title       store.Title `json:"title" jsonschema:"minLength=1,maxLength=80"` // What to do, in a few words.
	MilestoneID int64       `json:"milestoneId,omitempty" choices:"scope"`       // The milestone that it is part of, if not the next one that is due.
	AssigneeID  int64       `json:"assigneeId,omitempty" choices:"scope"`        // The member who is to do it, if not the signed-in person.
	DueDate     Date        `json:"dueDate,omitempty" jsonschema:"format=date"`  // When it is due, if not with its milestone.
}

func createTask(ctx context.Context, in CreateTask) (store.Task, error) {
	b := board(ctx)
	return b.CreateTask(ctx, store.Task{
		Title: string(in.Title), MilestoneID: in.MilestoneID, AssigneeID: cmp.Or(in.AssigneeID, b.User.ID), DueDate: string(in.DueDate),
	})
}

// Move a task to another column, and say what blocks it.
type UpdateTaskStatus struct {
	webmcp.Tool `name:"update_task_status" scope:"workspace" hints:"untrusted"`

	TaskID int64        `json:"taskId"` // From list_my_tasks or search_workspace.
	Status store.Status `json:"status"`
	Blocking
}

// Blocking is part of the input of both tools that change a task.
type Blocking struct {
	// What holds it up. Null clears this; leave it out to keep it.
	BlockedBy schema.Nullable[string] `json:"blockedBy,omitzero" jsonschema:"maxLength=120"`
	Editing
}

func updateTaskStatus(ctx context.Context, in UpdateTaskStatus) (store.Task, error) {
	return updateTask(ctx, UpdateTask{TaskID: in.TaskID, Status: &in.Status, Blocking: in.Blocking})
}

// Change a task's assignee, due date or anything else. A field that is left out keeps its value.
type UpdateTask struct {
	webmcp.Tool `name:"update_task" scope:"tasks,workspace" hints:"untrusted"`

	TaskID      int64                 `json:"taskId"`                                      // From look_up or search_workspace.
	Title       *store.Title          `json:"title" jsonschema:"minLength=1,maxLength=80"` // What to do, in a few words.
	AssigneeID  *int64                `json:"assigneeId" choices:"scope"`                  // The member who is to do it.
	DueDate     schema.Nullable[Date] `json:"dueDate,omitzero" jsonschema:"format=date"`   // When it is due. With null, it is due with its milestone.
	MilestoneID *int64                `json:"milestoneId" choices:"scope"`                 // The milestone that it is part of.
	Status      *store.Status         `json:"status"`
	Blocking
}

func updateTask(ctx context.Context, in UpdateTask) (store.Task, error) {
	return board(ctx).EditTask(ctx, in.TaskID, in.seen(), store.TaskEdit{
		Title: edited(in.Title), DueDate: edited(cleared(in.DueDate)), BlockedBy: cleared(in.BlockedBy),
		Status: in.Status, MilestoneID: in.MilestoneID, AssigneeID: in.AssigneeID,
	})
}

// Delete a task for good, with its comments and images.
type DeleteTask struct {
	webmcp.Tool `name:"delete_task" title:"Delete a task" scope:"tasks,workspace" hints:"consequential,untrusted"`

	TaskID int64 `json:"taskId" choices:"scope" jsonschema:"title=Task"` // The task to delete.
}

func deleteTask(ctx context.Context, in DeleteTask) (store.Task, error) {
	return board(ctx).DeleteTask(ctx, in.TaskID)
}
