package main

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
)

// maxSignInBytes leaves room for the longest document, which the sign-in form may be carrying.
const maxSignInBytes = 512 << 10

// A signInView is what the sign-in page shows.
type signInView struct {
	Sample, Wrong bool
	Email         string
	// Next is where to go afterwards.
	Next string
	// Ended reports that a form was posted after the session had ended. Unsaved has its fields,
	// which are posted to Next once the person has signed in.
	Ended   bool
	Unsaved url.Values
}

// askToSignIn answers a request that has no session, and loses nothing that was typed.
func (a *app) askToSignIn(w http.ResponseWriter, req *http.Request) {
	if req.Method != http.MethodPost {
		http.Redirect(w, req, "/signin?"+url.Values{"next": {req.URL.RequestURI()}}.Encode(), http.StatusSeeOther)
		return
	}
	req.Body = http.MaxBytesReader(w, req.Body, maxSignInBytes)
	v := signInView{Sample: a.sample, Ended: true, Next: req.URL.RequestURI()}
	if req.ParseForm() == nil && len(req.PostForm) > 0 {
		v.Unsaved = req.PostForm
	} else { // a file cannot be carried, so go back to its page
		v.Next = path.Dir(req.URL.Path) + "/" + pageOfForm(path.Base(req.URL.Path)) + "?" + req.URL.RawQuery
	}
	a.render(w, http.StatusUnauthorized, "signin", v)
}

func pageOfForm(formPath string) string {
	for _, route := range formRoutes {
		if route.path == formPath {
			return route.page
		}
	}
	return ""
}

// nextOf returns where a sign-in leads, which is never another site.
func nextOf(req *http.Request) string {
	if next := req.URL.Query().Get("next"); strings.HasPrefix(next, "/w/") && !strings.ContainsAny(next, `\`) && !strings.Contains(next, "/..") {
		return next
	}
	return ""
}

func (a *app) signInPage(w http.ResponseWriter, req *http.Request) {
	a.render(w, http.StatusOK, "signin", signInView{Sample: a.sample, Next: nextOf(req), Ended: req.URL.Query().Has("ended")})
}

func (a *app) signIn(w http.ResponseWriter, req *http.Request) {
	req.Body = http.MaxBytesReader(w, req.Body, maxSignInBytes)
	email, password := req.PostFormValue("email"), req.PostFormValue("password")
	unsaved := req.PostForm
	unsaved.Del("email")
	unsaved.Del("password")
	carries := len(unsaved) > 0 && nextOf(req) != ""

	token, err := a.db.SignIn(req.Context(), email, password, a.sample)
	switch {
	case errors.Is(err, store.ErrNotFound):
		a.render(w, http.StatusUnauthorized, "signin", signInView{a.sample, true, email, nextOf(req), carries, unsaved})
	case err != nil:
		a.refusePage(w, req, explain(err))
	case carries:
		// The browser posts the same fields again, and the tool ignores the two that it does not have.
		setSession(w, req, token)
		http.Redirect(w, req, nextOf(req), http.StatusTemporaryRedirect)
	default:
		setSession(w, req, token)
		http.Redirect(w, req, cmp.Or(nextOf(req), "/"), http.StatusSeeOther)
	}
}

func (a *app) signOut(w http.ResponseWriter, req *http.Request) {
	if cookie, err := req.Cookie(sessionCookie); err == nil {
		if err := a.db.SignOut(req.Context(), cookie.Value); err != nil {
			a.refusePage(w, req, explain(err))
			return
		}
	}
	setSession(w, req, "")
	http.Redirect(w, req, "/", http.StatusSeeOther)
}

// setSession keeps a token for two weeks, or with "" deletes the cookie.
func setSession(w http.ResponseWriter, req *http.Request, token string) {
	seconds := 14 * 24 * 60 * 60
	if token == "" {
		seconds = -1
	}
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie, Value: token, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: req.TLS != nil || req.Header.Get("X-Forwarded-Proto") == "https",
	})
}
