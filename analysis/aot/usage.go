package aot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Usage is a node in the tree of what takes an archive's space. Its children, if it has any, add up to it.
type Usage struct {
	// Name is the label at this level, such as "util" below "java", and FullName is the one that can stand alone.
	Name, FullName string
	// Path is unique in the tree, and the same each time that the map is read.
	Path  string
	Kind  UsageKind
	Bytes int64
	// AppBytes is the part of Bytes that is charged to classes outside the JDK's packages.
	AppBytes int64
	Assets   int
	// Asset is the Class of a ClassUsage, and otherwise NoAsset.
	Asset  AssetID
	Parent *Usage
	// Children has the most bytes first.
	Children []*Usage
}

// UsageKind says what a Usage stands for.
type UsageKind uint8

// The kinds of Usage.
const (
	TotalUsage   UsageKind = iota // the root
	PackageUsage                  // a package with those below it
	ClassUsage
	TypeUsage    // a class's assets of one type
	UnownedUsage // assets that belong to no class
)

// Usage charges every asset to its class, and sums up by package. What belongs to no class is grouped by its type.
func (m *Map) Usage() *Usage {
	root := &Usage{Name: "all assets", FullName: "all assets", Path: "all", Asset: NoAsset}
	b := usageBuilder{m: m, root: root, classes: make([]*Usage, len(m.Assets)), byPath: map[string]*Usage{}, unowned: map[unownedKey]*Usage{}}
	for id := range m.Assets {
		asset := &m.Assets[id]
		var leaf *Usage
		if class := m.ClassOf(AssetID(id)); class != NoAsset {
			leaf = b.class(class).ofType(asset.Type)
		} else {
			leaf = b.unownedLeaf(asset)
		}
		leaf.Assets++
		leaf.Bytes += int64(asset.Size)
	}
	root.finish()
	return root
}

// Find returns the node at or below u that has the path, or nil.
func (u *Usage) Find(path string) *Usage {
	if u.Path == path {
		return u
	}
	for _, child := range u.Children {
		if found := child.Find(path); found != nil {
			return found
		}
	}
	return nil
}

type usageBuilder struct {
	m       *Map
	root    *Usage
	classes []*Usage // by AssetID
	byPath  map[string]*Usage
	unowned map[unownedKey]*Usage
}

type unownedKey struct {
	assetType   Type
	objectClass string
}

func (u *Usage) add(kind UsageKind, name, fullName, path string) *Usage {
	child := &Usage{Name: name, FullName: fullName, Path: path, Kind: kind, Asset: NoAsset, Parent: u}
	u.Children = append(u.Children, child)
	return child
}

// node returns the child that has the path, and adds it if it is new.
func (b *usageBuilder) node(parent *Usage, kind UsageKind, name, fullName, path string) *Usage {
	if b.byPath[path] == nil {
		b.byPath[path] = parent.add(kind, name, fullName, path)
	}
	return b.byPath[path]
}

func (b *usageBuilder) class(id AssetID) *Usage {
	if b.classes[id] != nil {
		return b.classes[id]
	}
	asset := &b.m.Assets[id]
	path := "class " + asset.Name
	if b.byPath[path] != nil { // another loader's class of the same name
		path += fmt.Sprintf(" #%d", id)
	}
	element, brackets := arrayElement(asset.Name)
	node := b.node(b.packageNode(homePackage(asset.Name)), ClassUsage, jvm.SimpleName(element)+brackets, element+brackets, path)
	node.Asset, b.classes[id] = id, node
	return node
}

func (b *usageBuilder) packageNode(name string) *Usage {
	path := "package " + name
	if node := b.byPath[path]; node != nil {
		return node
	}
	if name == "" {
		return b.node(b.root, PackageUsage, UnnamedPackage, UnnamedPackage, path)
	}
	parent, dot := b.root, strings.LastIndexByte(name, '.')
	if dot > 0 {
		parent = b.packageNode(name[:dot])
	}
	return b.node(parent, PackageUsage, name[dot+1:], name, path)
}

// UnnamedPackage is the label of the package that has no name.
const UnnamedPackage = "(unnamed package)"

func (u *Usage) ofType(t Type) *Usage {
	for _, child := range u.Children {
		if child.Name == string(t) {
			return child
		}
	}
	return u.add(TypeUsage, string(t), string(t)+" of "+u.FullName, u.Path+" > "+string(t))
}

func (b *usageBuilder) unownedLeaf(asset *Asset) *Usage {
	key := unownedKey{assetType: asset.Type}
	if asset.Type == Object {
		key.objectClass = asset.Name
	}
	if leaf := b.unowned[key]; leaf != nil {
		return leaf
	}
	group, member := unownedGroup(key)
	leaf := b.node(b.root, UnownedUsage, group, group, "group "+group)
	if member != "" {
		leaf = b.node(leaf, UnownedUsage, jvm.SimpleName(member), group+": "+member, leaf.Path+" > "+member)
	}
	b.unowned[key] = leaf
	return leaf
}

// unownedGroup names the group of assets that have no class and, where the group is divided, their part of it.
func unownedGroup(key unownedKey) (group, member string) {
	member = cmp.Or(string(key.assetType), "unknown")
	switch key.assetType {
	case Symbol:
		return "symbols", ""
	case MiscData:
		return "misc tables", ""
	case Object:
		element, brackets := arrayElement(cmp.Or(key.objectClass, "unknown"))
		return "heap objects", element + brackets
	case MethodCounters, MethodData, KlassTrainingData, MethodTrainingData, CompileTrainingData:
		return "unowned profiles", member
	}
	if strings.Contains(member, "Array") {
		return "unowned arrays", member
	}
	return "other metadata", member
}

var primitiveNames = map[string]string{
	"B": "byte", "C": "char", "D": "double", "F": "float", "I": "int", "J": "long", "S": "short", "Z": "boolean",
}

// arrayElement splits "[[Ljava.lang.String;" into "java.lang.String" and "[][]". Any other class is its own element.
func arrayElement(class string) (element, brackets string) {
	element = strings.TrimLeft(class, "[")
	if element == class {
		return class, ""
	}
	brackets = strings.Repeat("[]", len(class)-len(element))
	return cmp.Or(primitiveNames[element], strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";")), brackets
}

// homePackage returns the package of a class or of an array's element. As for Class.getPackageName, that of a
// primitive array is java.lang.
func homePackage(class string) string {
	if strings.HasPrefix(class, "[") && !strings.HasSuffix(class, ";") {
		return "java.lang"
	}
	element, _ := arrayElement(class)
	return jvm.Package(element)
}

// finish sums up from the leaves, merges each package with its only subpackage, and sorts.
func (u *Usage) finish() {
	for u.Kind == PackageUsage && len(u.Children) == 1 && u.Children[0].Kind == PackageUsage {
		only := u.Children[0]
		u.Name, u.FullName, u.Path, u.Children = u.Name+"."+only.Name, only.FullName, only.Path, only.Children
	}
	inApp := u.Kind == ClassUsage && !jvm.InJDK(u.Parent.FullName+"."+u.Name)
	for _, child := range u.Children {
		child.Parent = u
		child.finish()
		if inApp {
			child.AppBytes = child.Bytes
		}
		u.Bytes += child.Bytes
		u.AppBytes += child.AppBytes
		u.Assets += child.Assets
	}
	slices.SortFunc(u.Children, func(a, b *Usage) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), strings.Compare(a.Path, b.Path))
	})
}
