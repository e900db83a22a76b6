package routers_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"

	"github.com/gowebmcp/sdk/webmcp"
)

type Where struct {
	webmcp.Tool `name:"where" description:"Name the workspace." hints:"readonly"`
}

type GetGoal struct {
	webmcp.Tool `name:"get_goal" description:"Get a goal." hints:"readonly"`

	ID int `json:"id"`
}

func tools() *webmcp.Registry {
	r := webmcp.New()
	webmcp.Handle(r, func(ctx context.Context, _ Where) (string, error) {
		return webmcp.CallFrom(ctx).Request.PathValue("workspace"), nil
	})
	return r
}

func call(h http.Handler, tool, input string) {
	req, reply := httptest.NewRequest("POST", "/w/acme/webmcp/call/"+tool, strings.NewReader(input)), httptest.NewRecorder()
	req.Header.Set("Content-Type", "application/json")
	h.ServeHTTP(reply, req)
	fmt.Println(reply.Body)
}

func Example_chi() {
	registry := tools()
	router := chi.NewRouter()
	router.Mount("/w/{workspace}/webmcp", registry)

	router.Get("/api/goals/{id}", func(w http.ResponseWriter, req *http.Request) {
		_, _ = fmt.Fprint(w, "goal ", chi.URLParam(req, "id"))
	})
	webmcp.HandleRoute[GetGoal, string](registry, "GET /api/goals/{id}", router)

	call(router, "where", "")
	call(router, "get_goal", `{"id":7}`)
	// Output:
	// {"success":true,"data":"acme"}
	// {"success":true,"data":"goal 7"}
}

func Example_gin() {
	gin.SetMode(gin.ReleaseMode)
	registry := tools()
	router := gin.New()
	router.Any("/w/:workspace/webmcp/*rest", func(c *gin.Context) {
		c.Request.SetPathValue("workspace", c.Param("workspace"))
		registry.ServeHTTP(c.Writer, c.Request)
	})

	router.GET("/api/goals/:id", func(c *gin.Context) { c.String(http.StatusOK, "goal %s", c.Param("id")) })
	webmcp.HandleRoute[GetGoal, string](registry, "GET /api/goals/{id}", router)

	call(router, "where", "")
	call(router, "get_goal", `{"id":7}`)
	// Output:
	// {"success":true,"data":"acme"}
	// {"success":true,"data":"goal 7"}
}
