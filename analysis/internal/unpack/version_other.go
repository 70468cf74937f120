//go:build !unix

package unpack

import "os"

func versionOf(file *os.File) (version, error) {
	info, err := file.Stat()
	if err != nil {
		return version{}, err
	}
	return version{info.Size(), info.ModTime().UnixNano()}, nil
}
