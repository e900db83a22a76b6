package form

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"unicode/utf8"
)

// An EncodingError names a control whose value is not UTF-8.
type EncodingError struct{ Name string }

func (e EncodingError) Error() string { return fmt.Sprintf("the field %.60q is not UTF-8", e.Name) }

// Submitted returns the values in a POST's body, which may be URL-encoded or multipart, or in
// any other request's query. They stay in the request for whoever has it next.
func Submitted(req *http.Request, maxMemory int64) (url.Values, error) {
	err := req.ParseForm() // ParseMultipartForm calls this too, but drops its error
	if err == nil {
		err = req.ParseMultipartForm(maxMemory)
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return nil, err
	}
	submitted := req.PostForm
	if req.Method != http.MethodPost {
		submitted = req.URL.Query()
	}
	for name, values := range submitted {
		for _, value := range values {
			if !utf8.ValidString(value) {
				return nil, EncodingError{name}
			}
		}
	}
	submitted = maps.Clone(submitted)
	// Whoever has the request next reads what a person would have posted.
	req.Form.Del(untickedControl)
	req.PostForm.Del(untickedControl)
	if req.MultipartForm != nil {
		delete(req.MultipartForm.Value, untickedControl)
	}
	return submitted, nil
}
