package classes

import (
	"fmt"
	"strings"
	"testing"
)

func TestLoopsOfBytecode(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"while":                       {"nop, iload, ifeq 5, nop, goto 1, return", "1-4 at 1"},
		"do":                          {"nop, nop, iload, ifne 1, return", "1-3 at 1"},
		"a while that ends another":   {"iload, ifeq 6, iload, ifeq 0, nop, goto 2, return", "2-5 at 2, 0-5 at 0"},
		"ecj's test at the bottom":    {"goto 2, nop, iload, ifne 1, return", "1-3 at 2"},
		"a do that is an else branch": {"ifeq 2, goto 4, nop, ifne 2, return", "2-3 at 2"},
	} {
		var method Method
		for bci, text := range strings.Split(c.code, ", ") {
			mnemonic, operands, _ := strings.Cut(text, " ")
			method.Code = append(method.Code, Instruction{BCI: bci, Mnemonic: mnemonic, Operands: operands})
		}
		var got []string
		for _, l := range method.loops() {
			got = append(got, fmt.Sprint(l.First, "-", l.Last, " at ", l.Head.BCI))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}
