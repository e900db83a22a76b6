package protobuf_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/protobuf"
)

// loadShelf registers the service as its generated package would.
var loadShelf = sync.OnceValue(func() error {
	for _, name := range []string{"annotations", "shelf"} {
		text, _ := os.ReadFile("testdata/" + name + ".txtpb")
		var described descriptorpb.FileDescriptorProto
		if err := (prototext.UnmarshalOptions{Resolver: dynamicpb.NewTypes(protoregistry.GlobalFiles)}).Unmarshal(text, &described); err != nil {
			return err
		}
		file, err := protodesc.NewFile(&described, protoregistry.GlobalFiles)
		if err == nil {
			err = protoregistry.GlobalFiles.RegisterFile(file)
		}
		if err != nil {
			return err
		}
	}
	return nil
})

// callShelf returns a method's tool, the request that an input became, and the JSON of the result.
func callShelf(t *testing.T, method, input, reply string, options ...webmcp.ToolOption) (tool webmcp.ManifestTool, sent, result string) {
	t.Helper()
	if err := loadShelf(); err != nil {
		t.Fatal(err)
	}
	r := webmcp.New(webmcp.WithLogger(slog.New(slog.DiscardHandler)))
	err := protobuf.Handle(r, "shelf.v1.Shelf."+method, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		target, _ := url.QueryUnescape(req.RequestURI)
		sent = strings.TrimSpace(fmt.Sprint(req.Method, " ", target, " ", string(body), " ", req.Header.Get("Connect-Protocol-Version")))
		_, _ = io.WriteString(w, reply)
	}), options...)
	if err != nil {
		return tool, "", err.Error()
	}
	tool = r.Manifest().Tools[0]
	encoded, _ := r.Call(t.Context(), webmcp.Call{Tool: tool.Name, Input: []byte(input)}).MarshalJSON()
	return tool, sent, string(encoded)
}

func TestAMethodsRequest(t *testing.T) {
	for _, test := range []struct{ method, input, sent, refusal string }{
		{"CreateBook", `{"book":{"fullTitle":"T","genre":"POETRY"}}`, `POST /v1/books {"fullTitle":"T","genre":"POETRY"}`, ""},
		{"CreateBook", `{"book":{}}`, "", "book.fullTitle: is required"},
		{"CreateBook", `{"book":{"fullTitle":"T","loans":1}}`, "", "book.loans: unknown field"},
		{"CreateBook", `{"book":{"fullTitle":"T","name":"books/1"}}`, "", "book.name: unknown field"},
		{"CreateBook", `{"book":{"fullTitle":"T","genre":"GENRE_UNSPECIFIED"}}`, "", "book.genre"},
		{"UpdateBook", `{"book":{"name":"books/1","fullTitle":""}}`, `PATCH /v1/books/1?updateMask=full_title {"name":"books/1","fullTitle":""}`, ""},
		{"UpdateBook", `{"book":{"name":"books/1","author":{"displayName":"A"}}}`, `PATCH /v1/books/1?updateMask=author.display_name {"name":"books/1","author":{"displayName":"A"}}`, ""},
		{"UpdateBook", `{"book":{"name":"books/1","author":{"displayName":"A","email":""}}}`, `PATCH /v1/books/1?updateMask=author {"name":"books/1","author":{"displayName":"A","email":""}}`, ""},
		{"UpdateBook", `{"book":{"name":"books/1","author":null}}`, `PATCH /v1/books/1?updateMask=author {"name":"books/1","author":null}`, ""},
		{"UpdateBook", `{"book":{"name":"books/1","author":{}}}`, "", "has nothing to change"},
		{"UpdateBook", `{"book":{"name":"books/1","genre":null}}`, "", "cannot be cleared"},
		{"UpdateBook", `{"book":{"name":"books/1","isbn":"2"}}`, "", "book.isbn: unknown field"},
		{"UpdateBook", `{"book":{"name":"books/1"},"updateMask":"fullTitle"}`, "", "updateMask: unknown field"},
		{"UpdateISBNRecord", `{"book":{"name":"b","fullTitle":"T"}}`, `POST /shelf.v1.Shelf/UpdateISBNRecord {"book":{"name":"b","fullTitle":"T"},"updateMask":"fullTitle"} 1`, ""},
		{"UpdateISBNRecord", `{"book":{"name":"b","fullTitle":"T","genre":null}}`, "", "cannot be cleared"},
		{"UpdateCard", `{"card":{"name":"c","line1":"x"}}`, `PATCH /v1/cards/c?updateMask=line_1 {"name":"c","line1":"x"}`, ""},
		{"FixCard", `{"card":{"name":"c"}}`, "", `schema.Omit("card.line1")`},
		{"UpdateMember", `{"member":{"userId":"u","name":"Bo"}}`, `POST /shelf.v1.Shelf/UpdateMember {"member":{"userId":"u","name":"Bo"},"updateMask":"userId,name"} 1`, ""},
		{"Sweep", `{"filter":{"status":"done"}}`, `DELETE /v1/cards?filter={"status":"done"}`, ""},
		{"GetNote", `{"name":"books/1/notes/2"}`, "GET /v1/books/1/notes/2", ""},
		{"GetNote", `{"name":"cards/1/notes/2"}`, "GET /v1/cards/1/notes/2", ""},
		{"GetNote", `{"name":"shelves/1/notes/2"}`, "", "name: "},
		{"DeleteBook", `{"name":"books/urn:1"}`, "DELETE /v1/books/urn:1", ""},
		{"DeleteBook", `{"name":"attachments/1"}`, "", "name: "},
		{"DeleteBook", `{"name":"books/1:purge"}`, "", "another action"},
		{"ListBooks", `{"shelfId":7,"pageSize":5,"by":{"displayName":"A"}}`, "GET /v1/shelves/7?by.displayName=A&pageSize=5", ""},
		{"ListBooks", `{"shelfId":7,"pageSize":3000000000}`, "", "int32"},
		{"ListBooks", `{"shelfId":7,"notBy":[]}`, "", "notBy: unknown field"},
		{"Watch", `{}`, "", "it streams"},
		{"GetBook", `{}`, "", `use one of ["CreateBook"`},
	} {
		_, sent, result := callShelf(t, test.method, test.input, "{}")
		if sent != test.sent || !strings.Contains(result, test.refusal) {
			t.Errorf("%s %s\nsent %s and gave %s\nwant %s and %s", test.method, test.input, sent, result, test.sent, test.refusal)
		}
	}
}

func TestAMethodsDefinition(t *testing.T) {
	for method, want := range map[string]string{
		"CreateBook":       "create_book false Add a book to the shelf.",
		"ListBooks":        "list_books true List books.",
		"UpdateISBNRecord": "update_isbn_record false Update isbn record.",
	} {
		tool, _, _ := callShelf(t, method, `{}`, "")
		if got := fmt.Sprint(tool.Name, " ", tool.Hints.ReadOnly, " ", tool.Description); got != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}

func TestAMethodsResult(t *testing.T) {
	only := []webmcp.ToolOption{webmcp.ForResult(schema.Only("loans"))}
	for _, test := range []struct {
		method, input, reply, want string
		options                    []webmcp.ToolOption
	}{
		{"ListBooks", `{"shelfId":1}`, `[{"full_title":"T","pin":"1234"}]`, `"data":[{"name":"","fullTitle":"T","genre":"GENRE_UNSPECIFIED","loans":0,"isbn":""}]}`, nil},
		{"CreateBook", `{"book":{"fullTitle":"T"}}`, `{"fullTitle":"T"}`, `"data":{"loans":0}}`, only},
		{"CreateBook", `{"book":{"fullTitle":"T"}}`, `{"genre":"DRAMA"}`, "do not rely on them: genre", nil},
		{"LendBook", `{"name":"books/1"}`, `{"success":true}`, `"data":{"success":true}}`, nil},
		{"LendBook", `{"name":"books/1"}`, `{}`, "INVALID_INPUT", nil},
		{"LendBook", `{"name":"books/1"}`, `{"done":true}`, `"data":{"success":true}}`, []webmcp.ToolOption{webmcp.ReadReply(func(webmcp.Reply) ([]byte, error) {
			return []byte(`{"success":true}`), nil
		})}},
		{"CreateBook", `{"book":{"fullTitle":"T"}}`, `{"books":[]}`, "OUTCOME_UNKNOWN", nil},
	} {
		if _, _, result := callShelf(t, test.method, test.input, test.reply, test.options...); !strings.Contains(result, test.want) {
			t.Errorf("the reply %s gave %s; want %s", test.reply, result, test.want)
		}
	}
}

func TestRulesMeetAMask(t *testing.T) {
	_, sent, _ := callShelf(t, "UpdateBook", `{"book":{"id":"books/1","title":"T"}}`, "{}", webmcp.ForInput(
		schema.Only("book.name", "book.fullTitle"), schema.Rename("book.name", "id"), schema.Rename("book.fullTitle", "title"), schema.Fixed("book.genre", "POETRY")))
	if want := "PATCH /v1/books/1?updateMask=full_title,genre "; !strings.HasPrefix(sent, want) {
		t.Errorf("got %s; want %s", sent, want)
	}
}

func TestMergeTakesARecordByItsProtoNames(t *testing.T) {
	const record = `{"door_code":"****","written_by":{"display_name":"A","email":"e"},"lent_to":"Bo"}`
	for change, want := range map[string]string{
		`"writtenBy":{"displayName":"B"}`: `{"writtenBy":{"displayName":"B","email":"e"},"lentTo":"Bo"}`,
		`"writtenBy":null,"room":"7"`:     `{"writtenBy":null,"room":"7"}`,
	} {
		_, sent, result := callShelf(t, "PutCard", `{"name":"c",`+change+`}`, record, webmcp.MergeFrom("GET /v1/cards/{name}"), webmcp.SafeToOmit("doorCode"))
		if sent != "PUT /v1/cards/c "+want {
			t.Errorf("%s sent %s and gave %s; want %s", change, sent, result, want)
		}
	}
}

func TestARoutesReplyOfAnotherMessage(t *testing.T) {
	for reply, want := range map[string]bool{`{"name":"a"}`: false, `{}`: false, `{"fileName":"a"}`: true, `{"kind":"TYPE_NEW"}`: true} {
		r := webmcp.New(protobuf.WithMessages(), webmcp.WithLogger(slog.New(slog.DiscardHandler)))
		route := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) })
		webmcp.HandleRoute[struct{}, *typepb.Field](r, "GET /field", route, asEcho)
		if result := r.Call(t.Context(), webmcp.Call{Tool: "echo"}); (result.Warning != "" || result.Error != nil) != want {
			t.Errorf("the reply %s gave the warning %q and the error %v", reply, result.Warning, result.Error)
		}
	}
}

func TestAnUpdateThatWasIgnoredHasAWarning(t *testing.T) {
	const input = `{"book":{"name":"books/1","author":{"displayName":"A"}}}`
	for reply, warns := range map[string]bool{`{"author":{"displayName":"B"}}`: true, `{"author":{"display_name":"A","email":"e"}}`: false} {
		if _, _, result := callShelf(t, "UpdateBook", input, reply); strings.Contains(result, "ignored them: book.author.displayName") != warns {
			t.Errorf("the reply %s gave %s", reply, result)
		}
	}
}

func TestACommentDoesNotSayWhatIsRequired(t *testing.T) {
	if tool, _, _ := callShelf(t, "UpdateBook", `{}`, ""); !strings.Contains(string(tool.InputSchema), `"description":"As on the cover."`) {
		t.Errorf("the schema is %s", tool.InputSchema)
	}
}

func TestAMaskThatReplacesAListKeepsWhatARuleHides(t *testing.T) {
	const (
		input  = `{"card":{"name":"c","readers":[{"displayName":"A"},{"displayName":"B"}]}}`
		record = `{"name":"c","room":"7","readers":[{"displayName":"A","email":"e"}]}`
	)
	only := webmcp.ForInput(schema.Only("card.name", "card.readers.displayName"))
	if _, _, result := callShelf(t, "UpdateCard", input, record, only); !strings.Contains(result, `a rule hides "card.readers.email"`) {
		t.Errorf("with no MergeFrom, got %s", result)
	}
	_, sent, result := callShelf(t, "UpdateCard", input, record, only, webmcp.MergeFrom("GET /v1/cards/{card.name}"))
	if want := `PATCH /v1/cards/c?updateMask=readers {"name":"c","room":"7","readers":[{"displayName":"A","email":"e"},{"displayName":"B"}]}`; sent != want {
		t.Errorf("sent %s and gave %s; want %s", sent, result, want)
	}
}
