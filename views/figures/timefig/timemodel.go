package timefig

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
)

// Model places a run's JIT events on one axis. It is immutable.
type Model struct {
	// Ordered is set where the log has no times, so that the axis counts events in the order of their lines.
	Ordered bool

	extent Range
	ranks  map[source.Pos]float64 // of an ordered log's events
	lives  []*jit.Life            // trouble first
	lanes  map[*jit.Life]*timeLane
	tracks map[*jit.Version]*track
	series timeSeries
	legend []diagram.LegendEntry
	// lacksTasks is set for a recording that has only the slow compilations.
	lacksTasks bool
}

// noTime is the position on the axis of an event that did not happen, or has no time. It is outside every range.
const noTime = jit.Unknown

// timeLane is a method's versions, in rows that keep code which lived at the same time apart.
type timeLane struct {
	life            *jit.Life
	key             diagram.Key
	name            string
	trouble         int
	rank            laneRank
	tracks          []track
	osrRow          int // the first of the rows for OSR code
	rows            int
	notCompilableAt []float64 // where each of the life's NotCompilable lies
	placed          bool      // whether anything in it has a place on the axis
}

// track is a version's places on the axis.
type track struct {
	*jit.Version
	key             diagram.Key
	row             int
	queued, started float64
	// compiled is when the compiler finished or, if the log lacks that, its last known time.
	compiled, ended float64
	traps           []trapMoment // in order
	reach           Range        // from its first event to its last
}

type trapMoment struct {
	at float64
	*jit.FiredTrap
}

// NewModel lays the log's lives out in time. It takes long enough on a big log to belong off the UI goroutine.
func NewModel(log *jit.Log, lives []*jit.Life) *Model {
	m := newChartModel(log)
	m.lanes, m.tracks = make(map[*jit.Life]*timeLane, len(lives)), make(map[*jit.Version]*track, len(log.Compilations))
	for i, life := range lives {
		m.lanes[life] = m.newLane(life, diagram.Key(strconv.Itoa(i)))
	}
	m.nameLanes()
	m.lives = slices.Clone(lives)
	slices.SortStableFunc(m.lives, m.compareLanes)
	m.legend = m.newLegend()
	return m
}

// newChartModel returns a Model with its axis and its series, and no lanes.
func newChartModel(log *jit.Log) *Model {
	covered := log.Coverage()
	m := &Model{lacksTasks: covered.Recording && covered.Compilations != jit.Complete}
	m.measure(log)
	m.series = m.newSeries(log)
	return m
}

// eachMoment calls visit for everything in the log that may have a time.
func eachMoment(log *jit.Log, visit func(time.Duration, source.Pos)) {
	for _, c := range log.Compilations {
		for _, at := range [...]time.Duration{c.Queued, c.Started, c.Finished} {
			visit(at, c.At)
		}
		for _, trap := range c.Traps {
			visit(trap.Time, trap.At)
		}
		if c.Invalidation != nil || c.Flush != nil {
			visit(c.End())
		}
	}
	for _, ban := range log.NotCompilable {
		visit(ban.Time, ban.At)
	}
	for _, sample := range log.CodeCache {
		visit(sample.Time, sample.At)
	}
}

// measure finds the axis's extent, with a margin that keeps the first and last marks whole.
func (m *Model) measure(log *jit.Log) {
	first, last := math.Inf(1), math.Inf(-1)
	eachMoment(log, func(at time.Duration, _ source.Pos) {
		if at >= 0 {
			first, last = min(first, at.Seconds()), max(last, at.Seconds())
		}
	})
	if m.Ordered = first > last; m.Ordered {
		m.rankEvents(log)
		first, last = 1, max(1, float64(len(m.ranks)))
	}
	margin := max((last-first)/60, m.finestWindow()/2)
	m.extent = Range{first - margin, last + margin}
}

// rankEvents numbers the events from 1, by their place in their files.
func (m *Model) rankEvents(log *jit.Log) {
	var places []source.Pos
	files := map[*source.File]int{}
	eachMoment(log, func(_ time.Duration, at source.Pos) {
		if _, seen := files[at.File]; !seen {
			files[at.File] = len(files)
		}
		places = append(places, at)
	})
	slices.SortFunc(places, func(a, b source.Pos) int {
		return cmp.Or(cmp.Compare(files[a.File], files[b.File]), cmp.Compare(a.Offset, b.Offset))
	})
	m.ranks = map[source.Pos]float64{}
	for i, at := range slices.Compact(places) {
		m.ranks[at] = float64(i + 1)
	}
}

// place returns where an event lies on the axis, or noTime.
func (m *Model) place(at time.Duration, pos source.Pos) float64 {
	if m.Ordered {
		return m.ranks[pos]
	}
	return secondsOf(at)
}

func secondsOf(at time.Duration) float64 {
	if at < 0 {
		return noTime
	}
	return at.Seconds()
}

// compiledAt returns when the compiler was done. Text logs give only the start, which then stands in.
func (m *Model) compiledAt(c *jit.Compilation) float64 {
	return m.place(max(c.Queued, c.Started, c.Finished), c.At)
}

func (m *Model) newLane(life *jit.Life, key diagram.Key) *timeLane {
	lane := &timeLane{life: life, key: key, trouble: life.Trouble(), tracks: make([]track, len(life.Versions))}
	lane.rank = rankOf(life, lane.trouble)
	for i, v := range life.Versions {
		t := &lane.tracks[i]
		*t = m.newTrack(v, key+"/"+diagram.Key(strconv.Itoa(i)))
		m.tracks[v] = t
		lane.placed = lane.placed || t.reach.To != noTime
	}
	for _, ban := range life.NotCompilable {
		at := m.place(ban.Time, ban.At)
		lane.notCompilableAt, lane.placed = append(lane.notCompilableAt, at), lane.placed || at != noTime
	}
	for i := range lane.tracks {
		m.dateSuccessor(&lane.tracks[i])
	}
	lane.stack(false)
	lane.rows = max(lane.rows, 1) // the name has the first row to itself
	lane.osrRow = lane.rows
	lane.stack(true)
	return lane
}

func (m *Model) newTrack(v *jit.Version, key diagram.Key) track {
	t := track{
		Version: v, key: key, reach: Range{noTime, noTime},
		queued: secondsOf(v.Queued), started: secondsOf(v.Started), compiled: m.compiledAt(v.Compilation), ended: noTime,
	}
	if t.hasEnded() {
		t.ended = m.place(v.End())
	}
	events := []float64{t.queued, t.started, t.compiled, t.ended}
	for i := range v.Traps {
		if at := m.place(v.Traps[i].Time, v.Traps[i].At); at != noTime {
			t.traps, events = append(t.traps, trapMoment{at, &v.Traps[i]}), append(events, at)
		}
	}
	slices.SortStableFunc(t.traps, func(a, b trapMoment) int { return cmp.Compare(a.at, b.at) })
	if events = slices.DeleteFunc(events, func(at float64) bool { return at == noTime }); len(events) > 0 {
		t.reach = Range{slices.Min(events), slices.Max(events)}
	}
	return t
}

// dateSuccessor dates the installation of a successor for which the log gives only the start: HotSpot retires old code as
// it installs the new.
func (m *Model) dateSuccessor(t *track) {
	if t.Ending == nil {
		return
	}
	next := m.tracks[t.Ending.Successor]
	if next != nil && next.Finished == jit.Unknown && next.compiled != noTime && next.compiled < t.ended &&
		(next.ended == noTime || next.ended >= t.ended) {
		next.started, next.compiled, next.reach.To = next.compiled, t.ended, max(next.reach.To, t.ended)
	}
}

// deoptimized reports whether the code ended for a reason that isn't routine.
func (t *track) deoptimized() bool { return t.Ending != nil && !t.Ending.Routine }

// troubled is deoptimized, but for what the Flight Recorder's start did.
func (t *track) troubled() bool { return t.deoptimized() && !t.Ending.ByFlightRecorder() }

// hasEnded reports whether the code was invalidated or flushed.
func (t *track) hasEnded() bool { return t.Invalidation != nil || t.Flush != nil }

// hasCode reports whether the version has a bar: it was installed, or something happened to its code.
func (t *track) hasCode() bool {
	return t.State == jit.Installed || t.hasEnded() || len(t.Traps) > 0
}

// stack adds rows for the lane's OSR versions, or for its others.
func (l *timeLane) stack(osr bool) {
	const mostRows = 3
	var last []*track // the latest code in each row
	for i := range l.tracks {
		t := &l.tracks[i]
		if t.OSR != osr {
			continue
		}
		row := slices.IndexFunc(last, t.follows)
		switch {
		case row >= 0:
		case len(last) < mostRows:
			row, last = len(last), append(last, nil)
		default:
			row = mostRows - 1
		}
		if t.row = l.rows + row; t.hasCode() {
			last[row] = t
		}
	}
	l.rows += len(last)
}

// follows reports whether the version can share a row with earlier code. It allows the short overlap
// between old code and the start of its successor.
func (t *track) follows(earlier *track) bool {
	if earlier == nil || !t.hasCode() {
		return true
	}
	return earlier.ended != noTime && (earlier.ended <= t.compiled || earlier.EntryBCI == t.EntryBCI)
}

// Lives returns all lanes, the program's troubled methods first and the JDK's calm ones last. The caller must not change the slice.
func (m *Model) Lives() []*jit.Life { return m.lives }

// Touches reports whether the version was queued, was in the compiler, trapped or ended in the range.
func (m *Model) Touches(v *jit.Version, r Range) bool {
	t := m.tracks[v]
	switch {
	case r.IsZero():
		return true
	case t == nil:
		return false
	case t.started != noTime && r.overlaps(t.started, t.compiled):
		return true
	}
	return r.holds(t.queued) || r.holds(t.compiled) || r.holds(t.ended) || len(trapsWithin(t.traps, r)) > 0
}

func trapsWithin(traps []trapMoment, r Range) []trapMoment {
	return within(traps, r, func(trap trapMoment) float64 { return trap.at })
}

// Key returns the key of the version's box in a timeline or, if v is nil, that of the lane's name.
func (m *Model) Key(life *jit.Life, v *jit.Version) diagram.Key {
	if t := m.tracks[v]; t != nil {
		return t.key
	}
	if lane := m.lanes[life]; lane != nil {
		return lane.key
	}
	return ""
}

// Reveal returns the window, moved if it shows nothing of the version.
func (m *Model) Reveal(window Range, v *jit.Version) Range {
	t := m.tracks[v]
	if t == nil || t.reach.To == noTime || window.IsZero() || window.overlaps(t.reach.From, m.lastSeen(t)) {
		return window
	}
	from := t.reach.From - window.Length()/4
	return m.Clamp(Range{from, from + window.Length()})
}

// lastSeen returns where the version's drawing ends: code with no logged end lasts as long as the log.
func (m *Model) lastSeen(t *track) float64 {
	if t.hasCode() && !t.hasEnded() {
		return m.extent.To
	}
	return t.reach.To
}
