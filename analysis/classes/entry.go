package classes

import (
	"fmt"
	"io"
	"path"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// MaxEntrySize is the most that one class file or source file may hold, after decompression.
const MaxEntrySize = 16 << 20

// entry is a class file or a source file, loose or in an archive.
type entry struct {
	origin  string
	path    string // with slashes, and relative to its archive if it has one
	isClass bool
	size    uint64 // after decompression
	open    func() (io.ReadCloser, error)

	once     sync.Once
	declared string // the package that its content names
}

func (e *entry) head(limit int64) ([]byte, error) {
	in, err := e.open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	return io.ReadAll(io.LimitReader(in, limit))
}

func (e *entry) read() ([]byte, error) {
	data, err := e.head(MaxEntrySize + 1)
	if len(data) > MaxEntrySize {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", MaxEntrySize>>20)
	}
	return data, err
}

func (e *entry) unreadable(err error) error { return fmt.Errorf("%s can't be read: %w", e.origin, err) }

// liesIn reports whether the entry's folders end in those of a package, whatever precedes them: a module,
// BOOT-INF/classes, META-INF/versions/21 or src/main/java.
func (e *entry) liesIn(pkg string) bool {
	return pkg != "" && strings.HasSuffix("/"+path.Dir(e.path), "/"+strings.ReplaceAll(pkg, ".", "/"))
}

// mayBeIn reports whether the entry's path or else its content puts it in a package. It reads the entry at most
// once. One that can't be read is not ruled out of the unnamed package, so that its fault is reported.
func (e *entry) mayBeIn(pkg string) bool {
	if e.liesIn(pkg) {
		return true
	}
	e.once.Do(func() {
		data, err := e.read()
		if err != nil {
			return
		}
		if !e.isClass {
			e.declared = packageOf(decodeSource(data))
		} else if class, err := parseClass(data); err == nil {
			e.declared = jvm.Package(class.Name)
		}
	})
	return e.declared == pkg
}
