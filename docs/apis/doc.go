// Package apis drives a huma API and a connect-go service through Chromium, with packages
// openapi and protobuf. It is a module of its own, to keep both out of the SDK's go.mod.
package apis
