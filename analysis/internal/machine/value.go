package machine

// Location is a register, or a slot of the frame.
type Location struct {
	register Register
	// slot counts bytes from where the stack pointer was at the start.
	slot int32
}

// Term is a multiple of what a location held at the start.
type Term struct {
	Of     Location
	Factor int32
}

// Value is a sum of terms and a constant. Width and overflow are ignored, as a compiler has ruled that out for a counter.
type Value struct {
	// terms is in order, so that equal sums are ==.
	terms    [3]Term
	Constant int64
	// Opaque is set if something unknown is added.
	Opaque bool
}

var unknown = Value{Opaque: true}

func initial(l Location) Value { return Value{terms: [3]Term{{l, 1}}} }

// Terms returns the terms.
func (v Value) Terms() []Term {
	n := 0
	for n < len(v.terms) && v.terms[n].Factor != 0 {
		n++
	}
	return v.terms[:n]
}

// Offset returns the location that the value is a constant away from, if there is one.
func (v Value) Offset() (Location, bool) {
	return v.terms[0].Of, !v.Opaque && v.terms[0].Factor == 1 && v.terms[1].Factor == 0
}

func (v Value) times(factor int64) Value {
	const largest = 1 << 24
	for i, t := range v.Terms() {
		product := int64(t.Factor) * factor
		if factor == 0 || max(factor, -factor, product, -product) > largest {
			return unknown
		}
		v.terms[i].Factor = int32(product)
	}
	v.Constant *= factor
	return v
}

func (v Value) plus(other Value) Value {
	sum := Value{Constant: v.Constant + other.Constant, Opaque: v.Opaque || other.Opaque}
	a, b, n := v.Terms(), other.Terms(), 0
	for len(a)+len(b) > 0 {
		var next Term
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Of.before(b[0].Of):
			next, a = a[0], a[1:]
		case len(a) == 0 || a[0].Of != b[0].Of:
			next, b = b[0], b[1:]
		default:
			next, a, b = Term{a[0].Of, a[0].Factor + b[0].Factor}, a[1:], b[1:]
		}
		if next.Factor == 0 {
			continue
		}
		if n == len(sum.terms) {
			return unknown
		}
		sum.terms[n] = next
		n++
	}
	return sum
}

func (l Location) before(other Location) bool {
	return l.register < other.register || l.register == other.register && l.slot < other.slot
}
