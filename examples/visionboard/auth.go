package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
	_ "time/tzdata" // for a server that has no zones of its own

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/webmcp"
)

const sessionCookie = "visionboard"

type boardKey struct{}

// board returns the signed-in person's view of the workspace in the request's URL.
// The URL, and not the session, names the workspace, so each tab keeps to its own.
func board(ctx context.Context) store.Board {
	b, _ := ctx.Value(boardKey{}).(store.Board)
	b.ViaAgent = webmcp.CallFrom(ctx).Source == webmcp.SourceAgent
	return b
}

func identify(req *http.Request) webmcp.Caller {
	b := board(req.Context())
	return webmcp.Caller{User: fmt.Sprint(b.User.ID), Tenant: b.Slug}
}

// A refuser answers a request that is turned away: with a page, or with a result for an agent.
type refuser func(http.ResponseWriter, *http.Request, *webmcp.Error)

func refuseCall(w http.ResponseWriter, req *http.Request, err *webmcp.Error) {
	webmcp.Result{Error: err}.ServeHTTP(w, req)
}

// members lets through those who are signed in and belong to the workspace.
func (a *app) members(refuse refuser, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		user, err := a.user(req)
		if errors.Is(err, store.ErrNotFound) {
			refuse(w, req, webmcp.Errorf(webmcp.CodeUnauthenticated, "The person is signed out. Ask them to sign in."))
			return
		}
		var b store.Board
		if err == nil {
			b, err = a.db.Board(req.Context(), user, req.PathValue("workspace"), zoneOf(req))
		}
		if err != nil {
			refuse(w, req, explain(err))
			return
		}
		next.ServeHTTP(w, req.WithContext(context.WithValue(req.Context(), boardKey{}, b)))
	})
}

// zoneOf returns the person's time zone, which the page's script keeps in a cookie, or else UTC.
func zoneOf(req *http.Request) *time.Location {
	if cookie, err := req.Cookie("zone"); err == nil {
		if zone, err := time.LoadLocation(cookie.Value); err == nil {
			return zone
		}
	}
	return time.UTC
}

func (a *app) user(req *http.Request) (store.User, error) {
	cookie, err := req.Cookie(sessionCookie)
	if err != nil {
		return store.User{}, store.ErrNotFound
	}
	return a.db.Session(req.Context(), cookie.Value, a.sample)
}

// home leads to the person's first workspace, or to the sign-in page.
func (a *app) home(w http.ResponseWriter, req *http.Request) {
	var workspaces []store.Workspace
	user, err := a.user(req)
	if err == nil {
		workspaces, err = a.db.Workspaces(req.Context(), user)
	}
	switch {
	case len(workspaces) > 0:
		http.Redirect(w, req, "/w/"+workspaces[0].Slug+"/", http.StatusSeeOther)
	case err == nil || errors.Is(err, store.ErrNotFound):
		http.Redirect(w, req, "/signin", http.StatusSeeOther)
	default:
		a.refusePage(w, req, explain(err))
	}
}
