// Package twin does each action twice in Chromium, as the person's own request and through a
// tool, and compares what the route read and what the browser kept.
package twin
