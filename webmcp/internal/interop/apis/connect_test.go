package apis

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"connectrpc.com/connect"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/interop/apis/library"
	"github.com/gowebmcp/sdk/webmcp/internal/interop/apis/library/libraryconnect"
	"github.com/gowebmcp/sdk/webmcp/protobuf"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type libraryService struct{}

func (libraryService) AddBook(_ context.Context, req *connect.Request[library.AddBookRequest]) (*connect.Response[library.Book], error) {
	switch pin := req.Msg.GetLibraryPin(); {
	case !strings.Contains(req.Header().Get("Cookie"), "session=ada"):
		return nil, connect.NewError(connect.CodeUnauthenticated, errors.New("sign in first"))
	case pin != "":
		return nil, connect.NewError(connect.CodePermissionDenied, fmt.Errorf("the PIN %s is wrong", pin))
	}
	book := req.Msg.GetBook()
	book.BookId++
	return connect.NewResponse(book), nil
}

func newRegistry() *webmcp.Registry {
	return webmcp.New(protobuf.WithMessages())
}

func offerConnect(registry *webmcp.Registry, router *http.ServeMux) {
	router.Handle(libraryconnect.NewLibraryHandler(libraryService{}))

	webmcp.HandleRoute[*library.AddBookRequest, *library.Book](registry, "POST "+libraryconnect.LibraryAddBookProcedure, router,
		webmcp.Named("add_book", "Add a book to the library."))
}

const bookFields = `"displayTitle":"Odes","genre":"GENRE_POETRY","publishedAt":"1819-05-01T00:00:00Z","shelfMark":"K1","priceByYear":{"1819":0.5},"pageCount":0`

var connectCalls = []call{
	{"every kind of field", "add_book", `{"book":{"bookId":"9007199254740992",` + bookFields + `}}`, `"data":{"bookId":"9007199254740993",` + bookFields + `}`},
	{"zeros, and a message within itself", "add_book", `{"book":{"sequel":{"bookId":7}}}`, `"sequel":{"bookId":"7","displayTitle":"","genre":"GENRE_UNSPECIFIED","priceByYear":{}}`},
	{"two members of a oneof", "add_book", `{"book":{"shelfMark":"a","downloadUrl":"b"}}`, `oneof library.v1.Book.place is already set`},
	{"an unknown enum value", "add_book", `{"book":{"genre":"PROSE"}}`, `"path":"book.genre"`},
	{"an error that quotes a secret", "add_book", `{"libraryPin":"pin-1234"}`, `"code":"FORBIDDEN","message":"the PIN [secret] is wrong"`},
}

func TestConnectNeedsTheCallersCookie(t *testing.T) {
	registry := newRegistry()
	offerConnect(registry, http.NewServeMux())
	if got := webmcptest.CallJSON(t, registry, "add_book", `{}`).Error; got == nil || got.Error() != "UNAUTHENTICATED: sign in first" {
		t.Errorf("got %v; want the service's own refusal", got)
	}
}
