package unpack

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

// encoding is a wrapping that has to come off before text can be read at an offset.
type encoding struct {
	name   string
	decode func(io.Reader) (io.ReadCloser, error)
}

const utf16 = "UTF-16"

// magicSize is how many bytes encodingOf needs.
const magicSize = 4

// encodingOf returns the encoding that a stream's first bytes announce, or nil for plain text.
func encodingOf(head []byte) *encoding {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case starts("\x1f\x8b"):
		return &encoding{"gzip", func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }}
	case starts("\x28\xb5\x2f\xfd"), starts("\x50\x2a\x4d\x18"): // pzstd starts with a skippable frame
		return &encoding{"zstd", decodeZstd}
	case starts("\xff\xfe"), starts("\xfe\xff"):
		return &encoding{utf16, decodeUTF16}
	}
	return nil
}

// zstdWindow is the largest window that "zstd --long" writes.
const zstdWindow = 1 << 31

func decodeZstd(r io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func decodeUTF16(r io.Reader) (io.ReadCloser, error) {
	return io.NopCloser(unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(r)), nil
}
