package words

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/jvm/descriptor"
)

// spell names a method, which is nil where the log doesn't name it.
func spell(m *jvm.Method, name func(jvm.Method) string) string {
	if m == nil {
		return "unknown method"
	}
	return name(*m)
}

// ShortName returns a method's name without its package.
func ShortName(m *jvm.Method) string { return spell(m, jvm.Method.Short) }

// FullName returns a method's name with its package.
func FullName(m *jvm.Method) string { return spell(m, jvm.Method.Long) }

// JVMName is FullName as the JVM spells it, which differs for Clojure.
func JVMName(m *jvm.Method) string { return spell(m, jvm.Method.String) }

// JavaName returns "HashMap::put(Object, Object)", without the parameters where the log gives none.
func JavaName(m *jvm.Method) string {
	return spell(m, func(m jvm.Method) string { return m.Short() + Signature(m.Descriptor) })
}

// FullJavaName is JavaName with the class's package.
func FullJavaName(m *jvm.Method) string {
	return spell(m, func(m jvm.Method) string { return m.Long() + Signature(m.Descriptor) })
}

// WholeName is JVMName with the descriptor.
func WholeName(m *jvm.Method) string {
	return spell(m, func(m jvm.Method) string { return m.String() + m.Descriptor })
}

// ShortClass returns a class's name without its package, and an array's as Java writes it.
func ShortClass(class string) string {
	if strings.HasPrefix(class, "[") {
		return descriptor.TypeName(class)
	}
	return jvm.ShortClass(class)
}

// Signature returns "(int, String)" for a method's descriptor, and ": int" for a field's.
func Signature(text string) string {
	parameters, result := descriptor.Java(text)
	if parameters == "" && result != "" {
		return ": " + result
	}
	return parameters
}

// JavaType returns "String (int, long)" for a method's descriptor, and "int" for a field's.
func JavaType(text string) string {
	parameters, result := descriptor.Java(text)
	return strings.TrimSpace(result + " " + parameters)
}

// AssetName returns an asset's name without packages. One that has none is named after its owner.
func AssetName(m *aot.Map, id aot.AssetID) string {
	switch asset := &m.Assets[id]; {
	case asset.Method != nil:
		return JavaName(asset.Method)
	case asset.Type == aot.Symbol:
		return asset.Name
	case asset.Type == aot.Object:
		return strings.TrimSpace(ShortClass(asset.Name) + " " + asset.Detail)
	case asset.Name != "" && m.ClassOf(id) != aot.NoAsset:
		return ShortClass(asset.Name)
	case asset.Name == "" && asset.Owner != aot.NoAsset:
		return "of " + strings.TrimPrefix(AssetName(m, asset.Owner), "of ")
	default:
		return asset.Name
	}
}

// SlotMember returns what an entry of a constant pool names, without packages.
func SlotMember(slot *aot.Slot) string {
	switch slot.Kind {
	case aot.ClassEntry:
		return ShortClass(slot.Class)
	case aot.FieldEntry:
		return ShortClass(slot.Class) + "." + slot.Name
	case aot.StringEntry:
		return fmt.Sprintf("%q", slot.Name)
	case aot.MethodTypeEntry:
		return Signature(slot.Descriptor)
	}
	return ShortClass(slot.Class) + "::" + slot.Name
}

// NodeName returns "96 AddI".
func NodeName(n *ir.Node) string { return strconv.Itoa(n.Idx) + " " + n.Name }

// LoopName returns "main loop 503", with the idx of the loop's head.
func LoopName(g *ir.Graph, loop ir.Loop) string {
	name := strings.TrimSpace(loop.Kind + " loop")
	if loop.Irreducible {
		name = "irreducible " + name
	}
	if loop.Head != ir.Unknown {
		name += " " + strconv.Itoa(g.Nodes[loop.Head].Idx)
	}
	return name
}

// PhaseName returns a phase's name, which a text dump can lack.
func PhaseName(phase *ir.Phase) string { return cmp.Or(phase.Name, "unnamed graph") }

// PhaseTitle returns "GraphDemo::fib, After Parsing".
func PhaseTitle(c *ir.Compilation, phase *ir.Phase) string {
	return GraphsName(c, FullName) + ", " + PhaseName(phase)
}

// GraphsName says what a compilation's graphs are of, with its method named by a function.
func GraphsName(c *ir.Compilation, name func(*jvm.Method) string) string {
	switch {
	case c.Label == "":
		return name(c.Method)
	case c.Method == nil || c.ID != ir.Unknown: // all of Truffle's compilations are of one method
		return c.Label
	}
	return name(c.Method) + " " + c.Label
}

// Sentence returns a phrase with a capital and a full stop.
func Sentence(phrase string) string {
	return strings.ToUpper(phrase[:1]) + strings.TrimSuffix(phrase[1:], ".") + "."
}
