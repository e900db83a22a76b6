// Package engine holds the rules of The Last Terminal. It knows nothing of HTTP or
// WebMCP.
//
// The way out: the security logs name a camera; its feed shows four digits and carries
// a cipher; the cipher decodes to candidates, of which the one with those digits opens
// security. The power logs give the order of the switches. Power opens the archive,
// which says how to make the exit's code from the security code.
package engine
