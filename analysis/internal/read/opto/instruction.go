package opto

import (
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/jvms"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

const trapCall = "uncommon_trap("

// builder makes the code of a listing's statements.
type builder struct {
	code *asm.Code
	// exits holds, for each block, the successors that its header names.
	exits  [][]string
	labels []string
	offset uint64
	inRoot bool
}

func (b *builder) add(s joinedRow) {
	switch {
	case s.kind == header:
		b.offset = s.offset
		b.startBlock(s.text)
	case s.kind == node:
		b.offset = s.offset
		b.addInstruction(s)
	case s.kind == indented && s.text[0] != '#' && s.text != "No JVM State Info":
		b.addInstruction(s)
	case s.kind == foreign && strings.Contains(s.text, trapCall):
		b.code.Cut = true // other output has run into a trap's line
	case !b.blockHasCode():
		b.labels = append(b.labels, s.text)
	default:
		annotate(&b.code.Instructions[len(b.code.Instructions)-1], s.text)
	}
}

func (b *builder) blockHasCode() bool {
	blocks := b.code.Blocks
	return len(blocks) > 0 && blocks[len(blocks)-1].First < len(b.code.Instructions)
}

func (b *builder) addInstruction(s joinedRow) {
	if len(b.code.Blocks) == 0 {
		b.code.Cut = true
		b.startBlock(unnamedBlock)
	}
	in := asm.Instruction{
		Labels: b.labels, At: s.at, Address: b.offset, Section: asm.Main,
		Target: asm.Unknown, OnFault: asm.Unknown,
	}
	if b.labels = nil; b.inRoot {
		in.Section = asm.Entry
	}
	var text string
	text, in.Probability = cutProbability(s.text)
	// A node that is all comment, such as "# stack bang (96 bytes)", keeps that as its text.
	end := commentStart(text)
	in.Text = squeeze(text[:end])
	annotate(&in, text[end:])
	in.Flow = flowOf(in.Text)
	b.code.Instructions = append(b.code.Instructions, in)
	b.code.Blocks[len(b.code.Blocks)-1].End = len(b.code.Instructions)
}

// cutProbability takes "P=0.500000 C=20560.000000" off the end of a jump.
func cutProbability(text string) (rest string, probability float64) {
	at := strings.LastIndex(text, " P=")
	if at < 0 {
		return text, asm.Unknown
	}
	figure, _, counted := strings.Cut(text[at+len(" P="):], " C=")
	if probability = scan.Value(figure).Float(asm.Unknown); !counted || probability > 1 {
		return text, asm.Unknown
	}
	return text[:at], probability
}

// commentStart returns where the next comment starts, past the first byte. Only an immediate's "#" touches its text.
func commentStart(text string) int {
	for i := 1; i < len(text); i++ {
		if !scan.IsBlank(text[i-1]) {
			continue
		}
		switch text[i] {
		case '#', '!', ';':
			if i+1 == len(text) || scan.IsBlank(text[i+1]) || text[i+1] == '@' {
				return i
			}
		case '/':
			if strings.HasPrefix(text[i:], "//") {
				return i
			}
		}
	}
	return len(text)
}

// annotate adds a run of comments. Of a scope, the frame goes to Scope and the places of its values to Comments.
func annotate(in *asm.Instruction, text string) {
	for text != "" {
		end := commentStart(text)
		frames, comment := jvms.Parse[asm.Frame](strings.TrimLeft(text[:end], "#!;/ \t"))
		in.Scope = append(in.Scope, frames...)
		if comment = squeeze(comment); comment != "" {
			in.Comments = append(in.Comments, comment)
		}
		text = text[end:]
	}
}

func squeeze(text string) string {
	if text = strings.TrimSpace(text); !strings.Contains(text, "  ") && !strings.Contains(text, "\t") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

// mnemonic returns the first word, without a suffix such as ",us" or ",static".
func mnemonic(text string) string {
	if end := strings.IndexAny(text, " ,"); end >= 0 {
		text = text[:end]
	}
	return strings.ToLower(text)
}

// targetName returns the block that an instruction's last operand names, or "".
func targetName(text string) string {
	name := text[strings.LastIndexAny(text, " ,")+1:]
	if len(name) < len("B1") || name[0] != 'B' || text[0] == '#' || strings.Trim(name[1:], "0123456789") != "" {
		return ""
	}
	return name
}

// flowOf leaves jumps to a node's own labels and stubs as Next: control goes on to the next node.
func flowOf(text string) asm.Flow {
	name := mnemonic(text)
	switch {
	case name == "ret":
		return asm.Return
	case name == "stop" || name == "int3" || name == "ud2" || name == "hlt" || name == "shouldnotreachhere":
		return asm.Stop
	case strings.HasPrefix(name, "call"):
		return asm.Call
	case targetName(text) == "":
		return asm.Next
	case isJump(name):
		return asm.Jump
	}
	return asm.Branch
}

func isJump(mnemonic string) bool { return mnemonic == "jmp" || mnemonic == "b" || mnemonic == "br" }

// trapOf reads "uncommon_trap(reason='unloaded' action='reinterpret' index='23')".
func trapOf(in *asm.Instruction, index int) (asm.Trap, bool) {
	_, request, ok := strings.Cut(in.Text, trapCall)
	if !ok {
		return asm.Trap{}, false
	}
	trap := asm.Trap{
		Instruction: index, Action: attribute(request, "action"), PoolIndex: asm.Unknown, Scope: in.Scope,
	}
	// Some reasons have a second name after "_or_", which is JVMCI's.
	trap.Reason, _, _ = strings.Cut(attribute(request, "reason"), "_or_")
	if pool, err := strconv.Atoi(attribute(request, "index")); err == nil {
		trap.PoolIndex = pool
	}
	return trap, true
}

func attribute(request, name string) string {
	_, rest, _ := strings.Cut(request, name+"='")
	if value, _, closed := strings.Cut(rest, "'"); closed {
		return value
	}
	return ""
}
