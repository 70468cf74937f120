package scan

import "slices"

// Mailers, editors and terminals wrap at widths between these, and mostly at one of usualWraps.
const narrowestWrap, widestWrap = 48, 200

var usualWraps = []int{72, 76, 78, 79, 80, 100, 120, 132}

// A file is looked at in so many places, for so many bytes each.
const wrapSamples, wrapSampleSize = 8, 12 << 10

// looksWrapped reports whether a tool has broken the JVM's lines to fit a width.
func (t *Text) looksWrapped() (bool, error) {
	var lines []lineShape
	var before []byte
	width, glued := 0, 0
	part := max(t.File.Size()/wrapSamples+1, wrapSampleSize)
	for from := int64(0); from < t.File.Size() && width <= widestWrap; from += part {
		s := t.probe(from, from+wrapSampleSize)
		lines = append(lines, lineShape{})
		for width <= widestWrap && s.Scan() {
			line := s.lineShape(lines[len(lines)-1], before)
			before = append(before[:0], s.line.Text...)
			if line.glued {
				glued++
			}
			if lines = append(lines, line); line.severalWords && (line.fromJVM || line.endsJVMLine) {
				width = max(width, line.narrow)
			}
		}
		if err := s.endProbe(); err != nil {
			return false, err
		}
	}
	return narrowestWrap <= width && width <= widestWrap && (brokenAt(lines, width) || refilled(lines, width, glued)), nil
}

// brokenAt reports whether text that starts no line of the JVM's follows those which had no room for its first word.
// A program's own output follows short lines just as well, and counts against that.
func brokenAt(lines []lineShape, width int) bool {
	// A break is plain if the words around it show it. Others must be frequent among the lines that reach the edge.
	var plain, likely, atEdge, against int
	tooLong := func(line lineShape) bool { return line.severalWords && line.narrow > width+width/8 }
	for i, next := range lines[1:] {
		line := lines[i]
		if line.fromJVM && line.narrow > width-4 && !line.closed {
			atEdge++
		}
		switch needed := line.wide + 1 + next.firstWord; {
		case tooLong(line):
			against++
		case !line.fromJVM || !next.mayContinue(line) || tooLong(next):
		case needed <= width-width/3: // fmt breaks early, to even the lines out
			against++
		case next.isRemark || !line.closed && (next.afterCut || next.endsJVMLine || line.opens > 0 && next.opens < 0):
			plain++
		case line.closed || needed <= width || line.wide <= width-width/4:
		case line.wide >= width && line.wide <= 80 && slices.Contains(usualWraps, line.wide):
			likely += 2
		default:
			likely++
		}
	}
	enough := 8
	if slices.Contains(usualWraps, width) || 66 <= width && width <= 80 { // a break at a blank falls short of the width
		enough = 2
	}
	return 4*plain > against || likely >= enough && likely > 2*against && 2*likely > atEdge
}

// refilled reports whether the lines were run together and broken anew, as fmt does. Most are then nearly full, and
// many have the start of another in the middle.
func refilled(lines []lineShape, width, glued int) bool {
	full := 0
	for _, line := range lines {
		if line.wide > width/2 && line.narrow <= width+width/8 {
			full++
		}
	}
	return glued >= 4 && 8*glued > len(lines) && 2*full > len(lines)
}
