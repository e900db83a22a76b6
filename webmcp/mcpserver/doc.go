// Package mcpserver serves a registry's tools to MCP clients, through the official
// Go SDK. Calls take the registry's own path: the same middleware, authorisation,
// validation and traces, with the source "agent".
//
// There is no page, so page tools are left out, every scope counts as active, the
// client sends the fields tagged from:"scope", and a tool that needs the person's approval
// runs only for a client that can ask them; see [WithTrustedClientPrompt].
package mcpserver
