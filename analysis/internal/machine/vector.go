package machine

import (
	"regexp"
	"slices"
	"strings"
)

// VectorUse is what an instruction does with a vector.
type VectorUse uint8

// The uses. Scalar code has vector registers too, for floating point, spills, sign masks and zeroing, so moves,
// blends and bit masks between registers count as NoVector.
const (
	NoVector VectorUse = iota
	VectorAccess
	VectorArithmetic // it may access memory as well
)

var (
	x86Arithmetic = regexp.MustCompile(`^v?(p(add|sub|mul|madd|min|max|abs|avg|s[lr][la]|ro[lr]|opcnt|lzcnt|dp|mov[sz]x|gather|scatter)|gather|scatter|` +
		`(add|sub|mul|div|sqrt|min|max|round|rndscale|fn?m(add|sub)\d+)p[sdh]$|cvtp[sd]2p[sd])`)
	// Scalar Math.min and Math.max, and the blends that they emulate, have these on 16-byte registers.
	x86AlsoScalar = regexp.MustCompile(`^v?((min|max)p[sd]|psra[dq]|psubq)$`)
	x86Packed     = regexp.MustCompile(`^v?(mov(dq[au]|[au]p[sd]|nt(dq|p)|[dq]$)|p?maskmov|p(and|or|xor|cmp|ternlog|shuf|erm|mov|blend|test)|` +
		`(and|andn|or|xor|cmp)\w*p[sd]$|cvtt?u?(dq|qq|p[sdh])2)`)
	// Scalar code has cnt, addv and uaddlv for a bit count, and bsl for a sign.
	aarch64Arithmetic = regexp.MustCompile(`^(f?(add|sub|mul|mla|mls|neg|abs|abd|min|max|div|sqrt)|[su]q?(add|sub|min|max|mull2?|mlal2?|shr|shl|sra|xtl2?|shll2?|cvtf)|` +
		`shl|and|eor3?|bic|not|mvn|xtn|fcvt(l|n|zs)|frint.|clz|rev\d+|cm(eq|g[et]|h[is]))$`)
)

// Vector returns an instruction's use of vectors and their width in bytes, which may be Scalable.
func (in Instruction) Vector() (VectorUse, int) {
	width, lanes := 0, false
	for _, o := range in.Operands {
		if o.inVectorRegister() && width != Scalable && (o.Bytes > width || o.Bytes == Scalable) {
			width = o.Bytes
		}
		lanes = lanes || o.Lane > 0 && o.Bytes != o.Lane
	}
	_, inMemory := in.Memory()
	switch {
	case width == 0, in.Name == "":
	case in.aarch64 && inMemory:
		if lanes || width == 16 || width == Scalable {
			return VectorAccess, width
		}
	case in.aarch64:
		if width == Scalable && !slices.Contains([]string{"mov", "dup", "dupm", "cpy", "fdup"}, in.Name) || lanes && aarch64Arithmetic.MatchString(in.Name) {
			return VectorArithmetic, width
		}
	case width == 16 && !inMemory && x86AlsoScalar.MatchString(in.Name):
	case x86Arithmetic.MatchString(in.Name):
		return VectorArithmetic, width
	case inMemory && x86Packed.MatchString(in.Name):
		// C2 moves a float with movss and a double with movsd, and has these for its shortest vectors.
		if short, ok := map[string]int{"movd": 4, "movq": 8}[strings.TrimPrefix(in.Name, "v")]; ok {
			width = short
		}
		return VectorAccess, width
	case inMemory && in.Name == "mov": // SSE's movq, which has lost its q
		return VectorAccess, 8
	}
	return NoVector, 0
}

// Widens reports whether an x86 instruction makes a vector that is wider than the one that it reads.
func (in Instruction) Widens() bool {
	return strings.Contains(in.Name, "pmovsx") || strings.Contains(in.Name, "pmovzx") || strings.HasSuffix(in.Name, "2pd")
}

// Extension returns how many times wider the lanes of an SVE load or store are than its elements in memory.
func (in Instruction) Extension() int {
	element := map[byte]int{'b': 1, 'h': 2, 'w': 4, 'd': 8}[in.Name[len(in.Name)-1]]
	if element == 0 {
		return 1
	}
	return max(1, in.Operands[0].Lane/element)
}
