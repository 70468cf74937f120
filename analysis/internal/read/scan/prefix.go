package scan

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/lists"
)

// prefix is what some tool put before each of the JVM's lines.
type prefix struct {
	shape shape
	// lastWidth is what the last token is padded to, as in "INFO " and "DEBUG", or 0.
	lastWidth int
	// spaces follow it. Any further ones are the JVM's.
	spaces int
}

// strip returns a line without the prefix, or whole if it has none.
func (p *prefix) strip(line []byte) []byte {
	last, end, ok := p.shape.match(line)
	if !ok {
		return line
	}
	size := p.size(last, end)
	if after := line[end:min(size, len(line))]; Spaces(after) < len(after) {
		return line
	}
	return line[min(size, len(line)):]
}

// size returns the length of the prefix on a line, given where its last token lies.
func (p *prefix) size(last, end int) int { return max(end, last+p.lastWidth) + p.spaces }

// learnPrefix returns the prefix that the samples share, or nil.
func learnPrefix(samples []sample, style decoratorStyle) *prefix {
	if style.ambiguous != 0 {
		for i := range samples {
			samples[i].startAtDecorators(style)
		}
	}
	shape, ok := commonShape(samples)
	if !ok {
		return nil
	}
	if p := fitSpaces(shape, samples); p != (prefix{}) {
		return &p
	}
	return nil
}

// startAtDecorators moves the start of the JVM's text back to decorators that only the style vouches for.
func (s *sample) startAtDecorators(style decoratorStyle) {
	for at, r := range decoratorRunsIn(s.text[:s.start]) {
		if style.accepts(r) && len(bytes.TrimLeft(s.text[at+r.size:s.start], " ")) == 0 {
			s.landmark, s.start = decoratedLine, at
			return
		}
	}
}

// visiblePrefix returns the visible part of what stands before the JVM's text.
func (s *sample) visiblePrefix() []byte { return bytes.TrimRight(s.text[:s.start], " ") }

// commonShape returns the commonest shape among those that can be a prefix, which may be the empty one.
func commonShape(samples []sample) (best shape, ok bool) {
	most := 0
	shapes := lists.Map(samples, func(s sample) shape { return shapeOf(s.visiblePrefix()) })
	for _, same := range lists.GroupBy(shapes, func(s shape) shape { return s }) {
		if len(same) > most && isPrefix(same[0], samples) {
			best, most = same[0], len(same)
		}
	}
	return best, most > 0
}

// isPrefix tells a prefix from a program's output that JVM lines were glued to: it starts nearly all of the JVM's
// lines, and the lines next to them too, where there are any.
func isPrefix(shape shape, samples []sample) bool {
	var fitting, withNeighbour int
	for _, s := range samples {
		if !shape.fits(s.visiblePrefix()) {
			continue
		}
		fitting++
		if alone := len(s.neighbours[0])+len(s.neighbours[1]) == 0; alone || shape.fits(s.neighbours[0]) || shape.fits(s.neighbours[1]) {
			withNeighbour++
		}
	}
	return 20*fitting >= 19*len(samples) && 2*withNeighbour > fitting
}

// prefixed is a sample with nothing but spaces between the last token of its prefix and the JVM's text.
type prefixed struct {
	sample
	last, end int
}

// fitSpaces finds where the prefix ends and the JVM's indentation starts: at the first place that leaves the most
// landmarks in the columns where HotSpot prints them.
func fitSpaces(shape shape, samples []sample) prefix {
	var lines []prefixed
	widths := []int{0}
	if width := paddedWidth(shape, samples); width > 0 {
		widths = []int{width, 0}
	}
	leastGap := landmarkReach
	for _, s := range samples {
		if last, end, ok := shape.match(s.visiblePrefix()); ok && end == len(s.visiblePrefix()) {
			lines = append(lines, prefixed{s, last, end})
			leastGap = min(leastGap, s.start-end)
		}
	}
	// With no evidence, a visible prefix ends in one space and indentation is the JVM's own.
	best, bestScore := prefix{shape: shape, lastWidth: widths[0]}, 0
	if shape != "" && shape[len(shape)-1] != '\t' {
		best.spaces = min(1, leastGap)
	}
	for _, width := range widths {
		for spaces := range leastGap + 1 {
			p := prefix{shape, width, spaces}
			if score := p.score(lines); score > bestScore {
				best, bestScore = p, score
			}
		}
	}
	return best
}

// paddedWidth returns the greatest width of a shape's last token if that varies and spaces make up for it on every
// line seen, and otherwise 0.
func paddedWidth(shape shape, samples []sample) int {
	narrowest, widest, room := landmarkReach, 0, landmarkReach
	for _, s := range samples {
		for _, line := range [...][]byte{s.text, s.neighbours[0], s.neighbours[1]} {
			last, end, ok := shape.match(line)
			if next := end + Spaces(line[end:]); ok && next < len(line) {
				narrowest, widest, room = min(narrowest, end-last), max(widest, end-last), min(room, next-last)
			}
		}
	}
	if narrowest < widest && widest < room {
		return widest
	}
	return 0
}

// The column of "@" for a call in the compiled method itself.
const (
	TieredCallColumn   = 30
	UntieredCallColumn = 28
)

// score counts the lines that the prefix leaves with just the indentation that HotSpot gives them.
func (p *prefix) score(lines []prefixed) int {
	score, outermostCall := 0, landmarkReach
	for _, line := range lines {
		spaces := line.start - p.size(line.last, line.end)
		switch {
		case spaces < 0:
			return 0
		case line.landmark == callLine && !bytes.Contains(line.text, []byte("(intrinsic")): // PrintIntrinsics omits parents
			outermostCall = min(outermostCall, spaces)
		case line.landmark.indents != nil && line.landmark.indents(spaces, line.text[line.start:]):
			score++
		}
	}
	// Calls alone may be an excerpt from deep in a tree, so they can't show that spaces belong to a prefix.
	if (outermostCall == TieredCallColumn || outermostCall == UntieredCallColumn) && (score > 0 || p.shape != "" && p.spaces <= 1) {
		score++
	}
	return score
}
