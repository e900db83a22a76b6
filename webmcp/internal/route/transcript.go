package route

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/gowebmcp/sdk/webmcp/internal/effect"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
)

// A Transcript is a masked request and reply. It has the fields of webmcp.Exchange, which documents them
// and which this package cannot import, so the compiler checks the conversion between the two.
type Transcript struct {
	Method, URL   string
	RequestHeader http.Header
	RequestBody   string
	Status        int
	ReplyHeader   http.Header
	ReplyBody     string
	Outcome       string
	Reason        string
}

const (
	maxShownBytes = 16 << 10
	// maxMaskedBytes is larger, so that a secret across the end of what is shown is still recognised.
	maxMaskedBytes = 2 * maxShownBytes
)

// Transcript returns the exchange as a developer may see it.
func (x Exchange) Transcript(m *mask.Masker) Transcript {
	request, reply := x.Response.Request, x.Response
	credentials := mask.CredentialsIn(request.Header, reply.Header)
	start := func(body []byte) []byte { return body[:min(len(body), maxMaskedBytes)] }
	m.Learn(start(request.text), nil)
	m.Learn(start(reply.Body), nil)
	show := func(body []byte, size int, header http.Header) string {
		body = start(body)
		text := strings.ToValidUTF8(string(body), "")
		switch {
		case size == 0:
			return ""
		case body == nil || len(text) < len(body)-utf8.UTFMax || bytes.IndexByte(body, 0) >= 0:
			return fmt.Sprintf("(%d bytes of %s)", size, Essence(header.Get("Content-Type")))
		}
		if masked := m.JSON([]byte(text), nil); masked != nil {
			text = string(masked)
		}
		if text = credentials.Text(m.ForLog(text)); len(text) > maxShownBytes || size > maxMaskedBytes {
			return fmt.Sprintf("%s… (%d bytes in all)", strings.ToValidUTF8(text[:min(len(text), maxShownBytes)], ""), size)
		}
		return text
	}
	replyText := reply.Body
	if x.givesFile && x.Err == nil {
		replyText = nil
	}
	return Transcript{
		Method: request.Method, URL: credentials.Text(m.ForLog(request.URL.RequestURI())),
		RequestHeader: credentials.Header(request.Header, m.ForLog), RequestBody: show(request.text, request.size, request.Header),
		Status: reply.Status, ReplyHeader: credentials.ReplyHeader(reply.Header, m.ForLog), ReplyBody: show(replyText, len(reply.Body), reply.Header),
		Outcome: x.outcome(), Reason: fmt.Sprintf("%.2000s", credentials.Text(m.ForLog(x.reason()))),
	}
}

func (x Exchange) outcome() string {
	switch {
	case !x.Writes && x.Err == nil:
		return "read"
	case !x.Writes:
		return "failed"
	case x.Effect == effect.NotRun:
		return "refused"
	}
	return x.Effect.String()
}

// reason prefers an error's cause, which is written for the developer, to its message, which is for the agent.
func (x Exchange) reason() string {
	failure, isCoded := errors.AsType[*Error](x.Err)
	_, isDeclared := errors.AsType[Refusal](x.Err)
	switch {
	case x.Err == nil:
		return x.Evidence
	case isDeclared:
		return "ReadReply returned " + x.Err.Error()
	case isCoded && failure.Cause != nil:
		return failure.Cause.Error()
	case isCoded && x.Response.Status < http.StatusMultipleChoices:
		return "The status is that of a success, but the body says otherwise: " + failure.Message
	case isCoded:
		return fmt.Sprintf("The status is %d: %s", x.Response.Status, failure.Message)
	}
	return x.Err.Error()
}
