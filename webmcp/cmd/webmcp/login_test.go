package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestLoginKeepsASessionForLaterCommands(t *testing.T) {
	t.Parallel()
	keyboard, person := io.Pipe()
	var session atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		renew := func() {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: fmt.Sprint(session.Add(1)), HttpOnly: true})
		}
		switch cookie, err := req.Cookie("session"); {
		case req.URL.Path == "/sign-in":
			renew()
			_, _ = io.WriteString(w, `<script>localStorage.user = "Ada"; fetch("/signed-in")</script>`)
		case req.URL.Path == "/signed-in":
			go func() { _, _ = io.WriteString(person, "\n") }()
		case req.URL.Path != "/":
		case err != nil || cookie.Value != fmt.Sprint(session.Load()):
			http.Error(w, "Sign in.", http.StatusUnauthorized)
		default:
			renew()
			_, _ = io.WriteString(w, register("user", `execute: () => localStorage.user`))
		}
	}))
	defer site.Close()

	expect(t, exitNoPage, "run webmcp login", "call", site.URL, "user")
	var out strings.Builder
	if code := run(t.Context(), []string{"login", site.URL + "/sign-in", "--browser-flag=headless"}, keyboard, &out, &out); code != exitOK {
		t.Fatalf("login exited with %d and said %s", code, &out)
	}
	expect(t, exitOK, "Ada", "call", site.URL, "user")
	expect(t, exitOK, "Ada", "call", site.URL, "user") // with the session that the last command was given
	expect(t, exitNoPage, "401", "call", site.URL, "user", "--cookie=other=1")
}

func TestAHeaderAndStorageGoOnlyToThePagesOrigin(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("X-Token") != "" {
			t.Errorf("another origin got the header with %s", req.URL)
		}
		_, _ = io.WriteString(w, `<script>parent.postMessage(localStorage.length, "*")</script>`)
	}))
	defer other.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch req.URL.Path {
		case "/token":
			_, _ = io.WriteString(w, req.Header.Get("X-Token"))
		case "/away":
			http.Redirect(w, req, other.URL, http.StatusFound)
		default:
			_, _ = io.WriteString(w, `<script>const atStart = localStorage.jwt, inFrame = new Promise((heard) => onmessage = (event) => heard(event.data))</script>`+
				register("report", `execute: async () => [atStart, await (await fetch("/token")).text(), await inFrame].join()`)+
				`<iframe src="/away"></iframe><img src="`+other.URL+`/image">`)
		}
	}))
	defer site.Close()
	expect(t, exitOK, "a=b,t1,0", "call", site.URL, "report", "--header", "X-Token: t1", "--local-storage", "jwt=a=b")
}
