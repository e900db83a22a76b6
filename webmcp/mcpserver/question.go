package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/transport"
)

const (
	questionID = "approval"
	// mostQuestions ends the asking when a question is another each time that it has been approved.
	mostQuestions = 5
)

// WithTrustedClientPrompt lets a tool that has the plain confirmation, or a form for review, run for an
// MCP client that cannot be made to ask the person. Give it to [webmcp.New] where you know that the clients
// ask before each call by themselves. A question of [webmcp.ConfirmWith] is never skipped.
func WithTrustedClientPrompt() webmcp.Option {
	return webmcp.WithMiddleware(func(next webmcp.CallFunc) webmcp.CallFunc {
		return func(ctx context.Context, call webmcp.Call) webmcp.Result {
			if facts := transport.From(ctx); facts.MustAsk && !facts.CanAsk {
				facts.MustAsk = false
				ctx = transport.With(ctx, facts)
			}
			return next(ctx, call)
		}
	})
}

// canAsk reports whether a client can put a question to its user. Over HTTP there is no session,
// so one from before protocol 2026-07-28 has not said what it can do.
func canAsk(req *mcp.CallToolRequest) bool {
	capabilities := req.ClientCapabilities()
	return capabilities != nil && capabilities.Elicitation != nil && (capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil)
}

// An answer is what a call brings back of the question that it was last given.
type answer struct {
	// asked counts the questions so far.
	asked    int
	approval string
	declined bool
}

func answerIn(req *mcp.CallToolRequest) answer {
	count, approval, _ := strings.Cut(req.Params.RequestState, " ")
	asked, _ := strconv.Atoi(count)
	response, isAnswered := req.Params.InputResponses[questionID].(*mcp.ElicitResult)
	if !isAnswered || response.Action != "accept" {
		return answer{asked: asked, declined: isAnswered}
	}
	return answer{asked: asked, approval: approval}
}

// ask returns the reply that has the client ask its user, and then make the call again.
func (a answer) ask(needed *webmcp.Error) *mcp.CallToolResult {
	return &mcp.CallToolResult{
		RequestState: fmt.Sprint(a.asked+1, " ", needed.Approval),
		InputRequests: mcp.InputRequestMap{questionID: &mcp.ElicitParams{
			Mode: "form", Message: revealed(needed.Question.Text), RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
		}},
	}
}

var hiddenCharacter = regexp.MustCompile(`[\x{200b}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// revealed spells out characters that are invisible or reorder text, as the page's dialog does.
func revealed(text string) string {
	return hiddenCharacter.ReplaceAllStringFunc(text, func(mark string) string { return fmt.Sprintf(`\u%x`, []rune(mark)[0]) })
}
