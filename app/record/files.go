package record

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/hotlens/hotlens/analysis/lists"
)

// absolute resolves a path as a process in workDir would.
func absolute(workDir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(workDir, path)
	}
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// jvmTempDir is HotSpot's temporary folder, which on Linux heeds neither TMPDIR nor java.io.tmpdir.
func jvmTempDir() string {
	if runtime.GOOS == "linux" {
		return "/tmp"
	}
	return os.TempDir()
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// readHead returns the start of a file, or "" if it can't be read.
func readHead(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	return string(head)
}

// readTail returns the last bytes of a file.
func readTail(path string, size int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	_, _ = file.Seek(-size, io.SeekEnd) // a shorter file is read from its start
	tail, err := io.ReadAll(file)
	return string(tail), err
}

func hasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// copyFiles copies files into a folder, and goes on after one fails.
func copyFiles(paths []string, dir string) error {
	return errors.Join(lists.Map(paths, func(path string) error { return copyFile(path, filepath.Join(dir, filepath.Base(path))) })...)
}

// glob returns the paths that match a pattern in a folder, whose own name is no pattern.
func glob(dir, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(dir), pattern)
	return lists.Map(names, func(name string) string { return filepath.Join(dir, name) })
}
