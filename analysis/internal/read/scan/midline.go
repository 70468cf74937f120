package scan

import "bytes"

// midLineDecorators returns where -Xlog's decorators start after a program's output that lacked a line break, or 0.
// What stands before them stays if it can be the JVM's own.
func midLineDecorators(text []byte) int {
	for from := 0; ; {
		seam := bytes.Index(text[from:], []byte("]["))
		if seam < 0 {
			return 0
		}
		at := from + bytes.LastIndexByte(text[from:from+seam], '[')
		if r := (decoratorRun{}); at >= max(from, 1) && r.parse(text[at:]) && r.certain() && r.mayBeRead(text[at:]) {
			if isJVMOutput(text[:at]) {
				return 0
			}
			return at
		}
		from += seam + 1
	}
}

// mayBeRead reports whether the tags are absent or of a kind that some reader takes.
func (r *decoratorRun) mayBeRead(text []byte) bool {
	tags := text[r.spans[fieldTags].from:r.spans[fieldTags].to]
	return !r.has(fieldTags) || r.ourTags && !bytes.HasPrefix(tags, []byte("gc")) && !bytes.HasPrefix(tags, []byte("safepoint"))
}

func isJVMOutput(text []byte) bool {
	if visible := text[Spaces(text):]; len(visible) > 0 && (visible[0] == ';' || visible[0] == '<') {
		return true // a listing's comment, or a tag
	}
	found, _ := findLandmark(text[:min(len(text), landmarkReach)])
	return found != nil
}
