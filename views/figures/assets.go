package figures

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
)

// Address returns an address in hex.
func Address(address uint64) string { return fmt.Sprintf("%#x", address) }

var primitives = map[byte]string{
	'B': "byte", 'C': "char", 'D': "double", 'F': "float", 'I': "int", 'J': "long", 'S': "short", 'V': "void", 'Z': "boolean",
}

// cutType takes one type off the front of a descriptor, and returns it as Java writes it, without its package.
func cutType(descriptor string) (name, rest string) {
	rest = strings.TrimLeft(descriptor, "[")
	brackets := strings.Repeat("[]", len(descriptor)-len(rest))
	switch {
	case rest == "":
		return descriptor, ""
	case rest[0] == 'L':
		name, rest, _ = strings.Cut(rest[1:], ";")
		return jvm.SimpleName(jvm.ClassName([]byte(name))) + brackets, rest
	}
	return cmp.Or(primitives[rest[0]], "?") + brackets, rest[1:]
}

// ShortClass returns a class's name without its package, and an array's as Java writes it.
func ShortClass(class string) string {
	if strings.HasPrefix(class, "[") {
		name, _ := cutType(class)
		return name
	}
	return jvm.SimpleName(class)
}

// Signature returns "(int, String)" for a method's descriptor, and ": int" for a field's.
func Signature(descriptor string) string {
	rest, isMethod := strings.CutPrefix(descriptor, "(")
	if descriptor == "" {
		return ""
	}
	if !isMethod {
		name, _ := cutType(descriptor)
		return ": " + name
	}
	var names []string
	for rest != "" && rest[0] != ')' {
		var name string
		name, rest = cutType(rest)
		names = append(names, name)
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// AssetName returns an asset's name without packages. One that has none is named after its owner.
func AssetName(m *aot.Map, id aot.AssetID) string {
	switch asset := &m.Assets[id]; {
	case asset.Method != nil:
		return asset.Method.Short() + Signature(asset.Method.Descriptor)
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

var slotStyles = [...]diagram.Style{
	aot.Archived:   {Tone: diagram.Good, Shape: diagram.Square},
	aot.Reverted:   {Tone: diagram.Trouble, Shape: diagram.Square, Stroke: diagram.Dashed},
	aot.Unresolved: {Tone: diagram.Routine, Shape: diagram.Square, Fill: diagram.Hollow, Stroke: diagram.Dotted},
	aot.Unseen:     {Tone: diagram.Caution, Shape: diagram.Square, Fill: diagram.Hollow, Stroke: diagram.Dotted},
}

// SlotTone returns the colour of an entry's state.
func SlotTone(state aot.State) diagram.Tone { return slotStyles[state].Tone }

func slotLine(slot *aot.Slot) diagram.Line {
	kind := [...]string{"class", "field", "method", "indy", "string", "handle", "type"}[slot.Kind]
	member := diagram.Span{Text: diagram.Shorten(SlotMember(slot), 30)}
	sign := [...]string{aot.Unresolved: "·", aot.Archived: "✓", aot.Reverted: "✗", aot.Unseen: "?"}[slot.State]
	if slot.State == aot.Unresolved {
		member.Tone = diagram.Routine
	}
	return diagram.Line{
		{Text: sign, Tone: SlotTone(slot.State)},
		{Text: fmt.Sprintf("%4d ", slot.Index), Bold: true, Tone: member.Tone},
		{Text: fmt.Sprintf("%-7s", kind), Tone: diagram.Routine},
		member,
	}
}

// LinkItem is what a box of a link diagram stands for: a slot of a pool, or else an asset or a class.
type LinkItem struct {
	Pool  *aot.Pool
	Slot  *aot.Slot
	Asset aot.AssetID
	Class string
}

// LinkDiagram is a picture of links, and the meaning of its keys.
type LinkDiagram struct {
	Scene *diagram.Scene
	Items map[diagram.Key]LinkItem
}

// LinkOptions says how much of a link diagram to show. The zero value shows all of one pool, by target.
type LinkOptions struct {
	// ByIndex lists the slots in the pool's order, at the price of long edges.
	ByIndex bool
	// LinksOnly leaves out the entries that are not archived.
	LinksOnly bool
	Search    jvm.Pattern
	// Bundle folds each group of slots into one row in a picture that would have more rows than this, unless 0.
	Bundle int
	// Opened holds the bundles that the user has opened, and the targets that have been grown.
	Opened map[diagram.Key]bool
}

func (o LinkOptions) shows(holder string, slot *aot.Slot) bool {
	if o.LinksOnly && slot.State != aot.Archived {
		return false
	}
	return o.Search.MatchesAll() || o.Search.Match(fmt.Sprintf("#%d %s %s::%s %s", slot.Index, slot.Kind, slot.Class, slot.Name, holder))
}
