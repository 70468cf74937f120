package unpack

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"iter"
	"math"
	"slices"
	"strings"
)

const (
	zipHeader     = "PK\x03\x04"
	zipDescriptor = "PK\x07\x08"
	// zip64Sizes starts the extra data that has both sizes in 8 bytes, the compressed one last.
	zip64Sizes = "\x01\x00\x10\x00"

	zipEncrypted     = 1 << 0
	zipHasDescriptor = 1 << 3
)

var (
	errEncrypted = errors.New("it is encrypted; unpack the zip with its password, and open the folder")
	errMethod    = errors.New("it is compressed by another method than deflate; unpack the zip, and open the folder")
)

type zipFile struct{ *Text }

func (z zipFile) members() iter.Seq2[Member, error] {
	directory, _ := zip.NewReader(z, z.Size)
	// In a cut zip, the library may come upon the directory of a jar that is stored in it.
	first, _, hasFirst := z.headerAt(0)
	if directory == nil || hasFirst && !slices.ContainsFunc(directory.File, func(f *zip.File) bool { return f.Name == first.Name }) {
		return z.salvage
	}
	return func(yield func(Member, error) bool) {
		for _, file := range directory.File {
			if !yield(zipMember(&file.FileHeader, file.Open), nil) {
				return
			}
		}
	}
}

func zipMember(header *zip.FileHeader, open func() (io.ReadCloser, error)) Member {
	m := Member{Name: cleanName(header.Name), Size: int64(min(header.UncompressedSize64, MaxSize+1)), Open: open, format: "zip"}
	switch mode := header.Mode(); {
	case mode.IsDir() || strings.HasSuffix(header.Name, `\`):
		m.Kind = Folder
	case mode&(fs.ModeSymlink|fs.ModeDevice) != 0: // not a FIFO, which is how zip stores its standard input
		m.Kind = Special
	case header.Flags&zipEncrypted != 0:
		m.Kind, m.Open = Unreadable, func() (io.ReadCloser, error) { return nil, errEncrypted }
	case header.Method != zip.Store && header.Method != zip.Deflate:
		m.Kind, m.Open = Unreadable, func() (io.ReadCloser, error) { return nil, errMethod }
	}
	return m
}

// salvage goes from one member's header to the next. The library needs the directory, which is the first thing
// that a cut zip lacks.
func (z zipFile) salvage(yield func(Member, error) bool) {
	for at := int64(0); ; {
		header, start, ok := z.headerAt(at)
		if !ok {
			break
		}
		size := int64(header.CompressedSize64)
		at = start + size
		if header.Flags&zipHasDescriptor != 0 {
			size, at = z.findDescriptor(start)
		}
		open := func() (io.ReadCloser, error) {
			var data io.Reader = io.NewSectionReader(z, start, size)
			if header.Method == zip.Deflate {
				return flate.NewReader(data), nil
			}
			if start+size > z.Size {
				data = io.MultiReader(data, &stage{err: io.ErrUnexpectedEOF})
			}
			return io.NopCloser(data), nil
		}
		if !yield(zipMember(&header, open), nil) {
			return
		}
	}
	yield(Member{}, errors.New("its zip data is cut short or damaged"))
}

// headerAt reads the header that precedes a member, and says where the member's data starts.
func (z zipFile) headerAt(at int64) (header zip.FileHeader, start int64, ok bool) {
	var fixed struct {
		Signature                   [4]byte
		_, Flags, Method            uint16
		_, _, Compressed, Size      uint32
		NameLength, ExtraDataLength uint16
	}
	in := io.NewSectionReader(z, at, z.Size)
	if binary.Read(in, binary.LittleEndian, &fixed) != nil || string(fixed.Signature[:]) != zipHeader {
		return header, 0, false
	}
	rest := make([]byte, int(fixed.NameLength)+int(fixed.ExtraDataLength))
	_, err := io.ReadFull(in, rest)
	header = zip.FileHeader{Name: string(rest[:fixed.NameLength]), Flags: fixed.Flags, Method: fixed.Method, CompressedSize64: uint64(fixed.Compressed)}
	if _, sizes, _ := bytes.Cut(rest[fixed.NameLength:], []byte(zip64Sizes)); fixed.Compressed == math.MaxUint32 && len(sizes) >= 16 {
		header.CompressedSize64 = min(binary.LittleEndian.Uint64(sizes[8:]), MaxSize)
	}
	return header, at + int64(binary.Size(fixed)+len(rest)), err == nil
}

// findDescriptor finds the end of a member whose size is stated after its data, and the next header. Without
// one, both lie beyond the zip's end.
func (z zipFile) findDescriptor(start int64) (size, next int64) {
	const short, long = 16, 24 // its sizes have 4 or 8 bytes
	in := bufio.NewReader(io.NewSectionReader(z, start, z.Size))
	for ; ; size++ {
		ahead, _ := in.Peek(short + len(zipHeader))
		if len(ahead) < short {
			return z.Size, z.Size
		}
		if string(ahead[:4]) == zipDescriptor && binary.LittleEndian.Uint32(ahead[8:]) == uint32(size) {
			if string(ahead[short:]) == zipHeader {
				return size, start + size + short
			}
			return size, start + size + long
		}
		_, _ = in.Discard(1)
	}
}
