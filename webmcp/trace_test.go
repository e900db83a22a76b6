package webmcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

func TestOneTraceForEachCall(t *testing.T) {
	var traces []webmcp.Trace
	r, _ := newCounter(quiet, byHeader,
		webmcp.WithTrace(func(context.Context, webmcp.Trace) { panic("a broken hook") }),
		webmcp.WithTrace(func(_ context.Context, trace webmcp.Trace) { traces = append(traces, trace) }))
	post(r, "/call/add", `{"n":"2"}`, "User", "ada", "Webmcp-Source", "agent").want(t, 200, "")
	post(r, "/call/add", `{"n":999}`)
	post(r, "/call/add", `{"n`)
	post(r, "/call/typo", `{"password":"hunter2"}`)
	if len(traces) != 4 {
		t.Fatalf("got %d traces", len(traces))
	}
	all, err := json.Marshal(traces)
	equal(t, err, nil)
	contains(t, string(all),
		`"tool":"add","source":"agent","caller":{"user":"ada"},"input":{"n":2},"result":{"success":true,"data":{"total":2}}`,
		`"repairs":["n`, `"input":{"n":999}`, `"input":"{\"n"`, `"input":{"password":"[secret]"}`)
	equal(t, traces[0].Time.IsZero(), false)
}

type Card struct {
	Number string `json:"number" secret:"true" jsonschema:"minLength=6"`
	Owner  string `json:"owner,omitempty"`
}

type Pay struct {
	webmcp.Tool `name:"pay" description:"Pay."`

	Cards []Card            `json:"cards"`
	Vault map[string]string `json:"vault,omitempty" secret:"true"`
	Fail  string            `json:"fail,omitempty"`
}

func TestSecretsAreMaskedEverywhere(t *testing.T) {
	var log logBuffer
	r := webmcp.New(webmcp.WithLogger(log.logger()), webmcp.WithTrace(webmcp.LogTrace(log.logger())))
	type Receipt struct {
		Token string `json:"token" secret:"true"`
		Echo  string `json:"echo"`
	}
	webmcp.Handle(r, func(_ context.Context, in Pay) (Receipt, error) {
		switch number := in.Cards[0].Number; in.Fail {
		case "coded":
			return Receipt{}, webmcp.Errorf("BAD_CARD", "%q was refused", number)
		case "error":
			return Receipt{}, fmt.Errorf("charging %+v", in)
		case "panic":
			panic(number)
		default:
			return Receipt{"hush-token", "paid with " + number}, nil
		}
	})
	post(r, "/call/pay", `{"cards":[{"number":"hush\"1","owner":"Ada"}],"vault":{"k":"hush2"}}`).want(t, 200, "", "hush-token")
	post(r, "/call/pay", `{"cards":"[{\"number\":\"hush-inner\"}]"}`).want(t, 200, "")
	contains(t, log.String(), `"input":{"cards":[{"number":"[secret]","owner":"Ada"}],"vault":"[secret]"}`, `"echo":"paid with [secret]"`)
	for _, input := range []string{
		`{"cards":[{"number":"hush\"3"}],"fail":"coded"}`,
		`{"cards":[{"number":"hush44"}],"vault":{"k":"hush"},"fail":"error"}`,
		`{"cards":[{"number":"hush55"}],"fail":"panic"}`,
		`{"cards":[{"number":"hush"}]}`,
		`{"cards":[{"Number":"hush66"}]}`,
		`{"cards":{"number":"hush77"}}`,
		`{"cards":[{"number":"hush88"`,
	} {
		if got := post(r, "/call/pay", input); got.Error == nil || strings.Contains(got.Body.String(), "hush") {
			t.Errorf("%s gave %s", input, got.Body)
		}
	}
	if strings.Contains(log.String(), "hush") {
		t.Errorf("the log has a secret:\n%s", &log)
	}
}

func TestAnAddressIsMaskedInTracesAlone(t *testing.T) {
	var log logBuffer
	r := webmcp.New(webmcp.WithTrace(webmcp.LogTrace(log.logger())))
	webmcp.Handle(r, func(ctx context.Context, in Card) (bool, error) {
		return true, webmcp.Navigate(ctx, "/paid?card="+in.Number)
	}, webmcp.Named("t", "Pay."))
	equal(t, post(r, "/call/t", `{"number":"hush-4111"}`).Location, "/paid?card=hush-4111")
	contains(t, log.String(), `"location":"/paid?card=[secret]"`)
}

func TestARoutesRawReplyIsOnlyInExchanges(t *testing.T) {
	var log logBuffer
	var trace webmcp.Trace
	r := webmcp.New(webmcp.WithTrace(webmcp.LogTrace(log.logger())), webmcp.WithTrace(func(_ context.Context, got webmcp.Trace) { trace = got }))
	type named struct {
		Name string `json:"name"`
	}
	webmcp.HandleRoute[named, named](r, "POST /people", answering(201, `{"name":"Ada","salary":900}`), webmcp.Named("t", "Add."))
	post(r, "/call/t", `{"name":"Ada"}`).want(t, 200, "")

	x := trace.Exchanges()[0]
	equal(t, fmt.Sprintln(x.Method, x.URL, x.RequestBody, x.Status, x.ReplyBody, x.Outcome, x.Reason),
		`POST /people {"name":"Ada"} 201 {"name":"Ada","salary":900} done The status is 201 or 204.`+"\n")
	encoded, _ := json.Marshal(trace)
	equal(t, strings.Contains(fmt.Sprintf("%s %+v %s", &log, trace, encoded), "salary"), false)
}

func TestAnExchangeShowsAMultipartFormWithoutItsFiles(t *testing.T) {
	type Upload struct {
		Title string      `json:"title"`
		PIN   string      `json:"pin" secret:"true"`
		Scan  webmcp.File `json:"scan"`
	}
	var exchanges []webmcp.Exchange
	r := webmcp.New(webmcp.WithTrace(func(_ context.Context, trace webmcp.Trace) { exchanges = trace.Exchanges() }))
	accept := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) })
	webmcp.HandleRoute[Upload, struct{}](r, "POST /scans", accept, webmcp.Named("upload", "Upload a scan."))
	r.Call(t.Context(), webmcp.Call{Tool: "upload", Input: []byte(`{"title":"Lease","pin":"open sesame","scan":{"name":"a.txt","text":"private"}}`)})
	if want := "pin=[secret]&scan=7+bytes&title=Lease"; len(exchanges) != 1 || exchanges[0].RequestBody != want {
		t.Errorf("the exchanges are %+v; want one whose request is %s", exchanges, want)
	}
}
