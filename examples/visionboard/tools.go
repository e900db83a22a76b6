package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/advisor"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

//go:generate go tool webmcp-gen -func tools -out web/webmcp -comments

// tools is all that an agent can do, and every write that a person can make. Each tool is
// declared beside its handler, in the file named for its page, and is described by its comments.
//
// A page offers a tool by rendering its scope. A viewer's agent is not offered what canWrite
// would refuse, and is refused all the same if it asks.
func tools(db *store.DB, a advisor.Advisor, options ...webmcp.Option) *webmcp.Registry {
	r := webmcp.New(append(options,
		webmcp.WithCaller(identify),
		webmcp.WithErrorMapper(mapError),
		webmcp.WithStore(store.Keys{DB: db}),
		webmcp.WithRateLimit(600, time.Minute),
		webmcp.WithAuthorizedOnly(),
		webmcp.WithRefresh(),
		webmcp.WithBroadcast(),
	)...)
	h, writers, slow := advised{a}, webmcp.Authorize(canWrite), webmcp.Timeout(80*time.Second)

	webmcp.Handle(r, getTeam)
	webmcp.Handle(r, lookUp)
	webmcp.Handle(r, listActivity)
	webmcp.Handle(r, h.searchWorkspace, slow)
	webmcp.Handle(r, h.getStandupDigest, slow)
	webmcp.Handle(r, h.getExecutiveSummary, slow)

	webmcp.Handle(r, listGoals)
	webmcp.Handle(r, createGoal, writers)
	webmcp.Handle(r, updateGoal, writers)
	webmcp.Handle(r, deleteGoal, writers, webmcp.ConfirmWith(askToDeleteGoal))

	webmcp.Handle(r, listMilestones)
	webmcp.Handle(r, h.generateRoadmap, writers, slow)
	webmcp.Handle(r, undoRoadmap, writers, webmcp.ConfirmWith(askToUndoRoadmap))
	webmcp.Handle(r, updateMilestone, writers)
	webmcp.Handle(r, deleteMilestone, writers, webmcp.ConfirmWith(askToDeleteMilestone))

	webmcp.Handle(r, listMyTasks)
	webmcp.Handle(r, listTasks)
	webmcp.Handle(r, getTask)
	webmcp.Handle(r, createTask, writers)
	webmcp.Handle(r, updateTaskStatus, writers)
	webmcp.Handle(r, updateTask, writers)
	webmcp.Handle(r, deleteTask, writers, webmcp.ConfirmWith(askToDeleteTask))
	webmcp.Handle(r, commentOnTask, writers)
	webmcp.Handle(r, addComment, writers)
	webmcp.Handle(r, attachImage, writers)
	webmcp.Handle(r, askForImage, writers)
	webmcp.Handle(r, deleteImage, writers, webmcp.ConfirmWith(askToDeleteImage))

	webmcp.Handle(r, listDocuments)
	webmcp.Handle(r, readDocument)
	webmcp.Handle(r, createDocument, writers)
	webmcp.Handle(r, updateDocument, writers)

	r.SetBundle(web)
	return r
}

// advised has the handlers that may ask a model.
type advised struct{ advisor advisor.Advisor }

func canWrite(ctx context.Context) error {
	if b := board(ctx); !b.Role.CanWrite() {
		return webmcp.Errorf(webmcp.CodeForbidden, "A %s cannot change this workspace. Its owner can give another role.", b.Role)
	}
	return nil
}

func mapError(err error) *webmcp.Error {
	switch conflict, isConflict := errors.AsType[store.Conflict](err); {
	case isConflict:
		problem := webmcp.Errorf(webmcp.CodeConflict, "Nothing was saved, as %v. Weigh their change. To replace it, give their value in was.", err)
		for _, name := range slices.Sorted(maps.Keys(conflict)) {
			problem.Faults = append(problem.Faults, schema.Fault{Path: name, Message: fmt.Sprintf("now begins %.500q", conflict[name])})
		}
		return problem
	case errors.Is(err, store.ErrNotFound):
		return webmcp.Errorf(webmcp.CodeNotFound, "In this workspace, %v. Someone may have deleted it.", err)
	case errors.Is(err, store.ErrConflict):
		return webmcp.Errorf(webmcp.CodeConflict, "%s.", capitalised(err.Error()))
	case errors.Is(err, store.ErrPlanLimit):
		return webmcp.Errorf("PLAN_LIMIT", "Not added, as %v.", err)
	case errors.Is(err, model.ErrFailed):
		return &webmcp.Error{Code: "MODEL_FAILED", Status: http.StatusBadGateway, Message: "Nothing was written, as " + err.Error() + ". Try again later."}
	}
	return nil
}
