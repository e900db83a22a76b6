// Package adapt tests the SDK against the types and tags of other libraries, using those
// libraries themselves. It is a module of its own so that they stay out of the SDK's go.mod.
package adapt
