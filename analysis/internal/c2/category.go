package c2

import "strings"

// Category is the sort of value that a node yields. It converts to an ir.Category.
type Category uint8

// The categories, in the order of ir's.
const (
	Data Category = iota
	Control
	Memory
	Mixed
	Other
)

// Categories infers the categories that C2 would state. It remembers each name, since the rules are slow.
type Categories map[string]Category

// Of returns a node's category. The name of its first input is empty if it has none.
func (c Categories) Of(name, spec, firstInput string) Category {
	switch name {
	case "Phi", "Parm":
		return categoryOfType(spec)
	case "Proj", "MachProj":
		// Only a node with several sorts of result numbers them as a call does.
		return categoryOfProjection(spec, firstInput == "" || c.named(firstInput) == Mixed)
	}
	return c.named(name)
}

func (c Categories) named(name string) Category {
	if _, known := c[name]; !known {
		c[name] = categoryOfName(name)
	}
	return c[name]
}

// categoryOfType reads the type that starts the details of a Phi or a Parm.
func categoryOfType(spec string) Category {
	word, _, _ := strings.Cut(spec, " ")
	switch word {
	case "Control":
		return Control
	case "Memory", "#memory":
		return Memory
	case "I_O", "#abIO":
		return Other
	}
	return Data
}

// categoryOfProjection reads details such as "#0", "#2/unmatched" and "#6/fat".
func categoryOfProjection(spec string, ofMixed bool) Category {
	word, _, _ := strings.Cut(spec, " ")
	number, kind, _ := strings.Cut(word, "/")
	switch {
	case kind == "fat":
		return Other
	case strings.Contains(spec, "Memory:"):
		return Memory
	case !ofMixed && kind != "unmatched":
		return Data
	case number == "#0":
		return Control
	case number == "#1":
		return Other
	}
	return Data
}

// nameRules holds the starts of names, in lower case, so that one serves an ideal node and its machine nodes on any
// platform. A final "$" asks for the whole name. The first rule that fits decides, and other names are data.
var nameRules = []struct {
	category Category
	starts   string
}{
	{Data, "safepointscalar callusespillcopy$"},
	{Other, "root$ con$ return$ ret$ halt$ rethrow shouldnotreachhere tailcall tailjump tailjmp forwardexception " +
		"binary$ prefetch jmpdir goto$ branch$ rep_stos divmodi_ divmodl_ udivmodi_ udivmodl_"},
	{Control, "region$ loop$ countedloop longcountedloop outerstripminedloop if$ iftrue$ iffalse$ rangecheck$ " +
		"parsepredicate$ safepoint$ catch jump neverbranch$ nullcheck$ jmp branch cbranch prolog$ epilog$ nop$ " +
		"breakpoint$ unvalidated-entry-point$"},
	{Mixed, "start call allocate lock$ unlock$ arraycopy$ initialize$ membar unnecessary_membar safepoint " +
		"loadfence$ storefence$ storestorefence$ load_fence$ store_fence$ onspinwait$ blackhole$"},
	{Memory, "store mergemem$ scmemproj$ narrowmemproj$ cleararray$ strinflatedcopy$ string_inflate " +
		"g1store g1encodepandstore zstore cachewb"},
}

func categoryOfName(name string) Category {
	name = strings.ToLower(name) + "$"
	for _, rule := range nameRules {
		for start := range strings.FieldsSeq(rule.starts) {
			if strings.HasPrefix(name, start) {
				return rule.category
			}
		}
	}
	if updatesMemory(name) {
		return Memory
	}
	return Data
}

// updatesMemory recognises x86's read-modify-write instructions, such as incI_mem and addL_mem_rReg, whose first
// operand is the memory.
func updatesMemory(name string) bool {
	operation, operands, _ := strings.Cut(name, "_")
	if len(operation) < 2 || !strings.HasPrefix(operands, "mem") {
		return false
	}
	switch operation[:len(operation)-1] { // less the letter of the type
	case "inc", "dec", "neg", "add", "sub", "and", "or", "xor", "sal", "sar", "shr":
		return !strings.ContainsAny(operation[len(operation)-1:], "fd")
	}
	return false
}
