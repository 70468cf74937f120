package c2

import "strings"

// LoopKind returns the kind of loop that a region heads, or "". Details such as "inner stride: 4 main of N503" tell it
// in text dumps too. "strip-mined" is the outer loop, which has the safepoint.
func LoopKind(name, spec string) string {
	for _, kind := range []string{"pre", "main", "post"} {
		if strings.Contains(spec, kind+" of N") {
			return kind
		}
	}
	switch name {
	case "OuterStripMinedLoop":
		return "strip-mined"
	case "CountedLoop":
		return "counted"
	case "LongCountedLoop":
		return "long counted"
	}
	return ""
}

// Register shortens a reg property such as "rsp + #24". It returns "" for "<OptoReg::-1>", which stands for none.
func Register(reg string) string {
	if strings.HasPrefix(reg, "<") {
		return ""
	}
	return strings.Replace(reg, " + #", "+", 1)
}
