package main

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/chromedp"
)

// BenchmarkBytesRead counts what an agent reads in the shortest game: through tools,
// or by looking at the page before the first step and after each.
func BenchmarkBytesRead(b *testing.B) {
	page, _ := open(b)
	page.Call("get_game_state", "")
	page.Click("#restart")
	page.Click(`#again [value="same"]`)
	page.Wait(`!feed.childElementCount`)

	type listed struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		InputSchema json.RawMessage `json:"inputSchema"`
	}
	var list []listed
	for _, tool := range page.Tools() {
		list = append(list, listed{tool.Name, tool.Description, tool.InputSchema})
	}
	schemas, _ := json.Marshal(list)

	var results, dom, tree int
	look := func() {
		var size int
		_ = json.Unmarshal([]byte(page.Eval(`new Blob([document.documentElement.outerHTML]).size`)), &size)
		dom += size
		snapshot, err := chromedp.Call(page.Context(), accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
		if err != nil {
			b.Fatal(err)
		}
		for _, node := range snapshot.Nodes {
			if !node.Ignored && node.Name != nil && len(node.Name.Value) > 2 && string(node.Role.Value) != `"InlineTextBox"` {
				tree += len(fmt.Sprintf("%s %s\n", node.Role.Value, node.Name.Value))
			}
		}
	}
	look()
	for _, move := range walkthrough {
		text, _ := page.Call(move[0], move[1]).MarshalJSON()
		results += len(text)
		look()
	}
	b.ReportMetric(float64(len(schemas)), "schemas-B")
	b.ReportMetric(float64(results), "results-B")
	b.ReportMetric(float64(dom), "DOM-B")
	b.ReportMetric(float64(tree), "accessibility-B")
}
