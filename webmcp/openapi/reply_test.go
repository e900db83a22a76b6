package openapi_test

import (
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

const gateway = `
swagger: "2.0"
info: {title: Shelf, version: "1"}
paths:
  /v1/shelves:
    delete:
      operationId: ofGateway
      responses:
        200: {description: Done., schema: {type: object}}
        default: {description: An error., schema: {$ref: "#/definitions/rpcStatus"}}
    post:
      operationId: plain
      responses:
        200: {description: Done., schema: {properties: {id: {type: integer}}, required: [id]}}
definitions:
  rpcStatus: {properties: {code: {type: integer}, message: {type: string}, details: {type: array, items: {}}}}
`

func TestOnlyAGatewaysOperationHasItsCodes(t *testing.T) {
	for operation, want := range map[string]string{"ofGateway": "CONFLICT", "plain": "INVALID_INPUT"} {
		s := offer(t, load(t, gateway), operation)
		s.status, s.reply = 400, `{"code":9,"message":"Not empty","details":[]}`
		contains(t, s.call(`{}`), want, "Not empty")
	}
}

func TestReadReplyUnwrapsAnOperation(t *testing.T) {
	s := offer(t, load(t, gateway), "plain", webmcp.ReadReply(func(reply webmcp.Reply) ([]byte, error) { return reply.Body[1 : len(reply.Body)-1], nil }))
	s.reply = `[{"id":7}]`
	contains(t, s.call(`{}`), `{"success":true,"data":{"id":7}}`)
}

func TestADownloadOfAnyTypeIsAFile(t *testing.T) {
	const attachments = `
swagger: "2.0"
info: {title: Mail, version: "1"}
paths:
  /attachment:
    get:
      produces: [application/*, image/*, text/*]
      responses:
        200: {$ref: "#/responses/Binary"}
  /subject:
    get:
      produces: ["*/*"]
      responses:
        200: {description: The subject., schema: {type: string}}
responses:
  Binary: {description: Its content., schema: {type: string}}
`
	s := offer(t, load(t, attachments), "GET /attachment")
	for reply, want := range map[string]string{"\x89PNG\xff": "iVBOR/8=", `{"a":1}`: `"text":"{\"a\":1}"`} {
		s.reply = reply
		contains(t, s.call(`{}`), `"success":true`, want)
	}
	s = offer(t, load(t, attachments), "GET /subject")
	s.reply = "Hello"
	contains(t, s.call(`{}`), `{"success":true,"data":"Hello"}`)
}
