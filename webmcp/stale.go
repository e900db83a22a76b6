package webmcp

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A pageView is what a page, which may have been loaded before the last deploy, believes
// about a tool. It is zero for a call that no page made.
type pageView struct {
	version string
	// confirm says how the page has the person approve a call: "true" by its own dialog, "asks" by
	// the server's question, and "false" not at all. It is empty if the caller is no bundle.
	confirm string
	// made is when the page made the call, by the server's clock, or zero.
	made time.Time
}

// checkPage is the stage that refuses a call from a page which is out of date in a way that
// matters. It is given the input's own refusal, if any, and returns the one that stands.
func (c *activeCall) checkPage(refusal *Error) *Error {
	t, page := c.tool, c.page
	if page.version == "" {
		return refusal
	}
	if refusal != nil {
		if page.version != t.version() {
			return staleTool(c)
		}
		return refusal
	}
	confirm := "true"
	if t.Asks {
		confirm = "asks"
	}
	skipsPerson := t.Confirm && page.confirm != "" && page.confirm != confirm || len(t.PersonFields) > 0 && page.version != t.version()
	if skipsPerson && c.Source != SourceHuman {
		return staleTool(c)
	}
	return nil
}

// checkPageSendsKey refuses a write from a page that takes the tool for a read, and so might send it twice.
func (c *activeCall) checkPageSendsKey() *Error {
	if c.page.version != "" && c.IdempotencyKey == "" && (c.page.confirm != "" || c.tool.Confirm) {
		return staleTool(c)
	}
	return nil
}

func staleTool(c *activeCall) *Error {
	return Errorf(CodeStaleTool, "The tool %s has changed since this page was loaded, and the call was not run. Reload the page, then read its tools again. "+
		"If it persists, the site's developer must run go generate.", c.toolName)
}

// toolOfAnotherBundle refuses a page's call to a tool that the registry does not have. Either a
// deploy has removed it, or the page posts to the wrong registry, which no reload will fix.
func (c *activeCall) toolOfAnotherBundle() *Error {
	c.registry.warnOfBundle.Do(func() {
		c.advise("a page called a tool that this registry does not have; unless a deploy removed it, " +
			"the page's bundle is stale, or its endpoint is that of another registry")
	})
	refusal := staleTool(c)
	refusal.Message += " If that does not help, the page posts to a registry that does not have this tool, which only the site can fix."
	return refusal
}

// versionOf returns a digest of the rules for an input, which its descriptions do not change.
func (t *tool) versionOf(input *shape.Shape) string {
	rules := rulesOf(input)
	for _, name := range t.PersonFields {
		rules = append(append(rules, ' '), name...)
	}
	return digest(rules)[:8]
}

// digestOfOutput is versionOf for the result. It is empty if the tool does not declare one.
func (t *tool) digestOfOutput() string {
	output, err := shape.Parse(t.OutputSchema)
	if err != nil {
		return ""
	}
	return digest(rulesOf(output))[:8]
}

// rulesOf returns a schema in a canonical form, without its descriptions.
func rulesOf(root *shape.Shape) []byte {
	bare := root.Clone()
	for s := range bare.All() {
		s.Description = ""
		s.Set("title", nil).Set("examples", nil).Set("deprecated", nil).Set("$comment", nil)
	}
	rules := jsontext.Value(bare.Document())
	_ = rules.Format(jsontext.ReorderRawObjects(true)) // it has been parsed before
	return rules
}
