package webmcp

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/form"
	"github.com/gowebmcp/sdk/webmcp/internal/recorder"
)

// FormHandler returns a handler that reads a posted form into the named tool's
// input, calls the tool, and hands the result to respond, which redirects or
// renders a page as for any form. A read-only tool's form may also use GET.
//
// If the tool calls [Navigate], the person is redirected there, and of what respond writes only
// its cookies are kept.
//
// When an agent submits the form in a page that has the bundle, it gets the result
// as JSON in place of what respond writes, and the page then follows respond's
// redirect. For pages on the origins of [WithTrustedOrigins], route OPTIONS to the
// handler as well as POST. It panics if there is no such tool.
func (r *Registry) FormHandler(tool string, respond func(http.ResponseWriter, *http.Request, Result)) http.Handler {
	t := r.lookup(tool)
	if t == nil || t.Page {
		panic(fmt.Sprintf("webmcp: FormHandler: the server has no tool named %q; call Handle first", tool))
	}
	methods := []string{http.MethodPost}
	if t.Hints.ReadOnly {
		methods = append(methods, http.MethodGet, http.MethodHead)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if r.serveCORS(w, req) {
			return
		}
		if !slices.Contains(methods, req.Method) {
			wrongMethod(w, strings.Join(methods, ", "))
			return
		}
		if r.refuseCrossOrigin(w, req) {
			return
		}
		req.Body = http.MaxBytesReader(w, req.Body, int64(r.inputOptions(t).MaxBytes))
		call := callOf(req, tool)
		scripted := call.Source != ""
		call.Source = cmp.Or(call.Source, SourceHuman)
		read := func(call *Call) *Error { return r.readForm(t, call) }
		result := r.call(req.Context(), call, entry{read: read, page: pageViewOf(req), hasOwnResponse: true})
		result.writeForBrowser(w.Header())
		result.Cookies, result.clearSiteData = nil, nil
		if !scripted && result.Location == "" {
			respond(w, req, result)
			return
		}
		page := recorder.New(0)
		respond(page, req, result)
		for _, name := range []string{"Set-Cookie", headerClearSiteData} {
			w.Header()[name] = append(w.Header()[name], page.Header()[name]...)
		}
		if !scripted {
			w.Header().Set("Location", result.Location)
			w.WriteHeader(http.StatusSeeOther)
			return
		}
		if location := page.Header().Get("Location"); location != "" && result.Location == "" {
			w.Header().Set(headerLocation, location)
		}
		writeResult(w, result)
	})
}

// readForm fills in the call's input from its request, and its key if only the form has one.
func (r *Registry) readForm(t *tool, call *Call) *Error {
	values, err := form.Submitted(call.Request, int64(r.inputOptions(t).MaxBytes))
	if bad, ok := errors.AsType[form.EncodingError](err); ok {
		return Errorf(CodeBadRequest, "The field %.60q is not UTF-8. Serve the form's page as UTF-8.", bad.Name)
	}
	if err != nil {
		return unreadable(err)
	}
	if call.Input, err = form.Input(t.input, values, call.Request.MultipartForm); err != nil {
		return Errorf(CodeBadRequest, "The form was not read: %v.", err)
	}
	if call.IdempotencyKey == "" {
		call.IdempotencyKey = form.Key(values, t.Name, call.Request.RequestURI, call.Input)
	}
	return nil
}
