package schema

import (
	"cmp"

	"github.com/gowebmcp/sdk/schema/internal/scan"
)

const defaultMaxBytes = 1 << 20

// Options adjust how an [Input] reads JSON. A limit of zero means its default.
type Options struct {
	// Strict turns repairs off. Defaults are still applied.
	Strict bool
	// MaxBytes limits the size of the input. The default is 1 MiB.
	MaxBytes int
	// MaxDepth limits how deeply arrays and objects nest. The default is 64.
	MaxDepth int
	// MaxNumberLength limits the characters in one number. The default is 100.
	MaxNumberLength int
	// MaxFaults limits how many faults one [Error] lists. The default is 20.
	MaxFaults int
	// DropUnknown leaves out a key that its object does not have, where the input would
	// otherwise be refused. A key that is a field's name in another style, as due_date is
	// dueDate's, or that [Omit] names, is still refused, since its sender would believe that it was used.
	DropUnknown bool
}

func (o Options) withDefaults() Options {
	o.MaxBytes = cmp.Or(max(o.MaxBytes, 0), defaultMaxBytes)
	o.MaxDepth = cmp.Or(max(o.MaxDepth, 0), 64)
	o.MaxNumberLength = cmp.Or(max(o.MaxNumberLength, 0), 100)
	o.MaxFaults = cmp.Or(max(o.MaxFaults, 0), 20)
	return o
}

func (o *Options) limits() scan.Limits {
	return scan.Limits{Depth: o.MaxDepth, NumberLength: o.MaxNumberLength}
}
