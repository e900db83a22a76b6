package main

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gowebmcp/sdk/webmcp"
)

// A formRoute is where a person's form posts to the same tool that an agent calls.
type formRoute struct {
	path, page string
	// closes reports that what was open is gone once the form has been saved.
	closes bool
}

var formRoutes = map[string]formRoute{
	"create_goal":        {path: "goals", page: "goals"},
	"update_goal":        {path: "goal-edit", page: "goals", closes: true},
	"delete_goal":        {path: "goal-delete", page: "goals", closes: true},
	"generate_roadmap":   {path: "roadmap", page: "roadmap"},
	"undo_roadmap":       {path: "roadmap-undo", page: "roadmap", closes: true},
	"update_milestone":   {path: "milestone-edit", page: "roadmap", closes: true},
	"delete_milestone":   {path: "milestone-delete", page: "roadmap", closes: true},
	"create_task":        {path: "tasks", page: "tasks"},
	"update_task":        {path: "task-edit", page: "tasks"},
	"update_task_status": {path: "task-status", page: "tasks"},
	"delete_task":        {path: "task-delete", page: "tasks", closes: true},
	"comment_on_task":    {path: "task-comments", page: "tasks"},
	"attach_image":       {path: "task-images", page: "tasks"},
	"create_document":    {path: "documents", page: "documents"},
	"update_document":    {path: "document-edit", page: "documents", closes: true},
}

// serveForm goes back to the form's page, with the problem if there was one.
func (a *app) serveForm(tool string, route formRoute) http.Handler {
	return onlyChanges(a.tools.FormHandler(tool, func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
		if result.Error != nil {
			a.show(w, req, route.page, refusal{tool, result})
			return
		}
		back := url.URL{Path: "/w/" + req.PathValue("workspace") + "/" + route.page}
		if !route.closes {
			back.RawQuery = req.URL.RawQuery
		}
		http.Redirect(w, req, back.String(), http.StatusSeeOther)
	}))
}

// shownPrefix begins the name of a hidden control that has the value which its field was shown with.
const shownPrefix = "shown-"

// onlyChanges leaves out the fields that the person did not change, so that saving cannot undo
// what a colleague has done to them since the form was drawn.
func onlyChanges(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if err := req.ParseForm(); err != nil {
			http.Error(w, "The form could not be read.", http.StatusBadRequest)
			return
		}
		for name := range req.PostForm {
			if req.PostForm.Has(shownPrefix+name) && req.PostForm.Get(shownPrefix+name) == req.PostForm.Get(name) {
				req.PostForm.Del(name)
			}
		}
		next.ServeHTTP(w, req)
	})
}

// A refusal is the result of the form that was just posted. Its zero value means that none was.
type refusal struct {
	tool string
	webmcp.Result
}

// A form is what a template needs to draw one tool's form.
type form struct {
	Tool, Action string
	// Problem says why the form was refused, if it just was.
	Problem string
	typed   url.Values
}

// Form returns a tool's form, which keeps what was typed if it has just been refused.
func (v view) Form(tool string) form {
	f := form{Tool: tool, Action: v.Base() + formRoutes[tool].path + v.query()}
	if v.refused.tool == tool {
		f.Problem, f.typed = forPeople(v.refused.Error), v.req.PostForm
	}
	return f
}

// A field is one control of a form.
type field struct {
	Tool, Name, Label, Value string
	// Shown is the saved value, in a form that edits one.
	Shown    *string
	Required bool
	Choices  []webmcp.Choice
}

// Field returns a control that starts empty.
func (f form) Field(label, name string) field {
	return field{Tool: f.Tool, Name: name, Label: label, Value: f.typed.Get(name)}
}

// Edit returns a control that starts with a saved value. An ID of 0 means none.
func (f form) Edit(label, name string, saved any) field {
	control := f.Field(label, name)
	control.Shown = new(fmt.Sprint(saved))
	if saved == int64(0) {
		control.Shown = new("")
	}
	if !f.typed.Has(name) {
		control.Value = *control.Shown
	}
	return control
}

var wordStart = regexp.MustCompile(`[A-Z]`)

// forPeople words each fault as a sentence about its field, such as "Target date must be…".
func forPeople(problem *webmcp.Error) string {
	if problem.Code == webmcp.CodeInputTooLarge {
		return "That is too large to save. A picture may be up to 5 MB."
	}
	if len(problem.Faults) == 0 {
		return problem.Message
	}
	var sentences []string
	for _, fault := range problem.Faults {
		label := strings.ToLower(wordStart.ReplaceAllString(strings.TrimSuffix(fault.Path, "Id"), " $0"))
		sentences = append(sentences, capitalised(label+" "+fault.Message+"."))
	}
	return strings.Join(sentences, " ")
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
