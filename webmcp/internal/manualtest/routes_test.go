package manualtest

import (
	"net/http"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type SendMessage struct {
	webmcp.Tool `name:"send_message" description:"Write to the sales team."`

	Message string `json:"message" description:"What to say."`
}

func TestClassicRoute(t *testing.T) {
	registry, router := webmcp.New(), http.RedirectHandler("/thanks", http.StatusSeeOther)
	classic := []webmcp.ToolOption{
		webmcp.SendForm(), webmcp.SendCSRFToken("csrf", "_csrf"),
		webmcp.AcceptRedirect("/user/login"), webmcp.RefusedWhen(`<div class="text-error">([^<]*)`),
	}
	webmcp.HandleRoute[SendMessage, struct{}](registry, "POST /contact", router, classic...)

	if result := webmcptest.CallJSON(t, registry, "send_message", `{"message":"Hello"}`); result.Error != nil {
		t.Errorf("got %v; want success", result.Error)
	}
}
