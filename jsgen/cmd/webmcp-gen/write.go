package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
)

// write replaces the files that changed, and none until all are safely on disk.
func write(files fs.FS, dir string) error {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dir, ".webmcp-gen")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()

	var changed []string
	for _, entry := range entries {
		data, err := fs.ReadFile(files, entry.Name())
		if err != nil {
			return err
		}
		if old, _ := os.ReadFile(filepath.Join(dir, entry.Name())); bytes.Equal(old, data) {
			continue
		}
		if err := os.WriteFile(filepath.Join(staging, entry.Name()), data, 0o644); err != nil {
			return err
		}
		changed = append(changed, entry.Name())
	}
	for _, name := range changed {
		if err := os.Rename(filepath.Join(staging, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
