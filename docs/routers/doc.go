// Package routers shows the registry under chi, gin and echo, and its attributes in templ and
// gomponents. It is a module of its own, to keep them out of the SDK's go.mod.
package routers
