package main

import (
	"bytes"
	"encoding/binary"
	"image"
	_ "image/gif" // for image.Decode
	_ "image/jpeg"
	_ "image/png"

	"github.com/gowebmcp/sdk/schema"
)

const (
	notAPicture   = "is not a whole PNG, JPEG, GIF or WebP picture"
	tooManyPixels = "has over 50 megapixels"
)

// checkPicture refuses a file that a browser could not show.
func checkPicture(mediaType string, data []byte) error {
	// The standard library cannot decode WebP, but its header gives the length of the rest.
	if mediaType == "image/webp" && int(binary.LittleEndian.Uint32(data[4:])) <= len(data)-8 {
		return nil
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil && size.Width*size.Height > 50_000_000 {
		return schema.Fault{Path: "image", Message: tooManyPixels} // a small file can claim any amount of memory
	}
	if _, _, err := image.Decode(bytes.NewReader(data)); err != nil {
		return schema.Fault{Path: "image", Message: notAPicture}
	}
	return nil
}
