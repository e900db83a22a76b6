// Package manualtest has no API. Its tests keep the README and the pages in docs true.
package manualtest
