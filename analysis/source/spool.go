package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// MaxSpooledSize is the most text that a compressed or piped input may hold.
const MaxSpooledSize = 32 << 30

// unspooledShare bounds the text that is held in memory for want of a temporary file, to 512 MB of MaxSpooledSize.
const unspooledShare = 64

// maxEncodings bounds nesting, since an archive can be made to contain itself.
const maxEncodings = 4

const spoolBuffer = 32 << 10

// Spool copies a stream to memory or a private temporary file, undoing gzip, zstd and UTF-16, and opens that under
// the given name. A compressed stream that is cut or damaged gives the text before the fault, and a notice.
//
// Deprecated: Give the stream to analysis.Load, as an Input with a Reader.
func Spool(ctx context.Context, name string, r io.Reader) (*File, error) {
	return spoolStream(ctx, name, r)
}

func spoolStream(ctx context.Context, name string, r io.Reader) (*File, error) {
	r, stop := interruptible(ctx, r)
	defer stop()
	return spool(ctx, name, r, MaxSpooledSize)
}

func spool(ctx context.Context, name string, r io.Reader, limit int64) (*File, error) {
	file := &File{Path: name, text: inMemory(nil)}
	if err := file.fill(ctx, r, limit); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

// createSpool gives f an empty file in the temporary folder or, failing that, in the user's cache folder.
func (f *File) createSpool() (*os.File, error) {
	const pattern = "hotlens-*"
	tmp, err := os.CreateTemp("", pattern)
	if err != nil {
		if cache, cacheErr := os.UserCacheDir(); cacheErr == nil {
			cache = filepath.Join(cache, "hotlens")
			_ = os.MkdirAll(cache, 0o700) // CreateTemp reports the failure
			tmp, err = os.CreateTemp(cache, pattern)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("it needs a temporary copy, and neither %s nor the user's cache folder can be written to (%w); "+
			"set TMPDIR (on Windows, TMP) to a folder that can", os.TempDir(), plainCause(err))
	}
	f.text = tmp
	// Unlinked now, it goes even if the process is killed. Windows refuses while it is open.
	if os.Remove(tmp.Name()) != nil {
		f.spool = tmp.Name()
	}
	return tmp, nil
}

// fill writes the decoded text of r to f.
func (f *File) fill(ctx context.Context, r io.Reader, limit int64) error {
	raw := &stage{Reader: r}
	stages := []*stage{raw}
	text := bufio.NewReaderSize(raw, spoolBuffer)
	for {
		head, _ := text.Peek(magicSize) // the stage keeps the error
		enc := encodingOf(head)
		if enc == nil {
			break
		}
		if len(stages) > maxEncodings {
			return fmt.Errorf("it is compressed more than %d times over", maxEncodings)
		}
		next := &stage{name: enc.name}
		if decoded, err := enc.decode(text); err != nil {
			next.err = err
		} else {
			defer decoded.Close()
			next.Reader = decoded
		}
		stages = append(stages, next)
		text = bufio.NewReaderSize(next, spoolBuffer)
	}
	if err := f.copyFrom(ctx, text, limit); err != nil {
		return err
	}
	if raw.failed() {
		return plainCause(raw.err)
	}
	for _, s := range stages {
		if s.failed() {
			return f.noteDamage(s)
		}
	}
	return nil
}

// copyFrom copies text until it ends, for whatever reason. Where no file can be made, memory has to do.
func (f *File) copyFrom(ctx context.Context, text io.Reader, limit int64) error {
	var held bytes.Buffer
	var tmp *os.File
	var noSpool error
	for {
		n, readErr := io.CopyN(&held, text, maxInMemory)
		if err := ctx.Err(); err != nil {
			return err
		}
		if f.size += n; f.size > limit {
			return fmt.Errorf("it holds more than %d GB of text, the limit for compressed or piped input; "+
				"save it as a plain file and open that", MaxSpooledSize>>30)
		}
		if tmp == nil && readErr != nil {
			f.text = inMemory(bytes.Clone(held.Bytes()))
			return nil
		}
		if tmp == nil && noSpool == nil {
			tmp, noSpool = f.createSpool()
		}
		if noSpool != nil {
			if f.size > limit/unspooledShare {
				return noSpool
			}
			continue
		}
		if _, err := held.WriteTo(tmp); err != nil {
			return fmt.Errorf("its temporary copy in %s can't be written: %w", filepath.Dir(tmp.Name()), plainCause(err))
		}
		if readErr != nil {
			return nil
		}
	}
}

// noteDamage adds a notice about a decoder's fault, or returns an error if no text came before it.
func (f *File) noteDamage(s *stage) error {
	fault, loss := fmt.Sprintf("%s data is damaged (%v)", s.name, s.err), "part of the text may be missing or wrong"
	if errors.Is(s.err, io.ErrUnexpectedEOF) {
		fault, loss = s.name+" data is cut short", "the end of the text is missing"
	}
	if f.size == 0 {
		return fmt.Errorf("its %s, and no text could be recovered", fault)
	}
	f.Notices = append(f.Notices, Notice{
		Severity: Warning,
		Text:     "The " + fault + ", so " + loss + ". All that could be unpacked was read. Copy or compress the log again.",
		Evidence: []Pos{f.At(f.size - 1)},
	})
	return nil
}

// stage is one step from input to text. It keeps its first error, so that a fault is blamed on the right step.
type stage struct {
	io.Reader
	name string
	err  error
}

func (s *stage) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.Reader.Read(p)
	}
	return n, s.err
}

func (s *stage) failed() bool { return s.err != nil && !errors.Is(s.err, io.EOF) }
