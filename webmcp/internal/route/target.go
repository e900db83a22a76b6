package route

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/cookies"
	"github.com/gowebmcp/sdk/webmcp/internal/effect"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/update"
)

// A Call is the call of a tool on whose behalf requests are sent.
type Call interface {
	// Sender has no Key.
	Sender() Sender
	// NextKey returns the idempotency key for one more write, or "" if the call has none.
	NextKey() string
	MaxResultBytes() int
	Masker() *mask.Masker
	// TellBrowser adds to the call's own response.
	TellBrowser(set []*http.Cookie, clearSiteData []string)
	// Record is given each exchange, once it has been classified.
	Record(Exchange)
	// Warn qualifies the call's result, if that is a success.
	Warn(text string)
	// Advise logs a warning for the programmer, with attributes as for slog.
	Advise(message string, attributes ...any)
	// Report logs an unexpected error, and returns its ID.
	Report(error) (id string)
}

// An Exchange is one request, its response, and how that was classified.
type Exchange struct {
	// Response has the request. The requests that follow a redirect are part of the same exchange.
	Response *Response
	Writes   bool
	Verdict
	// givesFile reports that the body of a success is the content of a file.
	givesFile bool
}

// A Target is a route that calls are sent to, as a browser would send them. Set its exported fields,
// then call Init.
type Target struct {
	Operation
	Options *Options
	Handler http.Handler
	// InputShape and ResultShape have the route's own names.
	InputShape, ResultShape *shape.Shape
	RoomForFiles            int
	// Writes reports that a request may change something, so that its outcome needs evidence.
	Writes bool
	// CheckWhole, if it is not nil, holds an input to the rules for a whole record.
	CheckWhole func(input []byte) error
	// Update is nil unless the route changes a record. Init sets it.
	Update *update.Plan

	// record is the route that an update reads first, or nil.
	record *Target
	// template is that of an update's path.
	template    string
	errorReader func() *ErrorReader
	// showsSigns reports that the result has a field in which a response would say that it failed.
	showsSigns bool
	// hasAnswered reports that the route is known to exist.
	hasAnswered       atomic.Bool
	reportsCookiePath sync.Once
}

// Init completes the target. The secrets are the names of the tool's secret fields.
func (t *Target) Init(secrets []string) error {
	t.showsSigns = showsSigns(t.ResultShape)
	t.errorReader = sync.OnceValue(func() *ErrorReader { return NewErrorReader(t.ResultShape, secrets) })
	if t.Options.Text != nil && t.ResultShape.Kind() != "string" {
		return errors.New("ReturnText gives a string, and the result is not one; make it a string, or remove the option")
	}
	if files.Is(t.ResultShape) {
		t.Mapping.Accept = cmp.Or(t.Mapping.Accept, "*/*")
	}
	if read := t.Mapping.Read; read != nil {
		t.record = &Target{
			Operation: Operation{Mapping: read.Mapping}, Options: &Options{SignInPages: t.Options.SignInPages, ReadReply: t.Options.ReadReply},
			Handler: t.Handler, ResultShape: &shape.Shape{}, showsSigns: true, errorReader: t.errorReader,
		}
	}
	if t.Options.AcceptsRedirect && !t.Writes && !t.OnlyRedirects {
		return errors.New("AcceptRedirect is for a write, and any redirect of a read is taken to lead to a sign-in page; remove the option")
	}
	t.Mapping.Reads = Reads{SamePath: t.Mapping.Reads.SamePath} // the rest would keep the whole document in memory
	if t.Check != nil {
		if err := t.Check(t.InputShape); err != nil {
			return err
		}
	}
	return cmp.Or(t.planUpdate(), t.checkWhatIsSent())
}

// Call sends the route an input that has been validated. It returns a response that means success,
// and an error about any other is a [*ReplyError].
func (t *Target) Call(ctx context.Context, c Call, input json.RawMessage) (*Response, error) {
	if t.Handler == nil { // webmcp-gen declares the tools with none, so only a call can tell
		return nil, fmt.Errorf("the handler of %s is nil; pass the application's router", t.Mapping)
	}
	if t.Update != nil {
		held, unlock, err := t.lockRecord(ctx, input)
		if err != nil {
			return nil, err
		}
		defer unlock()
		ctx = held
	}
	sent := change{input: input}
	if t.record != nil {
		var err error
		if sent, err = t.merge(ctx, c, input); err != nil {
			return nil, err
		}
	}
	from := c.Sender()
	if t.Writes {
		from.Key = c.NextKey()
	}
	request, err := t.request(from, sent)
	if err != nil {
		return nil, err
	}
	if sent.etag != "" && request.Header.Get("If-Match") == "" {
		request.Header.Set("If-Match", sent.etag)
	}
	response, err := t.exchange(ctx, c, request)
	if err == nil {
		t.warnOfIgnored(c, input, sent, response.Body)
	}
	return response, err
}

// DryRun returns the error that making the request for an input would give, and sends nothing.
func (t *Target) DryRun(c Call, input json.RawMessage) error {
	from := c.Sender()
	from.Key = "stands for the key"
	_, err := t.request(from, change{input: input})
	return err
}

func (t *Target) request(from Sender, sent change) (_ *Request, err error) {
	// An input that is merged into a record is only a part of the body. If it needs a mask, merge has added that.
	if t.Prepare != nil && t.record == nil {
		if sent.input, err = t.Prepare(sent.input); err != nil {
			return nil, err
		}
	}
	return t.Mapping.Request(from, sent.input, sent.Body)
}

// exchange sends a request, classifies the response and records both.
func (t *Target) exchange(ctx context.Context, c Call, request *Request) (*Response, error) {
	x := Exchange{Writes: t.Writes, givesFile: files.Is(t.ResultShape)}
	if t.Writes { // This stands if the application's ReadReply panics, or its route ends the goroutine.
		x.Effect = effect.Unknown
	}
	defer func() { c.Record(x) }()
	x.Response = t.send(ctx, c, request)
	reply := *x.Response // classify may replace its body, and the record keeps what the route wrote.
	if x.Verdict = t.classify(ctx, c, &reply); !t.Writes {
		x.Effect = effect.NotRun
	}
	if x.Err != nil {
		return nil, &ReplyError{x}
	}
	return &reply, nil
}

// responseLimit is larger than a result's, since that may keep only a part of the response.
func (t *Target) responseLimit(c Call) int { return 8*c.MaxResultBytes() + t.RoomForFiles }

// send makes one request, and passes on what its response tells the browser to keep or to drop.
func (t *Target) send(ctx context.Context, c Call, request *Request) *Response {
	response := request.Send(ctx, t.Handler, t.responseLimit(c))
	var set []*http.Cookie
	if response.Header["Set-Cookie"] != nil {
		set = cookies.SetBy(response.Header, request.URL.EscapedPath())
	}
	c.TellBrowser(set, response.Header["Clear-Site-Data"])
	for _, cookie := range set {
		if from := request.origin; from != nil && !cookies.IsExpired(cookie) && !cookies.IsSentTo(cookie, cmp.Or(from.RequestURI, from.URL.Path)) {
			t.reportsCookiePath.Do(func() {
				c.Advise("a route set a cookie for a path that the tools are not under, so the browser will not send it "+
					"with calls; give it Path=/, or mount the registry under its path", "cookie", cookie.Name, "path", cookie.Path)
			})
		}
	}
	return response
}
