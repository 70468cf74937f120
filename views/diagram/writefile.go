package diagram

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile creates or replaces the file at path with what write produces, all at once: if anything fails, the path
// is left as it was. A replaced file keeps its permissions, and a symbolic link is followed.
func WriteFile(path string, write func(io.Writer) error) error {
	err := replace(path, write)
	if err == nil {
		return nil
	}
	// These two name the temporary file, which means nothing to the user.
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func replace(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	exists := err == nil
	switch {
	case exists && old.IsDir():
		return errors.New("it is a folder")
	case exists && !old.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case exists && old.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	// Unlike os.CreateTemp, this leaves the permissions to the umask.
	temporary := filepath.Join(filepath.Dir(path), ".hotlens-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary) }()
	if exists {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if err := errors.Join(fill(file, write), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func fill(file *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriter(file)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return file.Sync()
}
