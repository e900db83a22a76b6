// Package openapi offers the operations of an API's OpenAPI document as tools, with no Go
// types to write. It reads Swagger 2.0 and OpenAPI 3.0 to 3.2, through
// github.com/getkin/kin-openapi.
//
// A tool is named after its operationId. Its input is one object, with the operation's
// parameters and the properties of its body under their own names. A body that is not an
// object, or whose names clash with a parameter's, is the field body. GET and HEAD are read-only.
//
// Each call becomes a request to the application's handler, in process, as with
// [webmcp.HandleRoute]. Credentials are the caller's own: the parameters of security schemes,
// cookies, and headers such as Authorization are never part of an input.
package openapi
