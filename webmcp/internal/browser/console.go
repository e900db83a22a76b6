package browser

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
)

// consoleProblem returns the text of a warning, an error or an uncaught exception.
// It leaves out the line that Chromium logs for a tool's own 4xx or 5xx reply, which
// is a result like any other, and for a missing favicon.
func consoleProblem(event any) string {
	switch event := event.(type) {
	case *runtime.EventConsoleAPICalled:
		if event.Type == "warning" || event.Type == "error" {
			return describe(event.Args...)
		}
	case *runtime.EventExceptionThrown:
		return event.ExceptionDetails.Text + " " + describe(event.ExceptionDetails.Exception)
	case *log.EventEntryAdded:
		entry := event.Entry
		expected := entry.Source == "network" && (strings.HasSuffix(entry.URL, "/favicon.ico") ||
			(strings.Contains(entry.URL, "/call/") || strings.Contains(entry.URL, "/cancel/")) && strings.Contains(entry.Text, "responded with a status"))
		if !expected && (entry.Level == "warning" || entry.Level == "error") {
			return strings.TrimSpace(entry.Text + " " + entry.URL)
		}
	}
	return ""
}

func describe(values ...*runtime.RemoteObject) string {
	var words []string
	for _, value := range values {
		if value != nil {
			var text string
			_ = json.Unmarshal(value.Value, &text) // any other kind is described below
			words = append(words, cmp.Or(text, value.Description, string(value.Value)))
		}
	}
	return strings.Join(words, " ")
}
