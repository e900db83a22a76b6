// Package apis drives a huma API and a connect-go service through Chromium, with packages openapi and protobuf.
package apis
