package openapi

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// An operation is one that the parser has read, in the form of OpenAPI 3.
type operation struct {
	*openapi3.Operation
	location
	basePath string
	document *document
}

// tool returns the definition of the operation's tool, and the route behind it.
func (op *operation) tool() (def webmcp.Definition, target route.Operation, err error) {
	if op.method == http.MethodTrace {
		return def, target, fmt.Errorf("%s would show the agent the caller's credentials", op.method)
	}
	mapping, err := op.mapping()
	if err != nil {
		return def, target, err
	}
	in, err := op.input(mapping)
	if err != nil {
		return def, target, err
	}
	out, err := op.result(in.body)
	if err != nil {
		return def, target, err
	}
	mapping.Reads = op.reads(in)
	def = webmcp.Definition{
		Name: op.toolName(), Description: op.toolDescription(in),
		Hints: webmcp.Hints{ReadOnly: op.method == http.MethodGet || op.method == http.MethodHead},
	}
	input, err := in.converter.freeze(in.schema)
	if err != nil {
		return def, target, err
	}
	mapping.Accept = out.mediaType
	if op.isGateway() {
		mapping.Protocol = route.GRPCGateway
	}
	return def, route.Operation{
		Input: input, Output: out.schema,
		Mapping: mapping, Prepare: checkOf(in.presence), Result: out.read,
		OnlyRedirects: out.onlyRedirects, AnswersWithPage: route.Essence(out.mediaType) == "text/html",
	}, nil
}

// isGateway reports whether the operation declares its errors as grpc-gateway does: as a google.rpc.Status.
func (op *operation) isGateway() bool {
	d := op.document
	failure := d.follow(d.operationAt(op.location).object("responses").object("default"))
	if !d.isSwagger {
		failure = failure.object("content").object(route.JSON)
	}
	fields := d.follow(failure.object("schema")).object("properties")
	return fields.object("code").text("type") == "integer" && fields["message"] != nil && fields.object("details").text("type") == "array"
}

// mapping returns where the operation's requests go, as yet with no fields in them.
func (op *operation) mapping() (*route.Mapping, error) {
	// Documents tell two operations on one path apart with a fragment or a constant query.
	path, _, _ := strings.Cut(op.path, "#")
	path, rawQuery, _ := strings.Cut(path, "?")
	query, err := url.ParseQuery(rawQuery)
	if err != nil || strings.Contains(rawQuery, "{") {
		return nil, fmt.Errorf("its path %q has a query that is not constant; declare that as parameters", op.path)
	}
	if base := strings.Trim(op.basePath, "/"); base != "" {
		path = "/" + base + path
	}
	mapping := &route.Mapping{Method: op.method, Path: path, Query: query, Documented: true, Hidden: op.document.credentials("query")}
	mapping.Avoid(op.path, op.document.paths.siblings(segmentsOf(op.location)))
	return mapping, nil
}

var notInToolName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

const maxToolName = 128

// toolName returns the operationId, with an underscore for what a browser does not allow in a name.
func (op *operation) toolName() string {
	name := op.OperationID
	if notInToolName.MatchString(name) {
		name = strings.Trim(notInToolName.ReplaceAllString(name, "_"), "_")
	}
	if strings.Trim(name, ".") == "" || op.document.sharedIDs[op.OperationID] {
		name = strings.Trim(notInToolName.ReplaceAllString(strings.ToLower(op.method)+op.path, "_"), "_")
	}
	return name[:min(len(name), maxToolName)]
}

func (op *operation) toolDescription(in *input) string {
	advice := ""
	if !in.mapping.Reads.SharesField { // otherwise the record has those properties already
		advice = adviceOn(in.presence)
	}
	summary, description := strings.TrimSpace(op.Summary), strings.TrimSpace(op.Description)
	if strings.HasPrefix(description, strings.TrimSuffix(summary, ".")) {
		summary = ""
	}
	return sentences(cmp.Or(sentences(summary, description), "Sends "+op.method+" "+op.path+"."), advice)
}

// sentences joins the texts that are not empty, and ends each but the last with a full stop.
func sentences(texts ...string) string {
	joined := ""
	for _, text := range texts {
		text = strings.TrimSpace(text)
		switch {
		case joined == "" || text == "":
		case strings.ContainsAny(joined[len(joined)-1:], ".!?:"):
			joined += " "
		default:
			joined += ". "
		}
		joined += text
	}
	return joined
}
