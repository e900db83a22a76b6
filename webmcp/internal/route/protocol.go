package route

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// A Protocol is how a route speaks. It is fixed when the tool is declared, and never inferred from a
// response: any JSON API may have an error whose code is "unavailable".
type Protocol int

// The protocols.
const (
	REST Protocol = iota
	// HTMLForm answers with pages and redirects that are meant for people.
	HTMLForm
	Connect
	GRPCGateway
)

// isRPC reports whether the protocol has gRPC's codes, and protobuf's way of leaving out zeros.
func (p Protocol) isRPC() bool { return p == Connect || p == GRPCGateway }

// protocolOf returns the protocol that a declaration implies, unless it has named one.
func protocolOf(m *Mapping, o *Options) Protocol {
	switch {
	case m.Method == http.MethodPost && connectPath.MatchString(m.Path):
		return Connect
	case m.Protocol == REST && (o.sendsForm() || o.AcceptsRedirect || o.Refusal != nil):
		return HTMLForm
	}
	return m.Protocol
}

// connectPath matches the end of a Connect procedure's path, as in /library.v1.BookService/GetBook.
var connectPath = regexp.MustCompile(`/\w+(\.\w+)*\.[A-Z]\w*/[A-Z]\w*$`)

type rpcCode struct {
	name   string
	status int
}

// rpcCodes are gRPC's, in the order of their numbers, with the status that says the same.
var rpcCodes = []rpcCode{
	{"ok", 0},
	{"canceled", statusClientClosedRequest},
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

// status returns a failure's status. An error of Connect or of grpc-gateway has a code of its
// own, which says more, since several share a status. A 5xx stays one, so that its message stays hidden.
func (p Protocol) status(r *Response) (status int, isOwnCode bool) {
	if !p.isRPC() {
		return r.Status, false
	}
	code := rawjson.Text(rawjson.Parse(r.Body).Get("code"))
	i := slices.IndexFunc(rpcCodes, func(known rpcCode) bool { return known.name == code })
	if number, err := strconv.Atoi(code); err == nil && number < len(rpcCodes) && p == GRPCGateway {
		i = number
	}
	if i < 1 || r.Status >= http.StatusInternalServerError && rpcCodes[i].status < http.StatusInternalServerError {
		return r.Status, false
	}
	return rpcCodes[i].status, true
}

// TemplatePattern returns the regular expression for the values that fit one of some templates, such as memos/*.
func TemplatePattern(templates ...string) string {
	patterns := make([]string, len(templates))
	for i, template := range templates {
		patterns[i] = "^" + strings.NewReplacer(`\*\*`, ".+", `\*`, "[^/]+").Replace(regexp.QuoteMeta(template)) + "$"
	}
	return strings.Join(patterns, "|")
}
