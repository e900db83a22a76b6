// Package shop is the manual's example of a whole journey: a guest goes from search to payment, in German.
package shop
