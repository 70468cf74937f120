package inputs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/unpack"
	"github.com/hotlens/hotlens/analysis/source"
)

const (
	// maxMembers leaves out the classes and sources of a zip, which are only listed.
	maxMembers = 100_000
	maxNesting = 3
	// maxSearch is how much of an archive that nobody named is unpacked in search of a first log or class.
	maxSearch = 64 << 20
)

var (
	errMembers = unpack.Refuse("it has more than 100,000 members, the limit for an archive; unpack it, and open the folder")
	errSearch  = unpack.Refuse("its start holds no log")
)

// archive is what came out of a zip or tar, and of those inside it.
type archive struct {
	// members holds those that may be logs, by path. Of two with one name the later counts, as it would on unpacking.
	members map[string]*File
	// index adds the classes and sources to a store, which can read them while the texts are open.
	index []func(*classes.Store) error
	texts []*unpack.Text
	// faults holds the warnings. Each is a whole sentence that names the archive or its members.
	faults []string
}

// unpacker reads one archive. Its limits count all that is nested in it.
type unpacker struct {
	archive
	file  *File
	key   string
	spool *unpack.Spool

	count      int
	size, read int64 // what the members hold, and how much of that had to be unpacked
	// wanted is set once it is clear that the whole archive is to be read.
	wanted     bool
	unreadable map[string][]string // members, by the reason
	hidden     string              // a member that was left out for its name
}

// streams numbers the archives that have no path, whose members need keys all the same to be joined by name.
var streams atomic.Int64

// readArchive unpacks f. What is past a limit is refused as a whole.
func (f *File) readArchive(ctx context.Context, in *unpack.Stream, meter *meter) error {
	f.Format = formats.Archive
	u := unpacker{file: f, key: f.Key, spool: unpack.NewSpool(unpack.MaxSize), wanted: f.origin == named, unreadable: map[string][]string{}}
	defer u.spool.Close()
	if u.members = map[string]*File{}; u.key == "" {
		u.key = fmt.Sprintf("stream %d", streams.Add(1))
	}
	err := u.walk(ctx, f.Path, in, 1)
	if err != nil {
		u.close()
		if errors.Is(err, errSearch) {
			f.passedOver, f.unsearched, err = true, true, nil
		}
		return err
	}
	for _, why := range slices.Sorted(maps.Keys(u.unreadable)) {
		u.faults = append(u.faults, fmt.Sprintf("%s can't be read: %s.", contract.FirstFew(u.unreadable[why]), why))
	}
	for _, member := range u.members {
		if !member.passedOver {
			meter.expect(member.weight)
		}
	}
	if len(u.members)+len(u.index) == 0 && u.hidden != "" && f.origin == named {
		u.faults = append(u.faults, fmt.Sprintf("Hidden folders are left out, and all the files lie in one, as does %s. "+
			"Unpack the archive, and open that folder.", unpack.ShortPath(u.hidden)))
	}
	f.archive, f.Size = &u.archive, u.size
	return nil
}

func (a *archive) close() {
	for _, member := range a.members {
		_ = member.Release()
	}
	for _, text := range a.texts {
		_ = text.Close()
	}
}

// walk takes the members of the archive at a path. An error ends the unpacking.
func (u *unpacker) walk(ctx context.Context, at string, in *unpack.Stream, depth int) error {
	opened, err := in.Archive(ctx, u.spool)
	if err != nil {
		return err
	}
	isZip, indexed := opened.Zip != nil, len(u.index)
	if isZip {
		defer func() {
			if len(u.index) > indexed {
				u.texts = append(u.texts, opened.Zip)
			} else {
				_ = opened.Zip.Close()
			}
		}()
		if err := u.checkDirectory(opened); err != nil {
			return err
		}
	}
	for member, damage := range opened.Members {
		if damage != nil {
			u.faults = append(u.faults, fmt.Sprintf("Files in %s may be missing or wrong, because %s. All that could be unpacked was read. "+
				"Copy or pack it again.", unpack.ShortPath(at), damage))
			break
		}
		if err := u.visit(ctx, at+unpack.MemberMark+member.Name, member, isZip, depth); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// checkDirectory refuses a zip that is past a limit before anything is unpacked.
func (u *unpacker) checkDirectory(zip unpack.Archive) error {
	size, count := u.size, u.count
	for member := range zip.Members {
		if !isListed(member) {
			count++
		}
		if size += member.Size; size > unpack.MaxSize {
			return unpack.ErrTooLarge
		} else if count > maxMembers {
			return errMembers
		}
	}
	return nil
}

// isListed reports whether a zip's member is left where it is until it is wanted.
func isListed(m unpack.Member) bool {
	return m.Kind == unpack.Regular && classes.IsClassOrSource(m.Name)
}

// visit keeps to the limits, and takes a member if a folder's walk would.
func (u *unpacker) visit(ctx context.Context, at string, m unpack.Member, inZip bool, depth int) error {
	if u.size += m.Size; u.size > unpack.MaxSize {
		return unpack.ErrTooLarge
	}
	skipped := m.Kind == unpack.Folder || isSkippedMember(m.Name)
	if inZip && !skipped && isListed(m) {
		u.addClass(at, m)
		return nil
	}
	if u.count++; u.count > maxMembers {
		return errMembers
	}
	before := u.read
	if skipped && m.Kind == unpack.Regular {
		u.hidden = at
	} else if !skipped {
		err := u.take(ctx, at, m, depth)
		if _, refused := errors.AsType[unpack.Refusal](err); refused {
			return err
		} else if err != nil {
			u.unreadable[cause(err)] = append(u.unreadable[cause(err)], unpack.ShortPath(at))
		}
	}
	u.size += max(0, u.read-before-m.Size) // it was compressed
	if !inZip {
		u.read = max(u.read, before+m.Size) // the way to the next member leads through all of this one
	}
	if !u.wanted && u.read > maxSearch {
		return errSearch
	}
	return ctx.Err()
}

// take unpacks a member, unless its start shows that it is of no use.
func (u *unpacker) take(ctx context.Context, at string, m unpack.Member, depth int) error {
	if m.Kind == unpack.Special {
		u.addMember(at).passedOver = true
		return nil
	}
	in, err := m.Decode()
	if err != nil {
		return err
	}
	defer in.Close()
	switch {
	case classes.IsClassOrSource(m.Name), classes.IsJar(m.Name):
		return u.takeClasses(ctx, at, m, in)
	case in.IsArchive() && depth == maxNesting:
		return fmt.Errorf("it lies inside %d archives, which is the limit; unpack them, and open the folder", maxNesting)
	case in.IsArchive():
		return u.walk(ctx, at, in, depth+1)
	}
	f := u.addMember(at)
	if f.passOverByStart(ctx, in, in.Compressed() || !u.wanted) {
		if f.unsearched {
			u.read += searchSize
		}
		return nil
	}
	u.wanted = u.wanted || holdsLog(ctx, in.Head(searchSize))
	text, err := u.spool.Add(ctx, in)
	if err != nil {
		delete(u.members, at)
		return err
	}
	u.read += text.Size
	f.setText(text)
	f.weight = max(1, text.Size)
	return nil
}

func (u *unpacker) addMember(at string) *File {
	if earlier := u.members[at]; earlier != nil {
		_ = earlier.Release()
	}
	f := newFile(at, inFolder)
	f.Key, f.within = u.key+at[len(u.file.Path):], place{u.file.Path, u.file.Key}
	u.members[at] = f
	return f
}

// takeClasses unpacks a class file, a source file or a jar, which are read on demand.
func (u *unpacker) takeClasses(ctx context.Context, at string, m unpack.Member, in *unpack.Stream) error {
	text, err := u.spool.Add(ctx, in)
	if err != nil {
		return err
	}
	u.read, u.texts = u.read+text.Size, append(u.texts, text)
	if !classes.IsJar(m.Name) {
		m.Size, m.Open = text.Size, text.Open
		u.addClass(at, m)
		return nil
	}
	u.wanted = true
	u.index = append(u.index, func(store *classes.Store) error {
		if err := store.AddJar(at, text); err != nil {
			return fmt.Errorf("%s can't be read: %w", unpack.ShortPath(at), err)
		}
		return nil
	})
	return nil
}

func (u *unpacker) addClass(at string, m unpack.Member) {
	u.wanted = true
	u.index = append(u.index, func(store *classes.Store) error {
		store.AddMember(at, m)
		return nil
	})
}

func isSkippedMember(name string) bool {
	folders, file := path.Split(name)
	for folder := range strings.SplitSeq(folders, "/") {
		if isSkippedFolder(folder) {
			return true
		}
	}
	return isAppleDouble(file)
}

// moveInto hands what came out of an archive to the folder that it lies in, or to its own entry. It returns the
// members, in the order of a folder's walk.
func (a *archive) moveInto(folder *File, size int64) []*File {
	for _, fault := range a.faults {
		folder.notify(source.Warning, fault)
	}
	for _, index := range a.index {
		if err := index(&folder.store); err != nil {
			folder.notify(source.Warning, err.Error()+". "+howToRepair)
		}
	}
	if len(a.index) > 0 {
		folder.store.Size += size
	}
	folder.texts = append(folder.texts, a.texts...)
	return slices.SortedFunc(maps.Values(a.members), func(a, b *File) int {
		return slices.Compare(strings.Split(a.Path, "/"), strings.Split(b.Path, "/"))
	})
}
