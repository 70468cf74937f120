package nmethod

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/disasm"
)

var (
	aarch64Operand = regexp.MustCompile(`[ \[](?:[xw](?:\d\d?|zr))\b`)
	intelOperand   = regexp.MustCompile(`[ ,\[](?:[re](?:[abcd]x|[sd]i|[sb]p)|r(?:[89]|1[0-5])d|[xyz]mm\d+|ptr)\b`)
	// The displacement is in "-0x1a(%rip)" or in "[rip - 0x1a]".
	ripOperand = regexp.MustCompile(`(-?)(\w*)\(%rip\)|\[rip ?([-+]?) ?(\w*)\]`)
)

// parseInstructions makes an instruction of each line that an hsdis library wrote.
func (b *body) parseInstructions() {
	all := make([]asm.Instruction, len(b.lines))
	b.code.Instructions = all
	for i, line := range b.lines {
		in := &all[i]
		in.Address, in.Labels, in.At = line.address, line.labels, b.text.File.At(line.offset)
		in.Text, in.Comments = cutLibraryComment(strings.Join(strings.Fields(line.text), " "))
		mnemonic, operands, _ := strings.Cut(in.Text, " ")
		in.Flow = disasm.FlowOf(mnemonic, operands)
		in.Undecoded = mnemonic == "" || mnemonic[0] == '.' || strings.Contains(in.Text, "(bad)")
		if b.code.Syntax == asm.UnknownSyntax {
			b.code.Syntax = syntaxOf(in.Text)
		}
	}
	for i := range all {
		all[i].Size = b.sizeOf(i)
		all[i].TargetAddress = targetOf(&all[i], b.code.Syntax)
	}
	for i := range b.remarks {
		r := &b.remarks[i]
		if at, ok := b.search(r.address); ok {
			r.copyRelocations(&all[at])
			r.copyScope(&all[at])
			r.copyFault(&all[at])
		}
	}
}

// cutLibraryComment splits off what binutils adds to an instruction: "# 0x…" on x86 and "// #16" on AArch64.
func cutLibraryComment(text string) (instruction string, comments []string) {
	for _, mark := range []string{" # ", " // "} {
		if before, after, ok := strings.Cut(text, mark); ok {
			return before, []string{after}
		}
	}
	return text, nil
}

func syntaxOf(text string) asm.Syntax {
	switch {
	case strings.Contains(text, "%r"), strings.Contains(text, "%e"), strings.Contains(text, "mm") && strings.Contains(text, "%"):
		return asm.ATT
	case intelOperand.MatchString(text):
		return asm.Intel
	case aarch64Operand.MatchString(text):
		return asm.AArch64
	}
	return asm.UnknownSyntax
}

// sizeOf returns the distance to the next instruction, or 0 if lines may be missing before that.
func (b *body) sizeOf(i int) int {
	in := &b.code.Instructions[i]
	longest := uint64(longestInstruction)
	if b.code.Syntax == asm.AArch64 {
		longest = 4
	}
	if i+1 < len(b.lines) {
		size := b.lines[i+1].address - in.Address
		if size <= longest {
			return int(size)
		}
		b.damaged = true
		return 0
	}
	if !b.closed && b.code.Syntax != asm.AArch64 { // only the usual last instructions show that none follows
		switch in.Flow {
		case asm.Stop:
			longest = 1
		case asm.Jump:
			longest = 5
		default:
			return 0
		}
	}
	if end := b.layout.codeEnd(); end > in.Address && end-in.Address <= longest {
		return int(end - in.Address)
	}
	return 0
}

// targetOf returns where a direct jump or call leads, or what a pc-relative operand refers to, or 0.
func targetOf(in *asm.Instruction, syntax asm.Syntax) uint64 {
	if strings.Contains(in.Text, "rip") {
		if match := ripOperand.FindStringSubmatch(in.Text); match != nil {
			return ripTarget(in, match[1]+match[3], match[2]+match[4])
		}
	}
	direct := in.Flow == asm.Branch || in.Flow == asm.Jump || in.Flow == asm.Call
	literal := syntax == asm.AArch64 && (strings.HasPrefix(in.Text, "adr") || strings.HasPrefix(in.Text, "ldr")) &&
		!strings.Contains(in.Text, "[")
	if !direct && !literal {
		return 0
	}
	text, _, _ := strings.Cut(in.Text, " = ") // the JVM may add the name of what is there
	address, _ := parseNumber(strings.TrimPrefix(text[strings.LastIndexAny(text, " ,")+1:], "#"))
	return address
}

func ripTarget(in *asm.Instruction, sign, digits string) uint64 {
	displacement, ok := parseNumber(digits)
	if in.Size == 0 || !ok && digits != "" {
		return 0
	}
	if sign == "-" {
		displacement = -displacement
	}
	// Some libraries print a negative displacement as unsigned, in 32 bits or in 64.
	return in.Address + uint64(in.Size) + uint64(int32(displacement))
}

// parseNumber reads "0x1a", "1ah" or "26".
func parseNumber(text string) (uint64, bool) {
	base := 10
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		text, base = digits, 16
	} else if digits, ok := strings.CutSuffix(text, "h"); ok {
		text, base = digits, 16
	}
	value, err := strconv.ParseUint(text, base, 64)
	if err != nil {
		return 0, false
	}
	return value, true
}
