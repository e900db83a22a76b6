package main

import (
	"bytes"
	"errors"
	"log/slog"
	"net/http"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/webmcp"
)

// show renders a page of the workspace. The overview is the page "".
func (a *app) show(w http.ResponseWriter, req *http.Request, page string, refused refusal) {
	v := view{Board: board(req.Context()), Ctx: req.Context(), Page: page, refused: refused, app: a, req: req}
	status := refused.Status()
	open, err := v.opened()
	switch {
	case errors.Is(err, store.ErrNotFound):
		status, v.Notice = http.StatusNotFound, mapError(err).Message
	case err != nil:
		a.refusePage(w, req, explain(err))
		return
	default:
		v.Open = open
	}
	// A viewer's page has no forms, and no page has one for update_task_status.
	if refused.Error != nil && (!v.Role.CanWrite() || refused.tool == "update_task_status") {
		v.Notice = forPeople(refused.Error)
	}
	if page == "" {
		page = "overview"
	}
	a.render(w, status, page, v)
}

func (a *app) render(w http.ResponseWriter, status int, name string, data any) {
	var page bytes.Buffer
	if err := a.templates.ExecuteTemplate(&page, name+".html", data); err != nil {
		problem := explain(err)
		status = webmcp.Result{Error: problem}.Status()
		page.Reset()
		_ = a.templates.ExecuteTemplate(&page, "problem.html", problem) // it only prints the message
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // fails only if the client has gone
}

func (a *app) refusePage(w http.ResponseWriter, req *http.Request, problem *webmcp.Error) {
	if problem.Code == webmcp.CodeUnauthenticated {
		a.askToSignIn(w, req)
		return
	}
	a.render(w, webmcp.Result{Error: problem}.Status(), "problem", problem)
}

// explain words an error from outside a tool.
func explain(err error) *webmcp.Error {
	if errors.Is(err, store.ErrNotFound) {
		return webmcp.Errorf(webmcp.CodeNotFound, "That does not exist, or is in a workspace that this account does not belong to.")
	}
	slog.Error("serving a request", "error", err)
	return webmcp.Errorf(webmcp.CodeInternal, "Something went wrong on the server.")
}
