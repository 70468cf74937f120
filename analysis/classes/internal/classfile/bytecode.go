package classfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// mnemonics is indexed by opcode.
var mnemonics = strings.Fields(`
	nop aconst_null iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5 lconst_0 lconst_1
	fconst_0 fconst_1 fconst_2 dconst_0 dconst_1 bipush sipush ldc ldc_w ldc2_w
	iload lload fload dload aload iload_0 iload_1 iload_2 iload_3 lload_0 lload_1 lload_2 lload_3
	fload_0 fload_1 fload_2 fload_3 dload_0 dload_1 dload_2 dload_3 aload_0 aload_1 aload_2 aload_3
	iaload laload faload daload aaload baload caload saload
	istore lstore fstore dstore astore istore_0 istore_1 istore_2 istore_3 lstore_0 lstore_1 lstore_2 lstore_3
	fstore_0 fstore_1 fstore_2 fstore_3 dstore_0 dstore_1 dstore_2 dstore_3 astore_0 astore_1 astore_2 astore_3
	iastore lastore fastore dastore aastore bastore castore sastore
	pop pop2 dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap
	iadd ladd fadd dadd isub lsub fsub dsub imul lmul fmul dmul idiv ldiv fdiv ddiv irem lrem frem drem
	ineg lneg fneg dneg ishl lshl ishr lshr iushr lushr iand land ior lor ixor lxor iinc
	i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i d2l d2f i2b i2c i2s lcmp fcmpl fcmpg dcmpl dcmpg
	ifeq ifne iflt ifge ifgt ifle if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt if_icmple if_acmpeq if_acmpne
	goto jsr ret tableswitch lookupswitch ireturn lreturn freturn dreturn areturn return
	getstatic putstatic getfield putfield invokevirtual invokespecial invokestatic invokeinterface invokedynamic
	new newarray anewarray arraylength athrow checkcast instanceof monitorenter monitorexit
	wide multianewarray ifnull ifnonnull goto_w jsr_w`)

var arrayTypes = map[int]string{4: "boolean", 5: "char", 6: "float", 7: "double", 8: "byte", 9: "short", 10: "int", 11: "long"}

// Instruction is one decoded bytecode.
type Instruction struct {
	BCI                int
	Mnemonic, Operands string
	// Descriptor is that of the field or method that the instruction names, or empty.
	Descriptor string
}

// Disassemble decodes one of the class's methods.
func (c *Class) Disassemble(m *Method) ([]Instruction, error) {
	var code []Instruction
	_, err := c.decode(m, nil, func(in Instruction) { code = append(code, in) })
	if err != nil {
		return nil, err
	}
	return code, nil
}

// Loops reports whether one of the class's methods has a backward branch.
func (c *Class) Loops(m *Method) (bool, error) { return c.decode(m, nil, func(Instruction) {}) }

// decode visits each instruction. If label is set, it gives the number that stands for a branch's target.
func (c *Class) decode(m *Method, label func(bci int) int, visit func(Instruction)) (loops bool, err error) {
	d := decoder{cursor: &cursor{data: m.Code}, pool: c.pool, label: label}
	for d.at < len(m.Code) {
		d.bci, d.descriptor = d.at, ""
		mnemonic, operands := d.instruction()
		if d.err != nil {
			return false, fmt.Errorf("at bci %d of %s, %w", d.bci, m.Name, d.err)
		}
		visit(Instruction{d.bci, mnemonic, operands, d.descriptor})
	}
	return d.loops, nil
}

type decoder struct {
	*cursor
	pool  pool
	bci   int // of the instruction being read
	loops bool
	label func(bci int) int
	// descriptor is that of the instruction being read.
	descriptor string
}

// target returns the bci that a branch leads to.
func (d *decoder) target(offset int) int {
	d.loops = d.loops || offset <= 0
	if d.label != nil {
		return d.label(d.bci + offset)
	}
	return d.bci + offset
}

func (d *decoder) mnemonic() string {
	opcode := d.u1()
	if opcode >= len(mnemonics) {
		d.fail("the opcode %d is unknown", opcode)
		return ""
	}
	return mnemonics[opcode]
}

func (d *decoder) instruction() (mnemonic, operands string) {
	if mnemonic = d.mnemonic(); mnemonic != "wide" {
		return mnemonic, d.operands(mnemonic)
	}
	switch mnemonic = d.mnemonic(); {
	case mnemonic == "iinc":
		operands = fmt.Sprintf("%d, %d", d.u2(), d.s2())
	case takesLocal(mnemonic):
		operands = strconv.Itoa(d.u2())
	default:
		d.fail("%s has no wide form", mnemonic)
	}
	return mnemonic + "_w", operands
}

func takesLocal(mnemonic string) bool {
	return mnemonic == "ret" || mnemonic != "" && (mnemonic[1:] == "load" || mnemonic[1:] == "store")
}

func (d *decoder) operands(mnemonic string) string {
	switch mnemonic {
	case "bipush":
		return strconv.Itoa(d.s1())
	case "sipush":
		return strconv.Itoa(d.s2())
	case "iinc":
		return fmt.Sprintf("%d, %d", d.u1(), d.s1())
	case "ldc":
		return d.literal(d.u1())
	case "ldc_w", "ldc2_w":
		return d.literal(d.u2())
	case "getstatic", "putstatic", "getfield", "putfield", "invokevirtual", "invokespecial", "invokestatic":
		return d.member(d.u2())
	case "new", "anewarray", "checkcast", "instanceof":
		return d.pool.describe(d.cursor, d.u2())
	case "invokeinterface", "invokedynamic":
		index := d.u2()
		d.take(2) // an argument count or zeros
		return d.member(index)
	case "multianewarray":
		return fmt.Sprintf("%s, %d", d.pool.describe(d.cursor, d.u2()), d.u1())
	case "newarray":
		return d.arrayType()
	case "goto_w", "jsr_w":
		return strconv.Itoa(d.target(d.s4()))
	case "tableswitch", "lookupswitch":
		return d.cases(mnemonic == "tableswitch")
	}
	switch {
	case mnemonic == "goto", mnemonic == "jsr", strings.HasPrefix(mnemonic, "if"):
		return strconv.Itoa(d.target(d.s2()))
	case takesLocal(mnemonic):
		return strconv.Itoa(d.u1())
	}
	return ""
}

// member words a field, a method or a call site, and notes its descriptor.
func (d *decoder) member(index int) string {
	text := d.pool.describe(d.cursor, index)
	if d.err == nil && (slices.Contains(memberTags, d.pool[index].tag) || d.pool[index].tag == tagInvokeDynamic) {
		d.descriptor = d.pool.text(d.cursor, d.pool.at(d.cursor, d.pool[index].second, tagNameAndType).second)
	}
	return text
}

func (d *decoder) literal(index int) string {
	text := d.pool.describe(d.cursor, index)
	if d.err == nil && d.pool[index].tag == tagClass {
		text += ".class"
	}
	return text
}

func (d *decoder) arrayType() string {
	code := d.u1()
	if arrayTypes[code] == "" {
		d.fail("the array type %d is unknown", code)
	}
	return arrayTypes[code]
}

// cases words a switch as "1: 28, 2: 31, default: 34".
func (d *decoder) cases(table bool) string {
	d.take(-d.at & 3) // the padding to a multiple of four
	fallback := d.target(d.s4())
	low, count := 0, d.s4()
	if table {
		low = count
		count = d.s4() - low + 1
	}
	if count < 0 {
		d.fail("a switch has %d cases", count)
	}
	var text strings.Builder
	for i := range d.times(count) {
		key := low + i
		if !table {
			key = d.s4()
		}
		fmt.Fprintf(&text, "%d: %d, ", key, d.target(d.s4()))
	}
	return fmt.Sprintf("%sdefault: %d", &text, fallback)
}
