// Package audit checks, for the examples' tests, how a page looks to people.
package audit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// Sizes are the screens that the examples must fit.
var Sizes = []struct {
	Name          string
	Width, Height int
}{{"desktop", 1280, 800}, {"phone", 390, 1100}}

// View fails the test if the page scrolls sideways or axe-core finds a serious fault.
// If SCREENSHOTS names a directory, it saves a picture there.
func View(t *testing.T, page *webmcptest.Page, name string) {
	t.Helper()
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		page.Eval(`document.getAnimations().forEach((each) => each.effect.getTiming().iterations === 1 && each.finish())`)
		page.Screenshot(filepath.Join(dir, name+".png"))
	}
	if page.Eval(`document.documentElement.scrollWidth <= innerWidth`) != "true" {
		t.Errorf("%s scrolls sideways", name)
	}
	if page.Eval(`!!window.axe`) != "true" {
		axe, err := os.ReadFile("../../.ci/node_modules/axe-core/axe.min.js")
		if err != nil {
			t.Run("axe-core", func(t *testing.T) { t.Skip("needs Node and npm packages: run npm ci in .ci") })
			return
		}
		page.Eval(string(axe) + ";0")
	}
	if faults := page.Eval(`axe.run({preload: false, resultTypes: ["violations"]}).then(({violations}) => violations
		.filter(({impact}) => impact === "serious" || impact === "critical").map(({id, nodes}) => id + " " + nodes[0].html))`); faults != "[]" {
		t.Errorf("%s: %s", name, faults)
	}
}
