package webmcptest

import (
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/lint"
)

// warnOfLimits logs each page that has too many of the tools, or too many bytes of them, for a host
// with limits. It reports whether there was one.
func warnOfLimits(t testing.TB, definitions []webmcp.Definition) (warned bool) {
	t.Helper()
	var tools []lint.Tool
	for _, d := range definitions {
		tools = append(tools, lint.Tool{Name: d.Name, Title: d.Title, Description: d.Description, InputSchema: d.InputSchema, Hints: d.Hints, Scopes: d.Scopes})
	}
	findings := lint.LargePages(tools)
	for _, finding := range findings {
		t.Logf("warning: %s", finding)
	}
	return len(findings) > 0
}

// checkLimits warns, once, if the browser lists too much now.
func (p *Page) checkLimits() {
	p.t.Helper()
	p.warnedOfLimits = p.warnedOfLimits || warnOfLimits(p.t, p.tab.Tools())
}
