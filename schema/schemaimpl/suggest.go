package schemaimpl

import "github.com/gowebmcp/sdk/schema/internal/suggest"

// Closest returns the candidate that a mistyped name was probably meant to be, or "".
func Closest(name string, candidates []string) string { return suggest.Closest(name, candidates) }
