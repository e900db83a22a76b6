package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// ErrNotFound means that no browser is installed.
var ErrNotFound = errors.New("no browser found; install Chromium or Chrome, or set WEBMCP_BROWSER to its path")

// Find returns the path of the browser to use.
func Find() (string, error) {
	if setting := os.Getenv("WEBMCP_BROWSER"); setting != "" {
		path, err := exec.LookPath(setting)
		if err != nil {
			return "", fmt.Errorf("WEBMCP_BROWSER: %w", err)
		}
		return path, nil
	}
	for _, candidate := range candidates(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", ErrNotFound
}

func candidates(goos string, getenv func(string) string) []string {
	places := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}
	switch goos {
	case "darwin":
		for _, root := range []string{"/", getenv("HOME")} {
			for _, app := range []string{"Google Chrome", "Chromium", "Google Chrome Canary"} {
				places = append(places, filepath.Join(root, "Applications", app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			for _, app := range []string{`Google\Chrome`, "Chromium"} {
				places = append(places, getenv(root)+`\`+app+`\Application\chrome.exe`)
			}
		}
	}
	return places
}
