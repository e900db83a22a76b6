package webmcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"unicode/utf8"
)

// FormHandler returns a handler that reads a posted form into the named tool's
// input, calls the tool, and hands the result to respond, which redirects or
// renders a page as for any form.
//
// When an agent submits the form in a page that has the bundle, it gets the result
// as JSON in place of what respond writes, and the page then follows respond's
// redirect. It panics if there is no such tool.
func (r *Registry) FormHandler(tool string, respond func(http.ResponseWriter, *http.Request, Result)) http.Handler {
	t := r.lookup(tool)
	if t == nil || t.Page {
		panic(fmt.Sprintf("webmcp: FormHandler: the server has no tool named %q; call Handle first", tool))
	}
	fields, err := t.formFields()
	must(t.declaredBy+": its schema does not fit a form", err)
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Method != http.MethodPost {
			wrongMethod(w, "POST")
			return
		}
		if r.refuseCrossOrigin(w, req) {
			return
		}
		call, how := callOf(req, tool), arrival{}
		call.Input, how.refusal = r.readForm(w, req, fields)
		scripted := call.Source != ""
		call.Source = cmp.Or(call.Source, SourceHuman)
		result := r.run(req.Context(), call, how)
		for _, cookie := range result.Cookies {
			http.SetCookie(w, cookie)
		}
		if result.Cookies = nil; !scripted {
			respond(w, req, result)
			return
		}
		page := newRecorder(0)
		respond(page, req, result)
		for _, cookie := range page.header["Set-Cookie"] {
			w.Header().Add("Set-Cookie", cookie)
		}
		if location := page.header.Get("Location"); location != "" {
			w.Header().Set(headerLocation, location)
		}
		writeResult(w, result)
	})
}

func (r *Registry) readForm(w http.ResponseWriter, req *http.Request, fields *formField) (json.RawMessage, *Error) {
	limit := int64(r.input.MaxBytes)
	req.Body = http.MaxBytesReader(w, req.Body, limit)
	if err := req.ParseForm(); err != nil { // ParseMultipartForm would drop this error
		return nil, unreadable(err)
	}
	if err := req.ParseMultipartForm(limit); err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return nil, unreadable(err)
	}
	for name, values := range req.PostForm {
		for _, value := range values {
			if !utf8.ValidString(value) {
				return nil, Errorf(CodeBadRequest, "The field %.60q is not UTF-8. Serve the form's page as UTF-8.", name)
			}
		}
	}
	input, _ := json.Marshal(fields.object(req.PostForm, "")) // scalar makes only values that encode
	return input, nil
}
