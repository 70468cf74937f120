package join

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// relateListings returns what the listings of two members say about their being one run. Mutants of a program agree
// in ids and methods, and now and then in times, so only a log and its console may both hold a run's listings.
func relateListings(ctx context.Context, m, n *member) runEvidence {
	switch {
	case len(m.Listings) == 0 || len(n.Listings) == 0:
		return unrelated
	case m.CopiesConsole && n.CopiesConsole:
		return unrelated // their headers decide
	case m.CopiesConsole == n.CopiesConsole:
		return contradicted
	}
	if m.CopiesConsole {
		m, n = n, m
	}
	if !n.printedAt()[m.firstAddress()] || !sameInstructions(ctx, m.Listings, n.Listings) {
		return contradicted
	}
	return byListings
}

// firstAddress returns the address that a member's first listing opens with.
func (m *member) firstAddress() string {
	if m.opening == nil {
		m.opening = new(addressAfter(m.Listings[0].At))
	}
	return *m.opening
}

// printedAt returns the addresses that a member's listings open with.
func (m *member) printedAt() map[string]bool {
	if m.addresses == nil {
		m.addresses = map[string]bool{}
		for _, l := range m.Listings {
			m.addresses[addressAfter(l.At)] = true
		}
	}
	return m.addresses
}

var hexAddress = regexp.MustCompile(`0x[0-9a-f]{8,}`)

// addressAfter returns the first address in a listing's header: the nmethod's or, in Opto, the method's. It
// differs from process to process.
func addressAfter(at source.Pos) string {
	head := make([]byte, 4<<10)
	n, _ := at.File.ReadAt(head, at.Offset)
	return string(hexAddress.Find(head[:n]))
}

// maxListingsChecked bounds the work of confirming that two files hold the same listings.
const maxListingsChecked = 100

// sameInstructions reports whether the listings that both files have agree, which addresses alone don't show where
// the system doesn't randomize them.
func sameInstructions(ctx context.Context, ours, theirs []*asm.Listing) bool {
	twins := newTwinFinder(theirs)
	for _, l := range ours[:min(len(ours), maxListingsChecked)] {
		twin := twins.take(l)
		if twin == nil {
			continue
		}
		a, errA := l.Read(ctx)
		b, errB := twin.Read(ctx)
		if errA == nil && errB == nil && !a.Cut && !b.Cut &&
			!slices.EqualFunc(a.Instructions, b.Instructions, func(x, y asm.Instruction) bool { return x.Text == y.Text }) {
			return false
		}
	}
	return true
}

// twinFinder finds the second printing of a listing among those of another file.
type twinFinder map[twinKey][]*asm.Listing

type twinKey struct {
	form asm.Form
	name string
}

func twinKeyOf(l *asm.Listing) twinKey {
	if l.Method == nil {
		return twinKey{form: l.Form}
	}
	return twinKey{l.Form, l.Method.Name}
}

func newTwinFinder(listings []*asm.Listing) twinFinder {
	f := twinFinder{}
	for _, l := range listings {
		f[twinKeyOf(l)] = append(f[twinKeyOf(l)], l)
	}
	return f
}

// take returns a listing's twin, or nil. It returns none twice.
func (f twinFinder) take(l *asm.Listing) *asm.Listing {
	key := twinKeyOf(l)
	for i, twin := range f[key] {
		if twin.ID == l.ID || twin.ID == asm.Unknown || l.ID == asm.Unknown {
			f[key] = slices.Delete(f[key], i, i+1)
			return twin
		}
	}
	return nil
}

// mergeListings gives the group's run its own copies of the listings, each once and as complete as can be.
func (g *group) mergeListings() {
	run := g.run
	// The file with fewer listings is the one that was cut, perhaps in the middle of one.
	fullestFirst := func(a, b *member) int { return cmp.Compare(len(b.Listings), len(a.Listings)) }
	for _, m := range slices.SortedStableFunc(slices.Values(g.members), fullestFirst) {
		if len(m.Listings) == 0 {
			break
		}
		twins, repeats := newTwinFinder(run.Listings), 0
		for _, read := range m.Listings {
			if twin := twins.take(read); twin == nil {
				own := *read
				own.Read = guarded(read.Read)
				run.Listings = append(run.Listings, &own)
			} else if repeats++; twin.ID == asm.Unknown {
				twin.ID = read.ID
			}
		}
		if repeats > 0 {
			m.file.notify(source.Info, "Another file of the same run also holds %d of its listings, which are counted once.", repeats)
		}
	}
	completeListings(run)
}

// completeListings fills in what listings lack from the run's JIT log, and Opto from the machine code beside it.
func completeListings(run *Run) {
	identifyByAddress(run.Listings, run.JIT)
	machineCode := map[int]*asm.Listing{}
	for _, l := range run.Listings {
		completeFromLog(l, run.JIT.ByID(l.ID))
		if l.Compiler == jit.C2 {
			l.Tier = 4 // which a JVM without tiers doesn't print
		}
		l.Version = narrowed(l.Version, run.VM.Version)
		if l.Form != asm.Opto && l.ID != asm.Unknown {
			machineCode[l.ID] = l
		}
	}
	for _, l := range run.Listings {
		if other := machineCode[l.ID]; other != nil && other != l && jvm.CouldBe(l.Method, other.Method) {
			l.Method = fullerMethod(l.Method, other.Method)
			other.Method = fullerMethod(other.Method, l.Method)
			l.OSR, l.Handlers = l.OSR || other.OSR, cmp.Or(l.Handlers, other.Handlers)
			l.Version = narrowed(l.Version, other.Version)
		}
		run.VM.Version = narrowed(run.VM.Version, l.Version)
	}
}

func completeFromLog(l *asm.Listing, c *jit.Compilation) {
	if c == nil || !jvm.CouldBe(l.Method, c.Method) {
		return
	}
	l.Method, l.OSR, l.Compiler = fullerMethod(l.Method, c.Method), l.OSR || c.OSR, cmp.Or(l.Compiler, c.Compiler)
	if l.Tier == asm.Unknown {
		l.Tier = c.Tier
	}
	if l.BytecodeSize == 0 && !c.Native {
		l.BytecodeSize = max(0, c.BytecodeSize)
	}
	switch {
	case l.Handlers != asm.HandlersUnknown || !c.HandlersKnown:
	case c.HasHandlers:
		l.Handlers = asm.HasHandlers
	default:
		l.Handlers = asm.NoHandlers
	}
}

// fullerMethod returns m with the package and the descriptor that only the other name of that method has.
func fullerMethod(m, other *jvm.Method) *jvm.Method {
	if m == nil || other == nil {
		return cmp.Or(m, other)
	}
	full := jvm.Method{Class: m.Class, Name: m.Name, Descriptor: cmp.Or(m.Descriptor, other.Descriptor)}
	if jvm.Package(m.Class) == "" {
		full.Class = other.Class
	}
	return &full
}

// narrowed is v.Narrow(other), unless the two rule each other out.
func narrowed(v, other jvm.Version) jvm.Version {
	if both := v.Narrow(other); both.Max == 0 || both.Min <= both.Max {
		return both
	}
	return v
}

// guarded returns a lazy loader that reports a panic as an error, since callers run it on goroutines of their own.
func guarded[T any](load func(context.Context) (T, error)) func(context.Context) (T, error) {
	return func(ctx context.Context) (loaded T, err error) {
		defer fault.Catch(&err)
		return load(ctx)
	}
}

// identifyByAddress gives a listing without an id that of the nmethod at its address. The JVM reuses the place of
// flushed code, so the method must fit too, and the compilations of one place are taken in order.
func identifyByAddress(listings []*asm.Listing, log *jit.Log) {
	lacksID := func(l *asm.Listing) bool { return l.ID == asm.Unknown && l.Address != 0 }
	if !slices.ContainsFunc(listings, lacksID) {
		return
	}
	installed := map[uint64][]*jit.Compilation{}
	for _, c := range log.Compilations {
		installed[c.Address] = append(installed[c.Address], c)
	}
	for _, l := range listings {
		here := installed[l.Address]
		i := slices.IndexFunc(here, func(c *jit.Compilation) bool {
			return l.ID == c.ID || lacksID(l) && jvm.CouldBe(l.Method, c.Method)
		})
		if l.Address != 0 && i >= 0 {
			l.ID = here[i].ID
			installed[l.Address] = slices.Delete(here, i, i+1)
		}
	}
}
