package main

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// Any name signs in with this password, so the example is not for a public address.
const samplePassword = "expenses"

const sessionCookie = "expenses"

// Say who is signed in.
type WhoAmI struct {
	webmcp.Tool `name:"who_am_i" hints:"readonly"`
}

// An Account is who is signed in.
type Account struct {
	Name string `json:"name,omitempty"` // Absent if nobody is.
}

// Sign the person in. They are asked for their password.
type SignIn struct {
	webmcp.Tool `name:"sign_in" title:"Sign in"`

	Name     string `json:"name" jsonschema:"minLength=1,maxLength=40"` // The person's user name.
	Password string `json:"password" from:"person" secret:"true" jsonschema:"title=Password"`
}

// Sign the person out.
type SignOut struct {
	webmcp.Tool `name:"sign_out"`
}

// sessions stands where your app has its own session middleware.
type sessions struct{ users sync.Map }

func (s *sessions) caller(req *http.Request) webmcp.Caller {
	stored, _ := s.users.Load(tokenOf(req))
	user, _ := stored.(string)
	return webmcp.Caller{User: user}
}

func tokenOf(req *http.Request) string {
	if cookie, err := req.Cookie(sessionCookie); err == nil {
		return cookie.Value
	}
	return ""
}

func (s *sessions) signIn(ctx context.Context, in SignIn) (Account, error) {
	if in.Password != samplePassword {
		return Account{}, schema.Fault{Path: "password", Message: "is not right"}
	}
	token := rand.Text()
	s.users.Store(token, in.Name)
	webmcp.SetCookie(ctx, &http.Cookie{Name: sessionCookie, Value: token, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return Account{in.Name}, nil
}

func (s *sessions) signOut(ctx context.Context, _ SignOut) (Account, error) {
	s.users.Delete(tokenOf(webmcp.CallFrom(ctx).Request))
	webmcp.SetCookie(ctx, &http.Cookie{Name: sessionCookie, MaxAge: -1})
	return Account{}, nil
}

func whoAmI(ctx context.Context, _ WhoAmI) (Account, error) { return Account{userOf(ctx)}, nil }

func userOf(ctx context.Context) string { return webmcp.CallFrom(ctx).Caller.User }

func requireUser(ctx context.Context) error {
	if userOf(ctx) == "" {
		return webmcp.Errorf(webmcp.CodeUnauthenticated, "Nobody is signed in. Sign in first.")
	}
	return nil
}
