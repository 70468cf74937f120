package mutation

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const initializer = "<clinit>"

// changes is how a mutant's class files differ from the original's.
type changes struct {
	// methods holds those whose bytecode differs.
	methods []jvm.Method
	// obstacles holds a sentence for each difference that matching code can't show to be harmless.
	obstacles []string
}

func (c *changes) note(format string, args ...any) {
	c.obstacles = append(c.obstacles, fmt.Sprintf(format, args...))
}

func changesBetween(original, mutant classes.Build) *changes {
	c := new(changes)
	both := maps.Clone(original)
	maps.Copy(both, mutant)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		switch a, b := original[name], mutant[name]; {
		case slices.EqualFunc(a, b, func(x, y classes.Copy) bool { return x.Class == y.Class }):
		case b == nil:
			c.note("The mutant has no class file of %s. If it ran with the original's, copy that beside its own.", name)
		case a == nil:
			c.note("The original has no class file of %s.", name)
		case len(a) > 1:
			c.note("%s and %s differ, and either can be the one that ran.", a[0].Origin, a[1].Origin)
		case len(b) > 1:
			c.note("%s and %s differ, and either can be the one that ran.", b[0].Origin, b[1].Origin)
		default:
			c.addClass(a[0], b[0], both)
		}
	}
	return c
}

func (c *changes) addClass(original, mutant classes.Copy, known classes.Build) {
	var outlines [2]*classes.Outline
	for i, file := range [...]classes.Copy{original, mutant} {
		var err error
		if outlines[i], err = file.Outline(); err != nil {
			c.note("%s can't be read: %s.", file.Origin, err)
			return
		}
	}
	a, b, name := outlines[0], outlines[1], original.Name
	switch {
	case !slices.Equal(original.Supers, mutant.Supers):
		c.note("The supertypes of %s differ.", name)
	case a.Version != b.Version:
		c.note("The class files of %s are for different releases of Java. Compile both sides alike.", name)
	case a.Flags != b.Flags:
		c.note("The modifiers of %s differ.", name)
	case a.Attributes != b.Attributes:
		c.note("The annotations, type parameters or nested classes of %s differ.", name)
	}
	before := len(c.obstacles)
	c.addMembers("field "+name+".", a.Fields, b.Fields, func(classes.Member, classes.Member) {})
	if len(c.obstacles) == before && !slices.EqualFunc(a.Fields, b.Fields, sameName) {
		c.note("The fields of %s are in another order, so one offset can stand for two of them.", name)
	}
	c.addMembers("method "+name+"::", a.Methods, b.Methods, func(x, y classes.Member) { c.addCode(name, x, y) })
	if i := slices.IndexFunc(b.Nested, func(nested string) bool { return known[nested] == nil }); i >= 0 {
		c.note("Neither side has the class file of %s, which was compiled with %s and can differ too.", b.Nested[i], name)
	}
}

func sameName(a, b classes.Member) bool { return a.Name == b.Name && a.Descriptor == b.Descriptor }

// addMembers compares the declarations of fields or of methods, and visits those that both sides have.
func (c *changes) addMembers(prefix string, original, mutant []classes.Member, visit func(a, b classes.Member)) {
	type key struct{ name, descriptor string }
	added := make(map[key]classes.Member, len(mutant))
	for _, b := range mutant {
		added[key{b.Name, b.Descriptor}] = b
	}
	for _, a := range original {
		b, kept := added[key{a.Name, a.Descriptor}]
		delete(added, key{a.Name, a.Descriptor})
		switch {
		case !kept:
			c.note("The mutant lacks the %s%s, or gives it another type.", prefix, a.Name)
			continue
		case a.Flags != b.Flags:
			c.note("The modifiers of the %s%s differ.", prefix, a.Name)
		case a.Attributes != b.Attributes && (a.Constant || b.Constant):
			c.note("The constant value or the annotations of the %s%s differ.", prefix, a.Name)
		case a.Attributes != b.Attributes:
			c.note("The annotations or the declared types of the %s%s differ.", prefix, a.Name)
		}
		visit(a, b)
	}
	for _, b := range mutant {
		if _, ok := added[key{b.Name, b.Descriptor}]; ok {
			c.note("The mutant adds the %s%s.", prefix, b.Name)
		}
	}
}

func (c *changes) addCode(class string, a, b classes.Member) {
	if a.Code == b.Code && a.Handlers == b.Handlers {
		return
	}
	method := jvm.Method{Class: class, Name: a.Name, Descriptor: a.Descriptor}
	c.methods = append(c.methods, method)
	switch {
	case a.Name == initializer:
		c.note("The static initializer of %s differs, and any code can depend on what it sets.", class)
	case a.Handlers != b.Handlers:
		c.note("The exception table of %s differs, and a listing doesn't show which handler a call leads to.", method.Short())
	case a.Dynamic != b.Dynamic:
		c.note("A lambda, a string concatenation or another invokedynamic in %s differs, and a listing doesn't show what it is linked to.", method.Short())
	}
}

// outline returns what a build's class means, or nil if that isn't known.
func outline(build classes.Build, class string) *classes.Outline {
	if len(build[class]) != 1 {
		return nil
	}
	o, _ := build[class][0].Outline()
	return o
}

// declared returns a class's own field or method, or nil.
func declared(build classes.Build, class, name, descriptor string) *classes.Member {
	o := outline(build, class)
	if o == nil {
		return nil
	}
	for _, members := range [...][]classes.Member{o.Fields, o.Methods} {
		if i := slices.IndexFunc(members, func(m classes.Member) bool { return m.Name == name && m.Descriptor == descriptor }); i >= 0 {
			return &members[i]
		}
	}
	return nil
}
