package browser

import (
	"embed"
	"fmt"

	"github.com/evanw/esbuild/pkg/api"
)

//go:embed *.ts
var scripts embed.FS

// pageScript returns a JavaScript expression whose value is the default export of one of this
// package's modules.
func pageScript(name string) string {
	source, _ := scripts.ReadFile(name) // it is embedded
	built := api.Transform(string(source), api.TransformOptions{Loader: api.LoaderTS, Format: api.FormatIIFE, GlobalName: "module"})
	return fmt.Sprintf("(() => { %s return module.default; })()", built.Code)
}
