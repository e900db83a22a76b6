package webmcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/gowebmcp/sdk/webmcp"
)

func ExampleFile() {
	type CountLines struct {
		webmcp.Tool `name:"count_lines" description:"Count the lines of a text file." hints:"readonly"`

		File webmcp.File `json:"file" maxBytes:"10000" accept:"text/*"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(_ context.Context, in CountLines) (string, error) {
		return fmt.Sprint(in.File.Name, ": ", strings.Count(string(in.File.Data), "\n")), nil
	})

	result := r.Call(context.Background(), webmcp.Call{Tool: "count_lines", Input: []byte(`{"file":{"name":"a.txt","text":"one\ntwo\n"}}`)})
	fmt.Println(string(result.Data))
	// Output: "a.txt: 2"
}

func ExampleCancellable() {
	type Import struct {
		webmcp.Tool `name:"import" description:"Import a hundred rows."`
	}
	ctx, cancel := context.WithCancel(context.Background())
	r := webmcp.New()
	webmcp.Handle(r, func(ctx context.Context, _ Import) (int, error) {
		webmcp.Progress(ctx, 40, 100, "Importing")
		cancel() // the caller loses patience
		<-ctx.Done()
		return 0, webmcp.Errorf(webmcp.CodeCancelled, "Stopped after 40 rows, which were kept.")
	}, webmcp.Cancellable())

	fmt.Println(r.Call(ctx, webmcp.Call{Tool: "import"}).Error)
	// Output: CANCELLED: Stopped after 40 rows, which were kept.
}

func ExampleRegistry_ScopeAttributes() {
	type Schedule struct {
		webmcp.Tool `name:"schedule" description:"Choose a milestone." scope:"board"`

		MilestoneID int `json:"milestoneId" choices:"scope"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(context.Context, Schedule) (bool, error) { return true, nil })

	milestones := []webmcp.Choice{{Value: 1, Label: "Design"}, {Value: 2, Label: "Build"}}
	attributes := r.ScopeAttributes("board", "milestoneId", milestones)
	fmt.Println(attributes["data-webmcp-choices"])
	// Output: {"milestoneId":[{"value":1,"label":"Design"},{"value":2,"label":"Build"}]}
}

func ExampleAcceptRedirect() {
	type Invite struct {
		Email string `json:"email" form:"address" description:"Who to invite."`
	}
	route := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		fmt.Println("invited", req.PostFormValue("address"))
		http.Redirect(w, req, "/team", http.StatusSeeOther)
	})
	r := webmcp.New()
	webmcp.HandleRoute[Invite, string](r, "POST /invite", route, webmcp.SendForm(), webmcp.AcceptRedirect("/login"),
		webmcp.Named("invite", "Invite someone to the team."))

	result := r.Call(context.Background(), webmcp.Call{
		Tool: "invite", Input: []byte(`{"email":"ada@example.com"}`), Request: httptest.NewRequest("POST", "/", nil),
	})
	fmt.Println(string(result.Data))
	// Output:
	// invited ada@example.com
	// "/team"
}
