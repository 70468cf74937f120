package profile

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// version is installed code, and the time in which it took new calls.
type version struct {
	*jit.Compilation
	installed, ended time.Duration
	// outlivedBy is the index of the nearest older version that ended later, or -1.
	outlivedBy int
}

// clockError is how far a log's stamp, which is cut to milliseconds, can lie from a sample's time.
const clockError = 2 * time.Millisecond

// versions returns the code of a method, in the order of installation.
func (l *locator) versions(m *jvm.Method) []version {
	versions, known := l.candidates[m]
	if known {
		return versions
	}
	all := l.code[methodKey(m)]
	if own, known := l.code[m.WithoutDescriptor()]; known {
		all = own
	}
	for _, c := range all {
		if sameMethod(c.Method, m) {
			v := version{Compilation: c, installed: max(max(c.Finished, c.Started)-clockError, 0), ended: never}
			if end, _ := c.End(); end != jit.Unknown {
				v.ended = end + clockError
			}
			versions = append(versions, v)
		}
	}
	slices.SortStableFunc(versions, func(a, b version) int { return cmp.Compare(a.installed, b.installed) })
	endReplaced(versions)
	for i := range versions {
		older := i - 1
		for older >= 0 && versions[older].ended <= versions[i].ended {
			older = versions[older].outlivedBy
		}
		versions[i].outlivedBy = older
	}
	l.candidates[m] = versions
	return versions
}

// endReplaced ends code when newer code takes the method's one entry. Where text tells only when a compilation
// started, the end of the C1 code that it replaced shows when it was installed.
func endReplaced(versions []version) {
	latest := map[jvm.Method]*version{}
	for i := range versions {
		if v := &versions[i]; !v.OSR {
			if older := latest[*v.Method]; older != nil && v.Finished != jit.Unknown {
				older.ended = min(older.ended, v.Finished)
			} else if older != nil && older.ended != never && !older.Optimized() {
				v.installed = max(v.installed, min(older.ended-2*clockError, nextInstalled(versions, i)))
			}
			latest[*v.Method] = v
		}
	}
}

func nextInstalled(versions []version, i int) time.Duration {
	if i+1 < len(versions) {
		return versions[i+1].installed
	}
	return never
}

// Old code can still be on a stack, but a method can have tens of thousands of versions. So only the newest are
// looked at, and up to mostSteps others in search of those that are valid.
const newestVersions, mostSteps = 16, 128

// candidatesAt yields the indexes of the versions that can be running at a moment, newest first. It narrows a
// period to where the answer and their validity stay the same.
func candidatesAt(versions []version, now time.Duration, same *period) iter.Seq[int] {
	return func(yield func(int) bool) {
		n := sort.Search(len(versions), func(i int) bool { return versions[i].installed > now })
		if n < len(versions) {
			same.narrow(now, versions[n].installed)
		}
		for i, steps := n-1, 0; i >= 0 && steps < mostSteps; steps++ {
			v := &versions[i]
			same.narrow(now, v.installed)
			same.narrow(now, v.ended)
			if steps >= newestVersions && v.ended <= now {
				i = v.outlivedBy
			} else if i--; !yield(i + 1) {
				return
			}
		}
	}
}

// codeByMethod has the code of a hidden class under its address too, as a program can have thousands of one name.
func codeByMethod(log *jit.Log) map[jvm.Method][]*jit.Compilation {
	code := map[jvm.Method][]*jit.Compilation{}
	for _, c := range log.Compilations {
		if c.Method != nil && c.State == jit.Installed && !c.Native {
			code[methodKey(c.Method)] = append(code[methodKey(c.Method)], c)
			if own := c.Method.WithoutDescriptor(); hasAddress(c.Method) {
				code[own] = append(code[own], c)
			}
		}
	}
	return code
}

// methodKey is what a method's names in a profile and in a log always share.
func methodKey(m *jvm.Method) jvm.Method {
	class, _, _ := strings.Cut(m.Class, "/")
	return jvm.Method{Class: class, Name: m.Name}
}

func hasAddress(m *jvm.Method) bool { return strings.Contains(m.Class, "/0x") }

// sameMethod compares a name from a log with one from a profile. A hidden class's suffix counts only where both are
// addresses: the recorder of JDK 8 and 11 writes a hash code there.
func sameMethod(a, b *jvm.Method) bool {
	if a == nil || a.Name != b.Name || a.Descriptor != b.Descriptor && a.Descriptor != "" && b.Descriptor != "" {
		return false
	}
	return a.Class == b.Class || methodKey(a) == methodKey(b) && (!hasAddress(a) || !hasAddress(b))
}
