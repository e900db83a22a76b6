// Package interop has no API. The packages below it test the SDK against other libraries. They
// are a module of their own, so that those libraries stay out of the SDK's go.mod.
package interop
