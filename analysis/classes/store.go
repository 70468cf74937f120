package classes

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hotlens/hotlens/analysis/classes/internal/classfile"
	"github.com/hotlens/hotlens/analysis/internal/unpack"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const classExtension = ".class"

var (
	sourceExtensions  = []string{".java", ".kt", ".scala", ".groovy", ".clj", ".cljc"}
	archiveExtensions = []string{".jar", ".war", ".jmod"}
)

// ErrUnrelated says that a file is neither a class file, a source file nor an archive of them.
var ErrUnrelated = errors.New("neither a class file, a source file nor an archive of them")

// Store is an index of the names in some files, from which a Library reads on demand. The zero Store is empty. It
// must not change once a Library has it.
type Store struct {
	// Classes and Sources count the class files and the source files.
	Classes, Sources int
	// Size is the length of the files that were added.
	Size int64
	// Skipped names the archives inside archives that were not indexed.
	Skipped []string
	// Logs names the members of archives that seem, by their names, to be logs.
	Logs []string

	// byName is keyed by the last part of a path, because what precedes the package differs with every layout.
	byName   map[string][]*entry
	archives []*unpack.Text
	// looseChanged is set once a file outside the archives has been found overwritten.
	looseChanged atomic.Bool

	scanOnce sync.Once
	huge     []HugeMethod
	unread   int
}

// Add indexes a class file, a source file or an archive, told by its extension or else by its content. Any other
// file gives ErrUnrelated. An error gives the cause and leaves naming the file to the caller.
func (s *Store) Add(file string) error {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return ErrUnrelated // a pipe can't be sampled
	}
	loose := &entry{origin: file, path: filepath.ToSlash(file), size: uint64(info.Size()), open: s.opener(file, info)}
	switch {
	case IsClassOrSource(loose.path):
		s.index(path.Base(loose.path), loose)
	case IsJar(loose.path):
		err = s.addArchive(file)
	default:
		err = s.addByContent(loose)
	}
	if err == nil {
		s.Size += info.Size()
	}
	return err
}

// opener opens a loose file, unless a build or an edit has changed it since it was indexed.
func (s *Store) opener(file string, indexed fs.FileInfo) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		if now, err := os.Stat(file); err == nil && (now.Size() != indexed.Size() || !now.ModTime().Equal(indexed.ModTime())) {
			s.looseChanged.Store(true)
			return nil, unpack.Changed(file)
		}
		return os.Open(file)
	}
}

// AddChecked is Add for a file that the user named. A class file is read at once, so that damage is reported and
// the file's name doesn't matter.
func (s *Store) AddChecked(file string) error {
	if err := s.Add(file); err != nil {
		return err
	}
	name := filepath.Base(file)
	if filepath.Ext(name) != classExtension || len(s.byName[name]) == 0 {
		return nil
	}
	last := len(s.byName[name]) - 1
	added := s.byName[name][last]
	s.byName[name], s.Classes = s.byName[name][:last], s.Classes-1
	return s.addClass(added)
}

func (s *Store) addByContent(loose *entry) error {
	magic, _ := loose.head(int64(len(classfile.Magic)))
	switch string(magic) {
	case "PK\x03\x04", "JM\x01\x00":
		return s.addArchive(loose.origin)
	case classfile.Magic:
		// A universal binary of macOS starts the same way.
		if s.addClass(loose) == nil {
			return nil
		}
	}
	return ErrUnrelated
}

// addClass indexes a class file under the name that it declares.
func (s *Store) addClass(e *entry) error {
	data, err := e.read()
	if err != nil {
		return err
	}
	class, err := parseClass(data)
	if err == nil {
		s.index(jvm.SimpleName(class.Name)+classExtension, e)
	}
	return err
}

func (s *Store) addArchive(name string) error {
	file, err := unpack.OpenInPlace(name)
	if err != nil {
		return err
	}
	before, logs := s.Classes+s.Sources, s.Logs
	if err = s.indexArchive(name, file, file.Size, true); err == nil && s.Classes+s.Sources == before {
		err = ErrUnrelated
	}
	if err != nil {
		_ = file.Close()
		s.Logs = logs
		return err
	}
	s.archives = append(s.archives, file)
	return nil
}

func (s *Store) indexArchive(name string, file io.ReaderAt, size int64, outermost bool) error {
	archive, err := zip.NewReader(file, size)
	if _, isSystemError := errors.AsType[*fs.PathError](err); isSystemError {
		return err
	} else if err != nil {
		return errors.New("it is damaged or cut short, or no zip archive at all")
	}
	for _, member := range archive.File {
		inner := strings.ReplaceAll(member.Name, `\`, "/")
		origin := name + "!/" + inner
		switch {
		case IsClassOrSource(inner):
			s.index(path.Base(inner), &entry{origin: origin, path: inner, size: member.UncompressedSize64, open: member.Open})
		case path.Ext(name) == ".jmod": // its jars are not on any class path
		case path.Ext(inner) == ".jar" && (!outermost || !s.indexNested(origin, file, member)):
			s.Skipped = append(s.Skipped, inner)
		case outermost && seemsLog(name, inner):
			s.Logs = append(s.Logs, inner)
		}
	}
	return nil
}

// indexNested indexes a jar in an archive if it can be read in place, as those of Spring Boot can.
func (s *Store) indexNested(name string, outer io.ReaderAt, member *zip.File) bool {
	offset, err := member.DataOffset()
	size := int64(member.CompressedSize64)
	return err == nil && member.Method == zip.Store &&
		s.indexArchive(name, io.NewSectionReader(outer, offset, size), size, false) == nil
}

var (
	logName = regexp.MustCompile(`(?i)\.(?:log|map)(?:\.\d+)?(?:\.gz|\.zst)?$`)
	// textName matches the names that can be a log's but, in a jar, are as likely a resource's.
	textName = regexp.MustCompile(`(?i)\.(?:txt|out|xml)(?:\.\d+)?(?:\.gz|\.zst)?$`)
)

// seemsLog goes by a member's name, because opening every resource would make indexing slow.
func seemsLog(archive, member string) bool {
	if IsJar(archive) {
		return path.Ext(member) == ".log"
	}
	return !strings.Contains(member, "META-INF/") && (logName.MatchString(member) || textName.MatchString(member))
}

// IsClassOrSource reports whether a file is named like a class file or a source file.
func IsClassOrSource(name string) bool {
	extension := path.Ext(name)
	return extension == classExtension || slices.Contains(sourceExtensions, extension)
}

func (s *Store) index(name string, e *entry) {
	if s.byName == nil {
		s.byName = map[string][]*entry{}
	}
	s.byName[name] = append(s.byName[name], e)
	if e.isClass = path.Ext(name) == classExtension; e.isClass {
		s.Classes++
	} else {
		s.Sources++
	}
}

// Empty reports whether the store has neither classes nor sources.
func (s *Store) Empty() bool { return s.Classes+s.Sources == 0 }

// Close closes the archives. What is in them can no longer be read.
func (s *Store) Close() error {
	var errs []error
	for _, file := range s.archives {
		errs = append(errs, file.Close())
	}
	return errors.Join(errs...)
}

func parseClass(data []byte) (*classfile.Class, error) {
	class, err := classfile.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("it is not a sound class file: %w", err)
	}
	return class, nil
}
