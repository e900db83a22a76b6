package browser

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestUsualPlaces(t *testing.T) {
	getenv := func(name string) string { return map[string]string{"ProgramFiles": `C:\Program Files`}[name] }
	for goos, want := range map[string]string{
		"linux":   "chromium",
		"darwin":  filepath.FromSlash("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
		"windows": `C:\Program Files\Google\Chrome\Application\chrome.exe`,
	} {
		if got := candidates(goos, getenv); !slices.Contains(got, want) {
			t.Errorf("%s: %q lacks %q", goos, got, want)
		}
	}
}

func TestWrongSettingIsNotTakenForNoBrowser(t *testing.T) {
	t.Setenv("WEBMCP_BROWSER", filepath.Join(t.TempDir(), "missing"))
	if _, err := Find(); err == nil || errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), "WEBMCP_BROWSER") {
		t.Fatalf("got %v", err)
	}
}
