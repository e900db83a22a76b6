package form

import (
	"crypto/sha256"
	"fmt"
	"net/url"
)

// OnceControl holds a random token that is new each time the form is rendered.
const OnceControl = "webmcp-once"

// Key returns the idempotency key of a form post, or "" if the form has no [OnceControl].
// It depends on the input as well as the token, so a form that is edited and posted again is
// a new call. The token also keeps a secret in the input from being guessed from the key.
func Key(values url.Values, tool, action string, input []byte) string {
	token := values.Get(OnceControl)
	if token == "" {
		return ""
	}
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %q %q ", token, tool, action) // a hash never fails to write
	hash.Write(input)
	return fmt.Sprintf("form-%x", hash.Sum(nil)[:16])
}
