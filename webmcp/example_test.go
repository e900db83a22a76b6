package webmcp_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"strings"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

func Example() {
	type Greet struct {
		webmcp.Tool `name:"greet" description:"Greet a person by name." hints:"readonly"`

		Name string `json:"name" description:"Who to greet." jsonschema:"minLength=1"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(_ context.Context, in Greet) (string, error) { return "Hello, " + in.Name + "!", nil })
	http.NewServeMux().Handle("/webmcp/", r)

	for _, input := range []string{`{"name":"Ada"}`, `{"Name":"Ada"}`} {
		result := r.Call(context.Background(), webmcp.Call{Tool: "greet", Input: []byte(input)})
		fmt.Println(result.Status(), string(result.Data), result.Error)
	}
	// Output:
	// 200 "Hello, Ada!" <nil>
	// 400  INVALID_INPUT: Name: unknown field; did you mean "name"?; name: is required
}

func ExampleAuthorize() {
	type Wipe struct {
		webmcp.Tool `name:"wipe" description:"Delete everything." hints:"consequential" confirm:"true"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(context.Context, Wipe) (bool, error) { return true, nil }, webmcp.Authorize(func(ctx context.Context) error {
		if webmcp.CallFrom(ctx).Caller.User != "admin" {
			return webmcp.Errorf(webmcp.CodeForbidden, "Only an admin may wipe the site.")
		}
		return nil
	}))

	fmt.Println(r.Call(context.Background(), webmcp.Call{Tool: "wipe", Caller: webmcp.Caller{User: "ada"}}).Error)
	// Output: FORBIDDEN: Only an admin may wipe the site.
}

func ExampleHandleRoute() {
	type FindGoal struct {
		webmcp.Tool `name:"find_goal" description:"Find a goal." hints:"readonly"`

		Title string `json:"title"`
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/goals/{title}", func(w http.ResponseWriter, req *http.Request) {
		_, _ = fmt.Fprint(w, strings.ToUpper(req.PathValue("title")))
	})
	r := webmcp.New()
	webmcp.HandleRoute[FindGoal, string](r, "GET /api/goals/{title}", mux)

	fmt.Printf("%s\n", r.Call(context.Background(), webmcp.Call{Tool: "find_goal", Input: []byte(`{"title":"ship it?"}`)}).Data)
	// Output: "SHIP IT?"
}

func ExampleRegistry_Wait() {
	r := webmcp.New()
	server := &http.Server{Handler: r, ReadTimeout: 15 * time.Second}

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if err := errors.Join(server.Shutdown(ctx), r.Wait(ctx)); err != nil {
		log.Print("a write may have been cut off: ", err)
	}
}
