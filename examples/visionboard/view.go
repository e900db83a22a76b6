package main

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/advisor"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/webmcp"
)

// shownItems is how many lines of a long list a person sees at a time.
const shownItems = 15

var templateFuncs = template.FuncMap{
	"words":    words,
	"statuses": func() []store.Status { return []store.Status{store.Todo, store.InProgress, store.Done} },
	"choices":  choicesOf,
	"roadmaps": roadmapChoices,
	"required": func(f field) field {
		f.Required = true
		return f
	},
	"among": func(choices []webmcp.Choice, f field) field {
		f.Choices = choices
		return f
	},
}

func words(value any) string { return strings.ReplaceAll(fmt.Sprint(value), "_", " ") }

// A view is what a workspace's templates see. They read what they need from the board.
type view struct {
	store.Board
	Ctx  context.Context
	Page string
	// Open is the goal, milestone, task or document whose dialog is open, or nil.
	Open any
	// Notice is a problem that belongs to no form on the page.
	Notice string

	refused refusal
	app     *app
	req     *http.Request
}

// Base is the workspace's path.
func (v view) Base() string { return "/w/" + v.Slug + "/" }

// Address is where the page can be fetched again, which a refused form's address cannot.
func (v view) Address() string { return v.Base() + v.Page + v.query() }

func (v view) query() string { return strings.TrimSuffix("?"+v.req.URL.RawQuery, "?") }

// Query returns a value from the address.
func (v view) Query(name string) string { return v.req.URL.Query().Get(name) }

// Refused reports whether a tool's form has just been refused.
func (v view) Refused(tool string) bool { return v.refused.tool == tool }

// Workspaces lists the person's.
func (v view) Workspaces() ([]store.Workspace, error) { return v.app.db.Workspaces(v.Ctx, v.User) }

// opened returns what the address says is open, as in tasks?task=7, or nil.
func (v view) opened() (any, error) {
	kind := map[string]string{"goals": "goal", "roadmap": "milestone", "tasks": "task", "documents": "document"}[v.Page]
	if kind == "" || v.Query(kind) == "" {
		return nil, nil
	}
	id, _ := strconv.ParseInt(v.Query(kind), 10, 64) // nonsense is not found
	switch kind {
	case "goal":
		return v.Goal(v.Ctx, id)
	case "milestone":
		return v.Milestone(v.Ctx, id)
	case "task":
		return v.Task(v.Ctx, id)
	}
	return v.Document(v.Ctx, id)
}

// A Pager has the addresses of the pages on either side of one in a long list.
type Pager struct{ Previous, Next string }

type shownPage[T any] struct {
	Page[T]
	Pager
}

func shownPageOf[T any](v view, items []T) shownPage[T] {
	query := v.req.URL.Query()
	number, _ := strconv.Atoi(query.Get("page")) // nonsense is the first page
	number = max(number, 1)
	address := func(page int) string {
		if page == 0 {
			return ""
		}
		query.Set("page", strconv.Itoa(page))
		return v.Base() + v.Page + "?" + query.Encode()
	}
	page := cutPage(items, number, func(rest []T) int { return min(shownItems, len(rest)) })
	return shownPage[T]{page, Pager{address(number - 1), address(page.NextPage)}}
}

// Log returns a page of the activity log.
func (v view) Log() (shownPage[store.Activity], error) {
	lines, err := v.Activity(v.Ctx)
	return shownPageOf(v, lines), err
}

// Thread returns a page of a task's comments.
func (v view) Thread(taskID int64) (shownPage[store.Comment], error) {
	comments, err := v.Comments(v.Ctx, taskID)
	return shownPageOf(v, comments), err
}

type shownSearch struct {
	advisor.Making
	shownPage[advisor.Hit]
}

// Search returns a page of the hits for the address's query.
func (v view) Search() (shownSearch, error) {
	query := fmt.Sprintf("%.200s", strings.TrimSpace(v.Query("query")))
	if query == "" {
		return shownSearch{Making: advisor.Making{Method: advisor.ByWords}}, nil
	}
	hits, making, err := v.app.advisor.Search(v.Ctx, v.Board, query)
	return shownSearch{making, shownPageOf(v, hits)}, err
}

// HasModel reports whether a model can write reports and roadmaps.
func (v view) HasModel() bool { return v.app.advisor.Model.Chat != "" }

type reports struct {
	Digest  advisor.Digest
	Summary advisor.Summary
}

// Reports are computed unless the address asks for the model's, so that the page never waits for it unasked.
func (v view) Reports() (reports, error) {
	var writer advisor.Advisor
	if v.Query("by") == "model" {
		writer = v.app.advisor
	}
	digest, digestErr := writer.Digest(v.Ctx, v.Board)
	summary, summaryErr := writer.Summary(v.Ctx, v.Board)
	return reports{digest, summary}, errors.Join(digestErr, summaryErr)
}
