package jittext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// bodies holds the calls that methods are known to make. C1 prints every call of a method under that method, which
// helps to place the lines that C2 prints elsewhere.
type bodies struct {
	*vocabulary
	calls map[int32][]knownCall
}

type knownCall struct {
	bci    int32
	target *jvm.Method
}

// fit says how well a call suits a caller.
type fit uint8

const (
	impossible fit = iota
	unlikely
	possible
	confirmed
)

func (b *bodies) add(caller int32, calls []knownCall) {
	slices.SortFunc(calls, func(x, y knownCall) int { return cmp.Compare(x.bci, y.bci) })
	b.calls[caller] = calls
}

func (b *bodies) fit(caller, bci int32, target *jvm.Method) fit {
	c := b.callees[caller]
	if c.size != jit.Unknown && bci+invokeSize > c.size {
		return impossible
	}
	calls := b.calls[caller]
	if len(calls) == 0 {
		return possible
	}
	i, found := slices.BinarySearchFunc(calls, bci, func(k knownCall, bci int32) int { return cmp.Compare(k.bci, bci) })
	// The target of a method handle can have any name.
	if found && (calls[i].target.Name == target.Name || isLambdaForm(c.method) || isLambdaForm(calls[i].target) && isLambdaForm(target)) {
		return confirmed
	}
	return unlikely
}

// isLambdaForm reports whether a method is one that the JDK generates to carry out a method handle.
func isLambdaForm(m *jvm.Method) bool {
	class, ok := strings.CutPrefix(m.Class, "java.lang.invoke.")
	return ok && (strings.HasPrefix(class, "LambdaForm$") || strings.HasSuffix(class, "$Holder"))
}
