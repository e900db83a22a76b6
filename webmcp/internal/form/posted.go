package form

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"unicode/utf8"
)

// An EncodingError names a control whose value is not UTF-8.
type EncodingError struct{ Name string }

func (e EncodingError) Error() string { return fmt.Sprintf("the field %.60q is not UTF-8", e.Name) }

// Posted returns the values in a request's body, which may be URL-encoded or multipart.
// They stay in req.PostForm for whoever has the request next.
func Posted(req *http.Request, maxMemory int64) (url.Values, error) {
	err := req.ParseForm() // ParseMultipartForm calls this too, but drops its error
	if err == nil {
		err = req.ParseMultipartForm(maxMemory)
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return nil, err
	}
	for name, values := range req.PostForm {
		for _, value := range values {
			if !utf8.ValidString(value) {
				return nil, EncodingError{name}
			}
		}
	}
	return req.PostForm, nil
}
