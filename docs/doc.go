// Package docs has no API. Its tests keep the manual true, and the API as it was recorded.
package docs
