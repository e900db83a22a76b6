package main

import (
	"context"

	"github.com/gowebmcp/sdk/webmcp"
)

// From any page, list everything of one kind, or read one thing by its ID: a task with its comments, or a document's text.
type LookUp struct {
	webmcp.Tool `name:"look_up" scope:"workspace" hints:"readonly,untrusted"`

	Kind string `json:"kind" jsonschema:"enum=goal,enum=milestone,enum=task,enum=document,enum=activity"` // What to look up.
	ID   int64  `json:"id,omitempty"`                                                                     // Leave it out to list them.
	Paging
}

// lookUp answers as the tool of the kind's own page does.
func lookUp(ctx context.Context, in LookUp) (any, error) {
	switch list := in.ID == 0; {
	case in.Kind == "goal" && list:
		return listGoals(ctx, ListGoals{Paging: in.Paging})
	case in.Kind == "goal":
		return board(ctx).Goal(ctx, in.ID)
	case in.Kind == "milestone" && list:
		return listMilestones(ctx, ListMilestones{Paging: in.Paging})
	case in.Kind == "milestone":
		return board(ctx).Milestone(ctx, in.ID)
	case in.Kind == "task" && list:
		return listTasks(ctx, ListTasks{Paging: in.Paging})
	case in.Kind == "task":
		return getTask(ctx, GetTask{TaskID: in.ID, Paging: in.Paging})
	case in.Kind == "document" && list:
		return listDocuments(ctx, ListDocuments{Paging: in.Paging})
	case in.Kind == "document":
		return readDocument(ctx, ReadDocument{DocumentID: in.ID, Paging: in.Paging})
	}
	return listActivity(ctx, ListActivity{Paging: in.Paging})
}
