package unpack

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"path"
	"path/filepath"
	"strings"
)

// Member is an entry of an archive.
type Member struct {
	// Name has slashes, and neither starts with one nor leads out of the archive.
	Name string
	// Size is its length as the archive states it, or 0 if it doesn't.
	Size int64
	Kind Kind
	// Open reads it. In a tar that can be done once, before the next member is asked for.
	Open func() (io.ReadCloser, error)

	format string
}

// Kind is what a member is.
type Kind uint8

// The kinds of member.
const (
	Regular Kind = iota
	Folder
	Special    // a link or a device
	Unreadable // Open says why
)

// MemberMark stands between an archive's path and a member's name.
const MemberMark = "!/"

// ShortPath leaves the folders out of a file's path, and those of its archive out of a member's.
func ShortPath(path string) string {
	if i := strings.Index(path, MemberMark); i > 0 {
		return filepath.Base(path[:i]) + path[i:]
	}
	return filepath.Base(path)
}

func cleanName(name string) string {
	name = strings.ReplaceAll(strings.ToValidUTF8(name, "\ufffd"), `\`, "/")
	return path.Clean("/" + name)[1:]
}

// Decode opens the member. A fault in it is blamed on the archive's data.
func (m Member) Decode() (*Stream, error) {
	r, err := m.Open()
	if err != nil {
		return nil, err
	}
	s, err := (&Stream{cleanUp: []func(){func() { _ = r.Close() }}}).decode(r)
	if err == nil {
		s.stages[0].name = m.format
	}
	return s, err
}

// Archive is an opened zip or tar.
type Archive struct {
	// Members yields them in the archive's order. If that is cut or damaged, an error comes last. Only a zip's can be
	// gone through twice.
	Members iter.Seq2[Member, error]
	// Zip holds the bytes of a zip, whose members can be opened until it is closed. It is nil for a tar.
	Zip *Text
}

const tarBlock = 512

// IsZip reports whether some first bytes are those of a zip.
func IsZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte(zipHeader)) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

func isTar(head []byte) bool {
	if len(head) < tarBlock {
		return false
	}
	if magic := string(head[257:265]); strings.HasPrefix(magic, "ustar\x00") || magic == "ustar  \x00" {
		return true
	}
	if head[99] != 0 { // the oldest format has no magic, but its names end in NUL and its headers have a checksum
		return false
	}
	_, err := tar.NewReader(bytes.NewReader(head)).Next()
	return err == nil
}

// IsArchive reports whether the stream is a zip or a tar.
func (s *Stream) IsArchive() bool {
	head := s.Head(tarBlock)
	return IsZip(head) || isTar(head)
}

// Archive opens a stream that IsArchive. A zip that can't be read in place is copied to the spool.
func (s *Stream) Archive(ctx context.Context, spool *Spool) (archive Archive, err error) {
	switch {
	case !IsZip(s.Head(tarBlock)):
		return Archive{Members: (&tarStream{Stream: s, ctx: ctx}).members}, nil
	case s.isPlainFile():
		archive.Zip, err = s.Keep(ctx)
	default:
		archive.Zip, err = spool.Add(ctx, s)
	}
	if err == nil {
		archive.Members = zipFile{archive.Zip}.members()
	}
	return archive, err
}

// tarStream counts what is read, and can be cancelled in the middle of a member that is being skipped.
type tarStream struct {
	*Stream
	ctx      context.Context
	consumed int
}

func (s *tarStream) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.Stream.Read(p)
	s.consumed += n
	return n, err
}

func (s *tarStream) members(yield func(Member, error) bool) {
	reader := tar.NewReader(s)
	for {
		_, err := io.Copy(io.Discard, reader)
		var header *tar.Header
		if s.consumed = 0; err == nil {
			header, err = reader.Next()
		}
		if errors.Is(err, io.EOF) {
			err = s.checkEnd()
		}
		if header == nil {
			if fault := s.fault(); fault != nil {
				yield(Member{}, errors.New("its "+damage(cmp.Or(fault.name, "tar"), fault.err)))
			} else if err != nil {
				yield(Member{}, errors.New("its "+damage("tar", err)))
			}
			return
		}
		m := Member{Name: cleanName(header.Name), Kind: Special, format: "tar"}
		switch header.Typeflag {
		case tar.TypeReg, tar.TypeGNUSparse, tar.TypeCont:
			m.Kind = Regular
		case tar.TypeDir, tar.TypeXGlobalHeader:
			m.Kind = Folder
		}
		m.Size, m.Open = max(0, header.Size), func() (io.ReadCloser, error) { return io.NopCloser(reader), nil }
		if !yield(m, nil) {
			return
		}
	}
}

// checkEnd checks that the tar ended in blocks of zeros, since the library takes a cut between two members for the
// end. Reading on also makes a decoder compare its checksum.
func (s *tarStream) checkEnd() error {
	if s.consumed < tarBlock {
		return io.ErrUnexpectedEOF
	}
	if len(bytes.Trim(s.Head(1<<20), "\x00")) > 0 {
		return errors.New("there is more after its end")
	}
	return nil
}
