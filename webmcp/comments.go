package webmcp

import (
	"reflect"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/comments"
)

// UseComments is for the file that webmcp-gen -comments writes; a program has no need to call it.
// It gives every registry the comments and constants of types, which lookup knows by their
// package's path and their name. It returns a value only so that it can run before any init function.
func UseComments(lookup func(typeName string) schema.Comments) struct{} {
	comments.Add(lookup)
	return struct{}{}
}

func hasComments() bool { return comments.Any() }

func commentsOf(t reflect.Type) schema.Comments { return comments.Of(t) }
