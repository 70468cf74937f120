package mutation

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jvm"
)

var (
	// plainJDK matches final classes of the JDK whose methods do no more than their code shows.
	plainJDK = regexp.MustCompile(`^java\.(?:lang\.(?:(?:Strict)?Math|String|Boolean|Byte|Character|Short|Integer|Long|Float|Double)|util\.Objects)$`)
	// orderingJDK matches those whose methods can order memory with no instruction.
	orderingJDK = regexp.MustCompile(`^java\.(?:util\.concurrent\.|lang\.invoke\.VarHandle$|lang\.ref\.)|\.Unsafe$`)
	arrayAccess = regexp.MustCompile(`^[a-z]a(?:load|store)$`)
)

// unseenChange says, as a clause, what a mutation changes that can leave no instruction, or returns "".
func unseenChange(original, mutant *walk) string {
	switch {
	case (original.orders || mutant.orders) && !slices.Equal(original.uses, mutant.uses):
		return "the mutation changes accesses around a volatile field or a fence, whose ordering can take no instruction"
	case !slices.Equal(original.jdkUses, mutant.jdkUses):
		return "the mutation changes a call or a type test on a class of the JDK, and the code holds only for the subclasses that the run had loaded"
	}
	return ""
}

// widenedCheck says, as a clause, that a range check can stand for later ones, or returns "". C2 does that even across
// stores and branches, so that the interpreter may do anything after the trap, and not only throw.
func (w *walk) widenedCheck(code *asm.Code) (string, error) {
	checked := map[asm.Frame]bool{}
	for _, trap := range code.Traps {
		if trap.Reason == "range_check" && len(trap.Scope) > 0 {
			checked[trap.Scope[0]] = true
		}
	}
	accesses := 0
	for _, m := range w.reached {
		method, err := w.build[m.Class][0].Method(m)
		if err != nil {
			return "", err
		}
		for i, in := range method.Code {
			// The load and the store of a[i] += x are one access.
			if arrayAccess.MatchString(in.Mnemonic) && (i == 0 || method.Code[i-1].Mnemonic != "dup2" || strings.HasSuffix(in.Mnemonic, "store")) {
				accesses++
			}
		}
	}
	if len(checked) == 0 || len(checked) >= accesses {
		return "", nil
	}
	return "one range check can stand for several array accesses, and its trap then hides what lies between them", nil
}

// note keeps a use for unseenChange. Member is nil unless the class files declare it.
func (w *walk) note(use classes.Use, member *classes.Member) {
	const volatileField = 0x40
	w.uses = append(w.uses, use)
	isField := use.Name != "" && !strings.HasPrefix(use.Descriptor, "(")
	w.orders = w.orders || orderingJDK.MatchString(use.Class) || isField && member != nil && member.Flags&volatileField != 0
	ofJDK := member == nil && (use.Name != "" || jvm.InJDK(use.Class))
	if ofJDK && !plainJDK.MatchString(use.Class) && use.Name != "getClass" {
		w.jdkUses = append(w.jdkUses, use)
	}
}
