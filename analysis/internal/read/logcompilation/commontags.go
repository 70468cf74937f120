package logcompilation

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// readCommon reads a line of a task if it is one of the commonest tags, written as HotSpot writes it. Five lines in six
// are. Any other line is left untouched for readTag, which gives the same results. This saves about a fifth of a load's time.
func (r *taskReader) readCommon(line []byte) (read, understood bool) {
	if len(line) < len("</parse>") {
		return false, false
	}
	var n, unused int
	c := scan.NewCursor(line)
	switch string(line[:4]) {
	case "<bc ":
		if c.Skip("<bc code") && c.Skip("='") && c.Number(&unused) && c.Skip("' bci='") && c.Number(&n) && c.Ends("'/>") {
			r.tree.moveTo(int32(n))
			return true, true
		}
	case "<cal":
		var call callTag
		if call.take(line) {
			return true, r.addCall(&call)
		}
	case "<met":
		var method methodTag
		if method.take(line) {
			return true, r.defineMethod(&method)
		}
	case "<kla":
		if c.Skip("<klass id='") && c.Number(&n) && c.Skip("' name='") {
			if name := c.Value(); c.Skip("' flags='") && c.Number(&unused) && c.Ends("'/>") {
				return true, r.defineClass(n, name)
			}
		}
	case "<inl":
		if refused := c.Skip("<inline_fail reason='"); refused || c.Skip("<inline_success reason='") {
			if reason := c.Value(); c.Ends("'/>") {
				return true, r.addVerdict(refused, reason)
			}
		}
	case "<par":
		if !c.Skip("<parse method='") {
			return c.Skip("<parse_done ") && isOneTag(line), true
		}
		if c.Number(&n) {
			if c.Skip("' uses='") {
				c.Value()
			}
			if c.Ends("'>") || (c.Skip("' stamp='") || c.Skip("'  stamp='")) && c.Value() != nil && c.Ends("'>") {
				return true, r.enterBody(n)
			}
		}
	case "</pa":
		if c.Ends("</parse>") {
			r.tree.leave()
			return true, true
		}
	case "<dep":
		if !r.mayBind() {
			return isOneTag(line), true
		}
		// This is the commonest of the kinds that bind no call.
		return c.Skip("<dependency type='leaf_type' ctxk='") && c.Number(&unused) && c.Ends("'/>"), true
	case "<unc", "<bra":
		return isOneTag(line), true
	}
	return false, false
}

// isOneTag reports whether a line that starts with a tag of no use can be passed over.
func isOneTag(line []byte) bool {
	return string(line[len(line)-2:]) == "/>" && bytes.IndexByte(line[1:], '<') < 0
}

func (t *callTag) take(line []byte) bool {
	c := scan.NewCursor(line)
	if !c.Skip("<call method='") || !c.Number(&t.method) {
		return false
	}
	if t.declared = c.Skip("' instr='"); t.declared {
		t.count = jit.Unknown
		c.Value()
		return c.Ends("'/>")
	}
	if !c.Skip("' count='") || !c.Number(&t.count) || !c.Skip("' prof_factor='") {
		return false
	}
	t.factor = c.Value()
	return c.Ends("' inline='1'/>")
}

func (t *methodTag) take(line []byte) bool {
	var unused int
	c := scan.NewCursor(line)
	if !c.Skip("<method id='") || !c.Number(&t.id) || !c.Skip("' holder='") || !c.Number(&t.holder) || !c.Skip("' name='") {
		return false
	}
	if t.name = c.Value(); !c.Skip("' return='") || !c.Number(&t.result) {
		return false
	}
	if c.Skip("' arguments='") {
		t.arguments = c.Value()
	}
	if !c.Skip("' flags='") || !c.Number(&unused) || !c.Skip("' bytes='") || !c.Number(&t.size) {
		return false
	}
	if c.Skip("' compile_id='") && c.Number(&t.compileID) && c.Skip("' compiler='") {
		if t.compiler = c.Value(); !c.Skip("' level='") || !c.Number(&unused) {
			return false
		}
	}
	return c.Skip("' iicount='") && c.Number(&unused) && c.Ends("'/>")
}
