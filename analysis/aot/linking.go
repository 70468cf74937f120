package aot

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/source"
)

// Acceptance is what a JVM's own lines show of the cache that it uses.
type Acceptance uint8

// The kinds of Acceptance.
const (
	NotAccepted   Acceptance = iota
	LinkedCache              // it has AOT-linked classes
	UnlinkedCache            // an AOT cache without them
	CDSArchive               // a static archive, of which nothing more is said
)

// Assembly is what the JVM that made the cache counted in it. JDK 24 and later say so, with -Xlog:aot or -Xlog:cds.
type Assembly struct {
	// All counts the arrays too, as a map does. The other counts are of instance classes.
	All, Classes int
	// Linked is how many are loaded and linked as the JVM starts.
	Linked int
	// Own is how many are not the JDK's, and Unregistered how many of those a custom loader defines.
	Own, Unregistered int
	// IsAOT tells an AOT cache from a CDS archive, which has no linked classes unless they were asked for.
	IsAOT bool
	// NoHeap is the JVM's reason for storing no heap objects, if it stored none.
	NoHeap             Message
	At, UnregisteredAt source.Pos
}

// WithoutLinking returns the signs that this is an AOT cache with no linked class. A CDS archive gives none.
func (c *Cache) WithoutLinking() (signs []Message) {
	if a := c.Assembly; a != nil && a.IsAOT && a.Linked == 0 {
		signs = append(signs, Message{"The assembly counts no aot-linked class", a.At})
	}
	if c.AcceptedAs == UnlinkedCache {
		signs = append(signs, Message{"Using AOT-linked classes: false", c.Accepted})
	}
	if m := c.Map; m != nil && m.Kind == StaticArchive && m.headerValue("", "has_aot_linked_classes") == "0" && (len(signs) > 0 || m.isOfAOTCache()) {
		signs = append(signs, Message{"The map's header has has_aot_linked_classes 0", m.At})
	}
	return signs
}

// HasLinkedClasses reports whether the cache evidently has AOT-linked classes.
func (c *Cache) HasLinkedClasses() bool {
	return c.Assembly != nil && c.Assembly.Linked > 0 || c.AcceptedAs == LinkedCache ||
		c.Map != nil && c.Map.headerValue("", "has_aot_linked_classes") == "1"
}

// IsAOT reports whether this is evidently an AOT cache, and no CDS archive.
func (c *Cache) IsAOT() bool {
	return c.Assembly != nil && c.Assembly.IsAOT || c.AcceptedAs == UnlinkedCache || c.Map != nil && c.Map.isOfAOTCache()
}

// IsPlainCDS reports whether this is evidently a CDS archive that was not meant to have linked classes.
func (c *Cache) IsPlainCDS() bool {
	return !c.IsAOT() && !c.HasLinkedClasses() && (c.AcceptedAs == CDSArchive || c.Map != nil && c.Map.Kind != UnknownArchive ||
		slices.ContainsFunc(c.Loads, Load.isFromTop))
}

// LacksHeap reports whether the cache evidently holds no heap objects.
func (c *Cache) LacksHeap() bool {
	return c.Assembly != nil && c.Assembly.NoHeap.Text != "" || c.Map != nil && c.Map.headerValue("hp", "used") == "0"
}

// isOfAOTCache goes by training data or else by the file's name, since up to JDK 25 the title is that of a CDS archive.
func (m *Map) isOfAOTCache() bool {
	return strings.HasSuffix(m.Archive, ".aot") && m.headerValue("", "has_aot_linked_classes") != "" ||
		slices.ContainsFunc(m.Assets, func(a Asset) bool { return a.Type == KlassTrainingData })
}

func (m *Map) headerValue(section, key string) string {
	for _, field := range m.Header {
		if field.Section == section && field.Key == key {
			return field.Value
		}
	}
	return ""
}
