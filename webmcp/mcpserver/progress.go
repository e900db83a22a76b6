package mcpserver

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp/internal/progress"
)

// relayFor returns a relay that sends a call's reports to its client as notifications.
func relayFor(ctx context.Context, req *mcp.CallToolRequest) *progress.Relay {
	carrier, overHTTP := ctx.Value(exchangeKey{}).(*exchange)
	last := -1.0
	return &progress.Relay{Send: func(reports []progress.Report, cookies []*http.Cookie) {
		for _, report := range reports {
			// MCP requires that the number rise with each notification, even if only the message is new.
			last = max(float64(report.Done), last+0.001)
			params := &mcp.ProgressNotificationParams{
				ProgressToken: req.Params.GetProgressToken(), Progress: last, Message: report.Message,
			}
			if report.Total > 0 { // The total rises with a number that would pass it.
				params.Total = max(float64(report.Total), last)
			}
			if overHTTP {
				carrier.notifyProgress(params, cookies)
			} else {
				_ = req.Session.NotifyProgress(ctx, params) // fails only if the client has gone
			}
		}
	}}
}
