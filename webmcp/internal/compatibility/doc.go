// Package compatibility has no API. Its tests guard what programs rely on from one release to the
// next: the Go API, the generated declarations, and which dependencies a server links.
package compatibility
