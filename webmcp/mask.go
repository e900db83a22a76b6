package webmcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// This file makes the masked copies of a call: for traces, for a page's events, and for the agent.

func (t *tool) hasMaskedFields() bool { return len(t.Secrets)+len(t.PersonFields) > 0 }

// resultShape describes the data that the server gives, which for a page tool is the checked input.
func (t *tool) resultShape() *shape.Shape {
	if t.Page {
		return t.input
	}
	return t.output
}

func (c *activeCall) learnInput() {
	if c.tool == nil {
		c.masker.Learn(c.Input, nil)
		return
	}
	c.masker.Learn(c.Input, c.tool.input)
	c.masker.LearnPersons(c.Input, c.tool.PersonFields)
}

// inputWithoutSecrets takes the checked input, which is nil if the input was not accepted.
func (c *activeCall) inputWithoutSecrets(checked json.RawMessage) json.RawMessage {
	text := c.Input
	switch {
	case checked != nil && c.tool.TakesFiles:
		return c.masker.JSON(files.Replace(c.tool.input, checked, files.Summary), c.tool.input)
	case checked != nil:
		return c.masker.JSON(checked, c.tool.input)
	case len(c.Input) == 0:
		return json.RawMessage("null")
	case c.tool == nil || c.tool.TakesFiles || c.masker.Active():
		if masked := c.masker.AllValues(c.Input); masked != nil {
			return masked
		}
		text = json.RawMessage(mask.Placeholder)
	case json.Valid(c.Input):
		return c.Input
	}
	quoted, _ := json.Marshal(fmt.Sprintf("%.1000s", text)) // strings always encode
	return quoted
}

// withoutSecrets returns a result with no secrets, no cookies and no file's content.
func (c *activeCall) withoutSecrets(result Result) Result {
	result.Cookies, result.clearSiteData = nil, nil
	t := c.tool
	switch {
	case t == nil:
		return result
	case result.Error != nil:
		result.Error = c.errorWithoutSecrets(*result.Error)
		return result
	case t.Page && t.TakesFiles, t.resultFiles != nil, t.hasOpenResult && bytes.Contains(result.Data, []byte(`"mediaType"`)):
		result.Data = files.Replace(t.resultShape(), result.Data, files.Summary)
	}
	if result.Replayed && t.hasOpenResult {
		result.Data = c.masker.AllValues(result.Data)
	} else {
		result.Data = c.masker.JSON(result.Data, t.resultShape())
	}
	result.Location, result.Warning = c.masker.Text(result.Location), c.masker.Text(result.Warning)
	return result
}

// errorWithoutSecrets masks what even the caller's own copy of an error may still hold.
func (c *activeCall) errorWithoutSecrets(e Error) *Error {
	if strings.Trim(string(e.Code), "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") != "" { // A code in capitals is a constant.
		e.Code = Code(c.masker.Text(string(e.Code)))
	}
	if e.Question != nil {
		e.Question = &Question{Text: c.masker.ForLog(e.Question.Text), Allow: e.Question.Allow}
	}
	if c.tool.TakesFiles && len(e.Faults) > 0 { // A quoted value may be the start of a file that was sent as a string.
		e.Faults = slices.Clone(e.Faults)
		for i := range e.Faults {
			e.Faults[i].Message, _, _ = strings.Cut(e.Faults[i].Message, `, got "`)
		}
		e.Message = (&schema.Error{Faults: e.Faults}).Error()
	}
	return &e
}

// withoutPersons returns a result without the values that the person has given.
func (c *activeCall) withoutPersons(result Result) Result {
	m := c.masker
	if !m.Active() {
		return result
	}
	if result.Error == nil {
		result.Data = m.PersonJSON(result.Data, c.tool.resultShape())
		result.Location, result.Warning = m.PersonText(result.Location), m.PersonText(result.Warning)
		return result
	}
	e := *result.Error
	e.Message, e.Faults = m.PersonText(e.Message), slices.Clone(e.Faults)
	for i, fault := range e.Faults {
		e.Faults[i].Path, e.Faults[i].Message = m.Path(fault.Path, m.PersonText), m.PersonText(fault.Message)
		if c.tool.isPersons(fault) { // Even its length or its form would tell of the value.
			e.Faults[i].Message = "the person has to give this, or to correct it"
		}
	}
	if slices.ContainsFunc(e.Faults, c.tool.isPersons) {
		e.Message = (&schema.Error{Faults: e.Faults}).Error()
	}
	result.Error = &e
	return result
}

func (t *tool) isPersons(fault schema.Fault) bool {
	field := fault.Path[:strings.IndexAny(fault.Path+".", ".[")]
	return slices.Contains(t.PersonFields, field) || slices.Contains(t.PersonFields, fault.Path)
}

// pageOnly is the member "page" of a reply to the bundle, which keeps it from the call's caller.
type pageOnly struct {
	// Error and Location are the true ones, for the person to read and the page to go to.
	Error    *Error `json:"error,omitempty"`
	Location string `json:"location,omitempty"`
	// Input and Result are for the page's events, if the tool has secrets.
	Input  json.RawMessage `json:"input,omitempty"`
	Result *Result         `json:"result,omitempty"`
}

// bodyForPage returns the reply to the bundle's call of a tool that has secrets or the person's fields.
func (c *activeCall) bodyForPage(result Result, checked json.RawMessage) []byte {
	var page pageOnly
	if len(c.tool.Secrets) > 0 {
		page.Input, page.Result = c.inputWithoutSecrets(checked), new(c.withoutSecrets(result))
	}
	if c.Source != SourceHuman && len(c.tool.PersonFields) > 0 {
		page.Error, page.Location = result.Error, result.Location
		if page.Result != nil {
			input := rawjson.Parse(page.Input)
			for _, name := range c.tool.PersonFields {
				input = input.With(name, nil)
			}
			page.Input, page.Result = input.JSON(), new(c.withoutSecrets(c.withoutPersons(result)))
		}
		if !c.tool.Page || result.Error != nil { // A page tool's function needs the input whole.
			result = c.withoutPersons(result)
			result.forPerson = false
		}
	}
	body := result.encode()
	member, _ := json.Marshal(page) // its parts have been encoded before
	return append(append(append(body[:len(body)-1], `,"page":`...), member...), '}')
}

// serveMask answers a page tool's input and result as if the server had made that result. It runs
// nothing, and the reply holds only what the request did.
func (r *Registry) serveMask(w http.ResponseWriter, req *http.Request, name string) {
	if r.refuseCrossOrigin(w, req) {
		return
	}
	c := r.begin(req.Context(), callOf(req, name), entry{})
	body, refusal := readJSON(w, req, r.inputOptions(c.tool).MaxBytes+r.maxResultBytes+c.tool.resultFiles.Room())
	var sent struct {
		Input  json.RawMessage
		Result Result
	}
	if refusal != nil || !c.tool.Page || json.Unmarshal(body, &sent) != nil {
		writeResult(w, Result{Error: Errorf(CodeBadRequest, "Send a page tool's input and result, within their limits.")})
		return
	}
	c.Input = sent.Input
	c.learnInput()
	c.masker.Learn(sent.Result.Data, c.tool.output)
	c.tool = &tool{ManifestTool: c.tool.ManifestTool, input: c.tool.input, output: c.tool.output, resultFiles: c.tool.resultFiles}
	c.tool.Page = false
	writeResult(w, Result{body: c.bodyForPage(sent.Result, sent.Input)})
}
