package mcpserver_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
)

func TestAClientAsksItsUser(t *testing.T) {
	type code struct {
		Code string `json:"code" from:"person"`
	}
	runs, price, rise := 0, 10, 0
	erase := func(context.Context, Erase) (bool, error) { runs++; return true, nil }
	r := webmcp.New()
	webmcp.Handle(r, erase)
	webmcp.Handle(r, erase, webmcp.Named("buy", ""), webmcp.ConfirmWith(func(context.Context, Erase) (*webmcp.Question, error) {
		price += rise
		return &webmcp.Question{Text: fmt.Sprintf("Pay €%d\u202e?", price)}, nil
	}))
	webmcp.Handle(r, func(context.Context, code) (bool, error) { return true, nil }, webmcp.Named("verify", "Verify."))
	type reviewed struct {
		webmcp.Tool `name:"send" description:"Send." form:"review"`
		Count       int `json:"count"`
	}
	webmcp.Handle(r, func(context.Context, reviewed) (bool, error) { runs++; return true, nil })
	url := listen(t, r)

	for _, test := range []struct {
		name, tool, action string
		rise, runs         int
		asked, result      string
	}{
		{"approved", "buy", "accept", 0, 1, `["Pay €10\\u202e?"]`, `"success":true`},
		{"declined", "buy", "decline", 0, 0, "Pay", "DECLINED"},
		{"never the same", "buy", "accept", 1, 0, `€15\\u202e?"]`, "kept changing"},
		{"the plain question", "erase", "accept", 0, 1, `{\"count\":2}`, `"success":true`},
		{"a form for review", "send", "decline", 0, 0, `{\"count\":2}`, "DECLINED"},
		{"no way to ask", "buy", "", 0, 0, "null", "cannot ask them"},
		{"no way to ask the plain question", "erase", "", 0, 0, "null", "cannot ask them"},
		{"no way to ask for a review", "send", "", 0, 0, "null", "cannot ask them"},
	} {
		t.Run(test.name, func(t *testing.T) {
			runs, price, rise = 0, 10, test.rise
			var asked []string
			options := &mcp.ClientOptions{}
			if test.action != "" {
				options.ElicitationHandler = func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					asked = append(asked, req.Params.Message)
					return &mcp.ElicitResult{Action: test.action}, nil
				}
			}
			session, err := mcp.NewClient(&mcp.Implementation{Name: "c"}, options).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: url}, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = session.Close() }()
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: test.tool, Arguments: map[string]int{"count": 2}})
			if err != nil {
				t.Fatal(err)
			}
			contains(t, asked, test.asked)
			contains(t, result.StructuredContent, test.result)
			if list, _ := session.ListTools(t.Context(), nil); runs != test.runs || len(list.Tools) != 3 {
				t.Errorf("it ran %d times, and %d tools are listed; want %d and 3", runs, len(list.Tools), test.runs)
			}
		})
	}
}
