package aotlog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// ignoredPrefixes start the resolve log's lines that say nothing final about an entry.
var ignoredPrefixes = []string{
	"Checking MethodType ", "Checking StringConcatFactory ", "Checking indy callsite ", "Checking lambda callsite ",
	"Can aot-resolve ", "Cannot aot-resolve ", "Not resolved: class not linked",
}

// resolveMessage reads the resolve log's lines that start with a capital.
func (r *Reader) resolveMessage(line *scan.Line) bool {
	text := line.Text
	if holder, ok := scan.CutPrefix(text, "Archiving CP entries for "); ok {
		if !line.Last { // or else the name may be cut, and no entry follows
			r.openBlock(r.className(bytes.TrimSpace(holder))).at = r.at(line)
		}
		return true
	}
	switch {
	case scan.HasPrefix(text, "Rewriting bytecodes for "):
		r.rewriting = true
	case scan.HasPrefix(text, "Resolved klass CP entry ["):
		return r.entry(line)
	case isAttempt(text):
		r.splitIfAfterPools()
		r.log.attempted = true
	default:
		return scan.HasAnyPrefix(text, ignoredPrefixes)
	}
	return true
}

// isAttempt recognises "Resolved invokespecial [  1] …" and "Failed to resolve class  [  2] …".
func isAttempt(text []byte) bool {
	rest, ok := scan.CutPrefix(text, "Resolved ")
	if !ok {
		if rest, ok = scan.CutPrefix(text, "Failed to resolve "); !ok {
			return false
		}
	}
	what, rest := cutWord(rest)
	_, _, ok = cutNumber(scan.SkipSpaces(rest), '[', ']')
	return ok && scan.HasAnyPrefix(what, []string{"class", "indy", "invoke", "get", "put"})
}

// isRewrite recognises "1:getfield -> fast_igetfield", and the empty line that ends a method's list of those.
func isRewrite(text []byte) bool {
	i := scan.Digits(text)
	return len(text) == 0 || i > 0 && scan.HasPrefix(text[i:], ":") && bytes.Contains(text, []byte(" -> "))
}

// entry reads a "CP entry" line.
func (r *Reader) entry(line *scan.Line) bool {
	verb, rest := cutWord(line.Text)
	e := entry{Slot: aot.Slot{RawIndex: -1, Target: aot.NoAsset, Mirror: aot.NoAsset, Lambda: aot.NoAsset}}
	rest, ok := e.cutKind(scan.SkipSpaces(rest))
	if !ok {
		return false
	}
	switch string(verb) {
	case "archived":
		e.State = aot.Archived
	case "reverted":
		e.State = aot.Reverted
	case "Resolved":
		e.State, e.classesOnly = aot.Archived, true
	}
	if !e.parse(rest) {
		r.unreadable(line)
		return true
	}
	e.At = r.at(line)
	e.Class, e.Name, e.Descriptor = r.className(e.class), r.text(e.name), r.text(e.descriptor)
	if e.State != aot.Archived {
		e.Reason = r.text(e.reason)
	}
	r.add(&e, line.Last)
	return true
}

func (r *Reader) add(e *entry, last bool) {
	b := r.blockFor(r.className(e.holder), &e.Slot)
	b.Slots = append(b.Slots, e.Slot)
	if e.holderLoader != "" {
		b.loader = e.holderLoader
	}
	if last {
		r.log.lastPartialLine = e.At
	} else if e.supertype && e.Class != b.Holder && e.Class[0] != '[' {
		b.supers = append(b.supers, class{e.Class, e.loader})
	}
	r.log.entries[e.State]++
	r.log.hasIndy = r.log.hasIndy || e.Kind == aot.IndyEntry && e.State == aot.Archived
	switch {
	case e.classesOnly:
		r.narrow(jvm.Version{Max: 23})
	case e.Static && e.State == aot.Archived, e.Reason != "" && e.State == aot.Reverted:
		r.narrow(jvm.Version{Min: 26})
	default:
		r.narrow(jvm.Version{Min: 24})
	}
}

// blockFor returns the block that an entry goes to. Where no line opens blocks, an entry that comes again shows
// that this is another class of the name.
func (r *Reader) blockFor(holder string, slot *aot.Slot) *block {
	if r.open != nil && r.open.Holder == holder && r.open.at.Valid() {
		return r.open
	}
	if sameName := r.log.blocks[holder]; len(sameName) > 0 {
		r.open = sameName[len(sameName)-1]
		// Class entries come first and in order, so a repeat starts with the block's first.
		if slot.Kind != aot.ClassEntry || len(r.open.Slots) == 0 || r.open.Slots[0].Index != slot.Index {
			return r.open
		}
	}
	return r.openBlock(holder)
}

func (r *Reader) openBlock(holder string) *block {
	// Only the JDK's loaders may define a class in java.*, so its second block is another JVM's.
	if len(r.log.blocks[holder]) > 0 && strings.HasPrefix(holder, "java.") {
		r.nextLog()
	}
	if r.log.blocks == nil {
		r.log.blocks = map[string][]*block{}
	}
	r.open = &block{Pool: &aot.Pool{Holder: holder, Class: aot.NoAsset}}
	r.log.blocks[holder] = append(r.log.blocks[holder], r.open)
	r.log.Pools = append(r.log.Pools, r.open.Pool)
	return r.open
}

var loaders = []string{"boot", "plat", "app", "unreg", "prim"}

// loaderNamed returns a loader's name, or nothing for any other word.
func loaderNamed(word []byte) string {
	if i := slices.IndexFunc(loaders, func(name string) bool { return name == string(word) }); i >= 0 {
		return loaders[i]
	}
	return ""
}
