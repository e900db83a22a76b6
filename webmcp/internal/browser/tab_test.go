package browser

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestABrowserThatCannotStartIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "browser.exe")
	if err := os.WriteFile(path, []byte("not a program"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("WEBMCP_BROWSER", path)
	if _, err := Start(t.Context(), nil); err == nil || errors.Is(err, ErrNotFound) {
		t.Errorf("got %v; want the reason that it did not start", err)
	}
}
