// Package docs is kept in this folder as commit c9790ed released it: the program that its manual
// quoted, and the bundle that its generator made for that program. Never edit manual_test.go or
// testdata. They must go on working against today's code.
package docs
