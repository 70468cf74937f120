package asm

import (
	"slices"
	"strconv"
	"strings"
)

// addressDigits is the least number of hex digits with which Opto prints a pointer. It prints numbers in decimal.
const addressDigits = 12

func (n *normalizer) addOpto() {
	for i := range n.Code.Instructions {
		in := &n.Code.Instructions[i]
		mnemonic, operands, _ := strings.Cut(in.Text, " ")
		switch {
		case mnemonic == "nop":
		case strings.Contains(withRemarks(in), "stack bang"):
			// Its size is that of the interpreter's frames, which an unused local changes.
			n.add(i, "# stack bang", Unknown)
		case n.traps[i] != nil:
			n.addOptoTrap(n.traps[i])
		case in.Target != Unknown:
			n.add(i, optoJump(mnemonic, operands), in.Target)
		default:
			text := n.withoutPointers(i, withRemarks(in))
			n.doubtOpto(i, mnemonic, text)
			n.add(i, text, Unknown)
		}
	}
}

// optoJump returns a jump without its block, and without the mark of the short encoding.
func optoJump(mnemonic, operands string) string {
	if name, marks, ok := strings.Cut(mnemonic, ","); ok {
		mnemonic = strings.TrimSuffix(name+","+strings.TrimSuffix(marks, "s"), ",")
	}
	words := slices.DeleteFunc(strings.Fields(operands), func(word string) bool {
		_, err := strconv.Atoi(strings.TrimPrefix(word, "B"))
		return word[0] == 'B' && err == nil || strings.HasPrefix(word, "P=") || strings.HasPrefix(word, "C=")
	})
	return strings.TrimSpace(mnemonic + " " + strings.Join(words, " "))
}

// withRemarks returns a node's text with its comments, which can be all that tells two operations apart.
func withRemarks(in *Instruction) string {
	text := in.Text
	for _, comment := range in.Comments {
		state := strings.Contains(comment, "OopMap") || strings.Contains(comment, "]=") ||
			strings.Contains(comment, "ScObj") || strings.Contains(comment, "@ bci:")
		if !state {
			text += " # " + comment
		}
	}
	return strings.TrimSpace(text)
}

// addOptoTrap adds a trap, and takes the pool index out of the load of its request.
func (n *normalizer) addOptoTrap(trap *Trap) {
	if trap.PoolIndex != Unknown {
		index := " #" + strconv.Itoa(trap.PoolIndex)
		for i := len(n.Lines) - 1; i >= 0 && n.Code.Instructions[n.Lines[i].Instruction].Flow == Next; i-- {
			if load, ok := strings.CutSuffix(n.Code.Instructions[n.Lines[i].Instruction].Text, index); ok && isRequestLoad(load) {
				n.Lines[i].shape = load + " {pool index}"
				break
			}
		}
	}
	n.add(trap.Instruction, "call,static {uncommon trap "+trap.Reason+" "+trap.Action+"}", Unknown)
}

func isRequestLoad(load string) bool {
	return load == "movl RSI," || load == "movl RDX," || load == "movw R1,"
}

// withoutPointers removes the suffixes of hidden classes, the addresses of classes, and raw pointers.
func (n *normalizer) withoutPointers(i int, text string) string {
	text, hidden := withoutHiddenSuffixes(text)
	if hidden {
		n.doubtHiddenClass(i, "a lambda or other hidden class")
	}
	before, after, found := strings.Cut(text, " 0x")
	rest := trimHex(after)
	switch {
	case !found || len(after)-len(rest) < addressDigits:
		return text
	case namesClass(text):
		return before + rest
	case strings.Contains(rest, "ptr"):
		if !n.nearCardShift(i) {
			n.doubtExternalData(i)
		}
		return before + " {pointer}" + rest
	}
	return text
}

func (n *normalizer) nearCardShift(i int) bool {
	all := n.Code.Instructions
	return slices.ContainsFunc(all[max(0, i-nearby):min(len(all), i+nearby)], func(in Instruction) bool {
		return strings.HasPrefix(in.Text, "shrq ") && strings.HasSuffix(in.Text, " #"+strconv.Itoa(cardShift))
	})
}

func namesClass(text string) bool {
	return strings.Contains(text, "klassptr:") || strings.Contains(text, "precise ")
}

// doubtOpto adds a Doubt for each operand that a node's text doesn't identify.
func (n *normalizer) doubtOpto(i int, mnemonic, text string) {
	in := &n.Code.Instructions[i]
	switch {
	case in.Flow == Switch:
		n.doubtJumpTable(i)
	case in.Flow == Call && strings.Contains(text, "wrapper for:"), strings.Contains(mnemonic, "runtime"):
	case in.Flow == Call:
		n.doubtCallee(i, strings.TrimSpace(strings.TrimPrefix(in.Text, mnemonic)), "which overload it is")
	case hasFraction(text) || strings.Contains(text, "float=") || strings.Contains(text, "double="):
		n.doubtRounded(i)
	case strings.Contains(text, "constant table base +") || strings.Contains(text, "constantaddress"):
		if next := n.Code.Instructions[min(i+1, len(n.Code.Instructions)-1)]; next.Flow != Switch {
			n.doubtConstants(i)
		}
	case strings.HasPrefix(mnemonic, "vector_") || strings.HasPrefix(mnemonic, "vshift"):
		n.doubtOperation(i, mnemonic)
	default:
		if class, ok := optoObject(in.Text); ok && !isPreallocated(class) {
			n.doubtObject(i, "a '"+class+"'")
		}
	}
}

// hasFraction reports whether there is an immediate such as "#0.100000", whatever the locale.
func hasFraction(text string) bool {
	for _, immediate := range strings.Split(text, "#")[1:] {
		rest := strings.TrimLeft(immediate, "-0123456789")
		if len(rest) < len(immediate) && len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') && rest[1] >= '0' && rest[1] <= '9' {
			return true
		}
	}
	return false
}

// optoObject returns the class of the constant object that a node uses.
func optoObject(text string) (class string, ok bool) {
	constant := strings.Contains(text, ":Constant") || strings.Contains(text, ":exact") || strings.HasSuffix(text, " *")
	if !constant || namesClass(text) && !strings.Contains(text, "instptr:") && !strings.Contains(text, "aryptr:") {
		return "", false
	}
	_, class, _ = strings.Cut(text, ", ")
	for _, prefix := range [...]string{"narrowoop: ", "instptr:", "aryptr:"} {
		class = strings.TrimPrefix(class, prefix)
	}
	if end := strings.IndexAny(class, " :"); end >= 0 {
		class = class[:end]
	}
	return class, true
}
