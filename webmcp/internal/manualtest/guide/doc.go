// Package guide has the examples of the manual's guide, which run against one small application.
package guide
