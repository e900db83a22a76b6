// Package routers shows the registry under chi, gin and echo, and its attributes in templ and gomponents.
package routers
