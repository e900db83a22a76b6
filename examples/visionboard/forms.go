package main

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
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
	"delete_image":       {path: "image-delete", page: "tasks"},
	"create_document":    {path: "documents", page: "documents"},
	"update_document":    {path: "document-edit", page: "documents", closes: true},
}

// serveForm goes back to the form's page, with the problem if there was one.
func (a *app) serveForm(tool string, route formRoute) http.Handler {
	handler := a.tools.FormHandler(tool, func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
		if result.Error != nil {
			a.show(w, req, route.page, refusal{tool, result})
			return
		}
		back := url.URL{Path: "/w/" + req.PathValue("workspace") + "/" + route.page}
		if !route.closes {
			back.RawQuery = req.URL.RawQuery
		}
		http.Redirect(w, req, back.String(), http.StatusSeeOther)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if err := req.ParseForm(); err != nil {
			http.Error(w, "The form could not be read.", http.StatusBadRequest)
			return
		}
		// One drawing of a form adds one thing, even if it is reworded after its reply was lost.
		if once := req.PostForm.Get("webmcp-once"); once != "" && !req.PostForm.Has("was") {
			req.Header.Set("Idempotency-Key", once)
		}
		handler.ServeHTTP(w, req)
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
	// contested names the fields that someone else has changed too.
	contested []string
}

// Form returns a tool's form, which keeps what was typed if it has just been refused.
func (v view) Form(tool string) form {
	f := form{Tool: tool, Action: v.Base() + formRoutes[tool].path + v.query()}
	if v.refused.tool == tool {
		f.Problem, f.typed = forPeople(v.refused.Error), v.req.PostForm
		for _, fault := range v.refused.Error.Faults {
			if v.refused.Error.Code == webmcp.CodeConflict {
				f.contested = append(f.contested, fault.Path)
			}
		}
	}
	return f
}

// A field is one control of a form.
type field struct {
	Tool, Name, Label, Value string
	// Was is the value that the person began from, in a form that edits one, and Saved is the present one.
	Was                 *string
	Saved               string
	Required, Contested bool
	Choices             []webmcp.Choice
}

// Theirs is the saved value as a person reads it.
func (f field) Theirs() string {
	for _, choice := range f.Choices {
		if store.AsText(choice.Value) == f.Saved {
			return choice.Label
		}
	}
	return cmp.Or(f.Saved, "(nothing)")
}

// Field returns a control that starts empty.
func (f form) Field(label, name string) field {
	return field{Tool: f.Tool, Name: name, Label: label, Value: f.typed.Get(name)}
}

// Edit returns a control that starts with a saved value.
func (f form) Edit(label, name string, saved any) field {
	control := f.Field(label, name)
	control.Saved, control.Contested = store.AsText(saved), slices.Contains(f.contested, name)
	control.Was = new(control.Saved)
	if f.typed.Has(name) {
		control.Was = new(Editing{f.typed["was"]}.seen()[name])
	} else {
		control.Value = control.Saved
	}
	return control
}

// A removal is a form that deletes one record.
type removal struct {
	form
	Kind, Warning string
	ID            int64
}

// Removal returns the form that deletes the open goal, milestone or task.
func (v view) Removal(kind string, id int64, warning string) removal {
	return removal{v.Form("delete_" + kind), kind, warning, id}
}

var wordStart = regexp.MustCompile(`[A-Z]`)

// forPeople words each fault as a sentence about its field, such as "Target date must be…".
func forPeople(problem *webmcp.Error) string {
	switch {
	case problem.Code == webmcp.CodeInputTooLarge:
		return "That is too large to save. A picture may be up to 5 MB."
	case problem.Code == webmcp.CodeIdempotencyKeyReused:
		return "Your earlier try did arrive, so look at what it did. This one differs, and was not saved: send it again only if you want both."
	case problem.Code == webmcp.CodeOutcomeUnknown:
		return "This may be saved already. Look for it on the page before you send it again."
	case len(problem.Faults) == 0:
		return problem.Message
	case problem.Code == webmcp.CodeConflict:
		return "Not saved, as someone else has changed this too. Choose which to keep."
	}
	var sentences []string
	for _, fault := range problem.Faults {
		switch {
		case fault.Keyword == "maxLength":
			fault.Message = "is too long: shorten it to " + fault.Limit + " characters"
		case fault.Keyword == "maxBytes":
			fault.Message = "is over 5 MB"
		case fault.Path == "image" && fault.Message != tooManyPixels:
			fault.Message = notAPicture
		}
		label := strings.ToLower(wordStart.ReplaceAllString(strings.TrimSuffix(fault.Path, "Id"), " $0"))
		sentences = append(sentences, capitalised(label+" "+fault.Message+"."))
	}
	return strings.Join(sentences, " ")
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
