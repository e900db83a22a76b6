package route

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// connectPath matches the end of a Connect procedure's path, as in /library.v1.BookService/GetBook.
var connectPath = regexp.MustCompile(`/\w+(\.\w+)*\.[A-Z]\w*/[A-Z]\w*$`)

type rpcCode struct {
	name   string
	status int
}

// rpcCodes are gRPC's, in the order of their numbers, with the status that says the same.
var rpcCodes = []rpcCode{
	{"ok", 0},
	{"canceled", 499},
	{"unknown", http.StatusInternalServerError},
	{"invalid_argument", http.StatusBadRequest},
	{"deadline_exceeded", http.StatusGatewayTimeout},
	{"not_found", http.StatusNotFound},
	{"already_exists", http.StatusConflict},
	{"permission_denied", http.StatusForbidden},
	{"resource_exhausted", http.StatusTooManyRequests},
	{"failed_precondition", http.StatusConflict},
	{"aborted", http.StatusConflict},
	{"out_of_range", http.StatusBadRequest},
	{"unimplemented", http.StatusNotImplemented},
	{"internal", http.StatusInternalServerError},
	{"unavailable", http.StatusServiceUnavailable},
	{"data_loss", http.StatusInternalServerError},
	{"unauthenticated", http.StatusUnauthorized},
}

// StatusMeant returns a failure's status. An error of Connect or of grpc-gateway has a code of its
// own, which says more, since several share a status. A 5xx stays one, so that its message stays hidden.
func (r *Response) StatusMeant() (status int, isOwnCode bool) {
	members := rawjson.Parse(r.Body)
	code := rawjson.Text(members.Get("code"))
	i := slices.IndexFunc(rpcCodes, func(known rpcCode) bool { return known.name == code })
	if number, err := strconv.Atoi(code); err == nil && number < len(rpcCodes) && rawjson.Kind(members.Get("details")) == '[' {
		i = number
	}
	if i < 1 || r.Status >= http.StatusInternalServerError && rpcCodes[i].status < http.StatusInternalServerError {
		return r.Status, false
	}
	return rpcCodes[i].status, true
}

// TemplatePattern returns a regular expression for the values that fit a path template such as
// shelves/*/books/**, where * is one segment and ** any number.
func TemplatePattern(template string) string {
	return "^" + strings.NewReplacer(`\*\*`, ".+", `\*`, "[^/]+").Replace(regexp.QuoteMeta(template)) + "$"
}
