package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/webmcp"
)

var templateFuncs = template.FuncMap{
	"statuses": store.Status("").Enum,
	"words":    func(value any) string { return strings.ReplaceAll(fmt.Sprint(value), "_", " ") },
}

// A view is what a workspace's templates see. They read what they need from the board.
type view struct {
	store.Board
	Ctx     context.Context
	Page    string
	Problem *webmcp.Error // with the form that was just posted

	app *app
	req *http.Request
}

// Base is the workspace's path.
func (v view) Base() string { return "/w/" + v.Slug + "/" }

// Field returns a value of the query, or of a form that was refused, so that no typing is lost.
func (v view) Field(name string) string { return v.req.FormValue(name) }

// Workspaces lists the person's.
func (v view) Workspaces() ([]store.Workspace, error) { return v.app.db.Workspaces(v.Ctx, v.User) }

// OpenTask returns the task whose dialog is open, or nil.
func (v view) OpenTask() (*store.Task, error) {
	if v.Field("task") == "" {
		return nil, nil
	}
	id, _ := strconv.ParseInt(v.Field("task"), 10, 64) // nonsense is not found
	task, err := v.Task(v.Ctx, id)
	return &task, err
}

// Call shows a person what a read-only tool tells an agent. Its input comes from the query.
func (v view) Call(tool string, fields ...string) (result map[string]any, err error) {
	input := map[string]string{}
	for _, name := range fields {
		input[name] = v.Field(name)
	}
	data, _ := json.Marshal(input) // strings always encode
	data, _ = v.app.tools.Call(v.Ctx, webmcp.Call{Tool: tool, Input: data, Source: webmcp.SourceHuman, Request: v.req}).MarshalJSON()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&result)
	return result, err
}

func (a *app) show(w http.ResponseWriter, req *http.Request, page string, problem *webmcp.Error) {
	a.render(w, webmcp.Result{Error: problem}.Status(), page, view{board(req.Context()), req.Context(), page, problem, a, req})
}

// afterForm goes back to the form's page, with the problem if there was one.
func (a *app) afterForm(page string) func(http.ResponseWriter, *http.Request, webmcp.Result) {
	return func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
		if result.Error != nil {
			a.show(w, req, page, result.Error)
			return
		}
		back := url.URL{Path: "/w/" + req.PathValue("workspace") + "/" + page, RawQuery: req.URL.RawQuery}
		http.Redirect(w, req, back.String(), http.StatusSeeOther)
	}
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
		http.Redirect(w, req, "/signin", http.StatusSeeOther)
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
