package webmcptest

import (
	"net/http"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/progress"
)

// A Report is one use of [webmcp.Progress].
type Report struct {
	Tool        string
	Done, Total int
	Message     string
}

// Progress appends the call's reports to a slice, which is complete when the call returns.
// Give it after [From].
func Progress(reports *[]Report) Option {
	return func(call *webmcp.Call) {
		relay := &progress.Relay{Send: func(batch []progress.Report, _ []*http.Cookie) {
			for _, each := range batch {
				*reports = append(*reports, Report{call.Tool, each.Done, each.Total, each.Message})
			}
		}}
		call.Request = call.Request.WithContext(progress.With(call.Request.Context(), relay))
	}
}

// Progress returns the reports that the page has had since it was last called.
func (p *Page) Progress() []Report {
	p.t.Helper()
	p.Eval("0") // events sent before this reply have arrived
	var reports []Report
	for _, each := range p.tab.Progress() {
		reports = append(reports, Report(each))
	}
	return reports
}
