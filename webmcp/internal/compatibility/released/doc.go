// Package docs is kept in this folder as commit c9790ed released it: the program that its manual
// quoted. Never edit manual_test.go. It must go on working against today's code.
package docs
