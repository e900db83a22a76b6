package main

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/advisor"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

//go:generate go tool webmcp-gen -func tools -out web/webmcp

// A page offers a tool by rendering its scope, and renders the scopes that end in
// "edit" only for those who may write. That is a courtesy: canWrite is the guard.
type (
	SearchWorkspace struct {
		webmcp.Tool `name:"search_workspace" scope:"workspace" hints:"readonly,untrusted" description:"Search this workspace's goals, milestones, tasks, documents and comments. Gives their IDs."`

		Query string `json:"query" description:"A few words; there are no operators." jsonschema:"minLength=1,maxLength=200"`
		Paging
	}
	ListMyTasks struct {
		webmcp.Tool `name:"list_my_tasks" scope:"workspace" hints:"readonly,untrusted" description:"List the signed-in person's tasks, unfinished ones first."`

		Status store.Status `json:"status,omitempty" description:"Only tasks with this status."`
		Paging
	}
	UpdateTaskStatus struct {
		webmcp.Tool `name:"update_task_status" scope:"edit" hints:"untrusted" description:"Move a task to another column, and say what blocks it."`

		TaskID    int64                   `json:"taskId" description:"From list_my_tasks or search_workspace."`
		Status    store.Status            `json:"status"`
		BlockedBy schema.Nullable[string] `json:"blockedBy,omitzero" description:"What holds it up. Null clears this; leave it out to keep it." jsonschema:"maxLength=120"`
	}
	GetStandupDigest struct {
		webmcp.Tool `name:"get_standup_digest" scope:"workspace" hints:"readonly,untrusted" description:"Sum up the team's tasks: completed in the last week, in flight, and blocked."`
	}
	GetExecutiveSummary struct {
		webmcp.Tool `name:"get_executive_summary" scope:"workspace" hints:"readonly,untrusted" description:"Sum up the health of the workspace's goals, with risks and recommendations."`
	}
	ListGoals struct {
		webmcp.Tool `name:"list_goals" scope:"goals" hints:"readonly,untrusted" description:"List the workspace's goals with their health, status and progress."`

		Health store.Health `json:"health,omitempty" description:"Only goals with this health."`
		Status store.Stage  `json:"status,omitempty" description:"Only goals with this status."`
		Paging
	}
	CreateGoal struct {
		webmcp.Tool `name:"create_goal" scope:"goals-edit" description:"Add a goal. The workspace's plan limits how many may be unfinished."`

		Title      string `json:"title" description:"The goal in a few words." jsonschema:"minLength=1,maxLength=80"`
		Objective  string `json:"objective" description:"What success looks like." jsonschema:"minLength=1,maxLength=500"`
		TargetDate string `json:"targetDate,omitempty" description:"When it should be met." jsonschema:"format=date"`
	}
	CreateTask struct {
		webmcp.Tool `name:"create_task" scope:"tasks-edit" hints:"untrusted" description:"Add a task to a milestone, for the signed-in person."`

		Title       string `json:"title" description:"What to do, in a few words." jsonschema:"minLength=1,maxLength=80"`
		MilestoneID int64  `json:"milestoneId" description:"From list_my_tasks or search_workspace."`
	}
	GenerateRoadmap struct {
		webmcp.Tool `name:"generate_roadmap" scope:"roadmap-edit" description:"Draft dated milestones from a description, and add them to the roadmap."`

		Description string `json:"description" description:"The steps in order, in plain text. Each may say how many weeks it takes." jsonschema:"minLength=1,maxLength=2000"`
		GoalID      int64  `json:"goalId,omitempty" description:"The goal that they serve, from search_workspace."`
	}
	CommentOnTask struct {
		webmcp.Tool `name:"comment_on_task" scope:"task-edit" description:"Comment on the task whose dialog is open."`

		TaskID int64  `json:"taskId" from:"scope"`
		Text   string `json:"text" description:"The comment." jsonschema:"minLength=1,maxLength=2000"`
	}
)

func tools(a advisor.Advisor) *webmcp.Registry {
	r := webmcp.New(webmcp.WithCaller(identify), webmcp.WithErrorMapper(mapError), webmcp.WithRateLimit(600, time.Minute))
	h, writers, slow := handlers{a}, webmcp.Authorize(canWrite), webmcp.Timeout(80*time.Second)
	webmcp.Handle(r, h.searchWorkspace, slow)
	webmcp.Handle(r, h.listMyTasks)
	webmcp.Handle(r, h.updateTaskStatus, writers)
	webmcp.Handle(r, h.getStandupDigest, slow)
	webmcp.Handle(r, h.getExecutiveSummary, slow)
	webmcp.Handle(r, h.listGoals)
	webmcp.Handle(r, h.createGoal, writers)
	webmcp.Handle(r, h.createTask, writers)
	webmcp.Handle(r, h.generateRoadmap, writers, slow)
	webmcp.Handle(r, h.commentOnTask, writers)
	r.SetBundle(web)
	return r
}

func (in CreateGoal) Validate() error {
	return errors.Join(notBlank("title", in.Title), notBlank("objective", in.Objective))
}

func (in CreateTask) Validate() error { return notBlank("title", in.Title) }

func (in CommentOnTask) Validate() error { return notBlank("text", in.Text) }

// notBlank is code and not a pattern, since some models' APIs reject the pattern for it.
func notBlank(field, text string) error {
	if strings.TrimSpace(text) == "" {
		return schema.Fault{Path: field, Message: "must not be blank"}
	}
	return nil
}

func canWrite(ctx context.Context) error {
	if b := board(ctx); !b.Role.CanWrite() {
		return webmcp.Errorf(webmcp.CodeForbidden, "A %s cannot change this workspace. Its owner can give another role.", b.Role)
	}
	return nil
}

func mapError(err error) *webmcp.Error {
	switch {
	case errors.Is(err, store.ErrNotFound):
		return webmcp.Errorf(webmcp.CodeNotFound, "In this workspace, %v. search_workspace gives IDs.", err)
	case errors.Is(err, store.ErrPlanLimit):
		return webmcp.Errorf("PLAN_LIMIT", "Not added, as %v.", err)
	case errors.Is(err, model.ErrFailed):
		return &webmcp.Error{Code: "MODEL_FAILED", Status: http.StatusBadGateway, Message: "Try again later: " + err.Error() + "."}
	}
	return nil
}
