// Package routers shows the registry under chi and gin. It is a module of its own, to
// keep both out of the SDK's go.mod.
package routers
