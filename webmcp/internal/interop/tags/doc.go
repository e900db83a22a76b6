// Package tags tests the SDK against the tags and types of other libraries, using those libraries themselves.
package tags
