package routers_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"
	"github.com/labstack/echo/v4"

	"github.com/gowebmcp/sdk/webmcp"
)

type WhoAmI struct {
	webmcp.Tool `name:"who_am_i" description:"Name the signed-in user and their workspace." hints:"readonly"`
}

type GetGoal struct {
	webmcp.Tool `name:"get_goal" description:"Get a goal." hints:"readonly"`

	ID int `json:"id"`
}

type userKey struct{}

func signedIn(req *http.Request, user string) *http.Request {
	return req.WithContext(context.WithValue(req.Context(), userKey{}, user))
}

func callerOf(req *http.Request) webmcp.Caller {
	user, _ := req.Context().Value(userKey{}).(string)
	return webmcp.Caller{User: user, Tenant: req.PathValue("workspace")}
}

func tools() *webmcp.Registry {
	r := webmcp.New(webmcp.WithCaller(callerOf))
	webmcp.Handle(r, func(ctx context.Context, _ WhoAmI) (string, error) {
		caller := webmcp.CallFrom(ctx).Caller
		return caller.User + " at " + caller.Tenant, nil
	})
	return r
}

func call(h http.Handler, tool, input string) {
	req, reply := httptest.NewRequest("POST", "/w/acme/webmcp/call/"+tool, strings.NewReader(input)), httptest.NewRecorder()
	req.Header.Set("Content-Type", "application/json")
	req.SetBasicAuth("ada", "secret")
	h.ServeHTTP(reply, req)
	fmt.Println(reply.Body)
}

func Example_chi() {
	registry, router := tools(), chi.NewRouter()
	userOf := func(req *http.Request) string {
		user, _, _ := req.BasicAuth()
		return user
	}

	router.Use(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { next.ServeHTTP(w, signedIn(req, userOf(req))) })
	})
	router.Mount("/w/{workspace}/webmcp", registry)

	router.Get("/api/goals/{id}", func(w http.ResponseWriter, req *http.Request) {
		_, _ = fmt.Fprint(w, "goal ", chi.URLParam(req, "id"))
	})
	webmcp.HandleRoute[GetGoal, string](registry, "GET /api/goals/{id}", router)

	call(router, "who_am_i", "")
	call(router, "get_goal", `{"id":7}`)
	// Output:
	// {"success":true,"data":"ada at acme"}
	// {"success":true,"data":"goal 7"}
}

func Example_gin() {
	gin.SetMode(gin.ReleaseMode)
	registry, router := tools(), gin.New()
	router.OPTIONS("/*any", func(*gin.Context) {}) // as applications with CORS have
	requireLogin := gin.BasicAuth(gin.Accounts{"ada": "secret"})

	router.Match([]string{"GET", "POST"}, "/w/:workspace/webmcp/*rest", requireLogin, func(c *gin.Context) {
		c.Request.SetPathValue("workspace", c.Param("workspace"))
		registry.ServeHTTP(c.Writer, signedIn(c.Request, c.GetString("user")))
	})

	router.GET("/api/goals/:id", requireLogin, func(c *gin.Context) { c.String(http.StatusOK, "goal %s", c.Param("id")) })
	webmcp.HandleRoute[GetGoal, string](registry, "GET /api/goals/{id}", router)

	call(router, "who_am_i", "")
	call(router, "get_goal", `{"id":7}`)
	// Output:
	// {"success":true,"data":"ada at acme"}
	// {"success":true,"data":"goal 7"}
}

func Example_echo() {
	registry, router := tools(), echo.New()
	requireLogin := func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			user, _, _ := c.Request().BasicAuth()
			c.Set("user", user)
			return next(c)
		}
	}

	router.Any("/w/:workspace/webmcp/*", func(c echo.Context) error {
		user, _ := c.Get("user").(string)
		c.Request().SetPathValue("workspace", c.Param("workspace"))
		registry.ServeHTTP(c.Response(), signedIn(c.Request(), user))
		return nil
	}, requireLogin)

	router.GET("/api/goals/:id", func(c echo.Context) error { return c.String(http.StatusOK, "goal "+c.Param("id")) }, requireLogin)
	webmcp.HandleRoute[GetGoal, string](registry, "GET /api/goals/{id}", router)

	call(router, "who_am_i", "")
	call(router, "get_goal", `{"id":7}`)
	// Output:
	// {"success":true,"data":"ada at acme"}
	// {"success":true,"data":"goal 7"}
}
