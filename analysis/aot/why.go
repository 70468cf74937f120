package aot

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Presence says whether a class is in the archive.
type Presence uint8

// The answers. PresenceUnknown means that the files don't settle it.
const (
	PresenceUnknown Presence = iota
	Cached
	NotCached
)

func (p Presence) String() string { return [...]string{"unknown", "cached", "not cached"}[p] }

// Verdict says whether a class is in the archive, and why.
type Verdict struct {
	Class    string
	Presence Presence
	// Assets holds the map's Class assets of that name.
	Assets []AssetID
	// Causes runs from the class itself to the root cause, and is empty for a cached class. A root cause that the
	// log names but has no line for has only its Class.
	Causes []Exclusion
	// Explanation gives the evidence in plain words, and the log that would add what is missing.
	Explanation string
}

// evidence is what the files hold on one class.
type evidence struct {
	assets []AssetID
	causes []Exclusion
	// pooled is set if the class has a constant pool, and linked if an archived entry is in it or leads to it.
	pooled, linked bool
	hit, miss      *Load
}

// Why tells whether a class, in any of HotSpot's spellings, is in the archive. A hidden class's suffix may be left off.
// It goes by no file with wrapped lines.
func (c *Cache) Why(class string) Verdict {
	whole, leftOut := c.withoutWrapped()
	v := whole.why(class)
	if leftOut {
		v.Explanation = "A file with wrapped lines was left out, since its names can be cut. " + v.Explanation
	}
	return v
}

// clojureSpelling matches "my-app.Rule" and "app.core/parse", which are none of the JVM's spellings of a class.
var clojureSpelling = regexp.MustCompile(`^[^$/]*(?:-[^$/]*[./]|\.[^$/]*/[^0-9])`)

func (c *Cache) why(class string) Verdict {
	if clojureSpelling.MatchString(class) {
		class = jvm.Munge(class)
	}
	class = jvm.ClassName([]byte(class))
	e := c.evidenceOn(class)
	v := Verdict{Class: class, Assets: e.assets}
	var sentences []string
	if proof := c.proofOfPresence(e); proof != "" {
		v.Presence, sentences = Cached, append([]string{proof}, e.contraryEvidence()...)
	} else {
		v.Causes = e.causes
		v.Presence, sentences = c.explainAbsence(class, e)
	}
	v.Explanation = strings.Join(sentences, " ")
	return v
}

func (c *Cache) evidenceOn(class string) evidence {
	named := func(name string) bool {
		suffix, ok := strings.CutPrefix(name, class)
		return ok && (suffix == "" || suffix[0] == '/')
	}
	var e evidence
	if c.Map != nil {
		for id := range c.Map.Assets {
			if asset := &c.Map.Assets[id]; asset.Type == Class && named(asset.Name) {
				e.assets = append(e.assets, AssetID(id))
			}
		}
	}
	if i := slices.IndexFunc(c.Exclusions, func(x Exclusion) bool { return named(x.Class) }); i >= 0 {
		e.causes = c.exclusionsByClass().chain(c.Exclusions[i])
	} else if slices.ContainsFunc(c.Exclusions, func(x Exclusion) bool { return x.Cause != "" && named(x.Cause) }) {
		e.causes = []Exclusion{{Class: class}}
	}
	for _, pool := range c.Pools {
		holds := named(pool.Holder)
		e.pooled = e.pooled || holds
		for i := range pool.Slots {
			slot := &pool.Slots[i]
			e.linked = e.linked || slot.State == Archived && (holds || slot.Kind == ClassEntry && named(slot.Class))
		}
	}
	for i := range c.Loads {
		switch load := &c.Loads[i]; {
		case !named(load.Class):
		case load.Hit:
			e.hit = load
		default:
			e.miss = load
		}
	}
	return e
}

// proofOfPresence returns the sentence that shows a class to be cached, or "".
func (c *Cache) proofOfPresence(e evidence) string {
	switch {
	case len(e.assets) > 0 && c.Map.Kind == TrainingArchive:
		return "The map lists it, but describes the training configuration: the assembly run can still leave it out of the cache."
	case len(e.assets) > 1:
		return fmt.Sprintf("The map lists %d classes of this name.", len(e.assets))
	case len(e.assets) == 1 && c.Map.Assets[e.assets[0]].Unregistered:
		return "The map lists it. A custom class loader defines it, so it is not linked ahead of time."
	case len(e.assets) == 1:
		return "The map lists it."
	case c.Map.listsAllClasses():
		return ""
	case e.linked:
		return "The resolve log has archived constant-pool entries in it or leading to it."
	case e.hit != nil && c.Use() == Used:
		return "The production run loaded it from an archive, though that log doesn't say from which."
	case e.pooled && len(e.causes) == 0:
		return "The resolve log goes through its constant pool, which the JVM does for the classes that it archives."
	}
	return ""
}

// contraryEvidence returns the signs that a cached class may not be the one that the program uses.
func (e evidence) contraryEvidence() []string {
	var sentences []string
	if len(e.causes) > 0 {
		sentences = append(sentences, fmt.Sprintf("A class of this name was also skipped (%s): two loaders can define one name.",
			cmp.Or(e.causes[0].Reason, "no reason given")))
	}
	if e.miss != nil {
		sentences = append(sentences, fmt.Sprintf("The production run still loaded a class of this name from %s.", e.miss.Source))
	}
	return sentences
}

// explainAbsence gives the verdict on a class that nothing shows to be cached.
func (c *Cache) explainAbsence(class string, e evidence) (Presence, []string) {
	presence, sentences := NotCached, []string(nil)
	switch {
	case len(e.causes) > 0:
		sentences = explainChain(e.causes)
	case c.Map.listsAllClasses():
		sentences = []string{"The map doesn't list it.", c.withoutLine(class, e)}
	case e.miss != nil && c.Use() == Used:
		sentences = []string{"Inferred from the production run alone; only a map can confirm it.", c.withoutLine(class, e)}
	default:
		presence, sentences = PresenceUnknown, []string{c.Map.whyMapIsPartial()}
	}
	if e.miss != nil {
		sentences = append(sentences, fmt.Sprintf("The production run loaded %s from %s.", class, e.miss.Source))
	}
	if e.hit != nil {
		sentences = append(sentences, "The production run did load it from an archive, which can be another one, such as the JDK's default.")
	}
	if name := c.Map.qualifiedName(class); name != "" && len(e.causes) == 0 {
		sentences = append(sentences, fmt.Sprintf("The map does list %s.", name))
	}
	return presence, sentences
}

func explainChain(causes []Exclusion) []string {
	root := causes[len(causes)-1]
	meaning, advice, _ := root.Explain()
	var opening string
	switch {
	case root.Cause != "":
		return []string{"The JVM skipped it with other classes that each name another as the cause; the log gives no first one."}
	case len(causes) > 1 && root.Reason == "":
		opening = fmt.Sprintf("It depends on %s, which the JVM skipped.", root.Class)
	case len(causes) > 1:
		opening = fmt.Sprintf("It depends on %s, so it was skipped too. The reason for that class is “%s”.", root.Class, root.Reason)
	case root.Reason == "":
		opening = "The JVM skipped it."
	default:
		opening = fmt.Sprintf("The JVM skipped it, with the reason “%s”.", root.Reason)
	}
	return slices.DeleteFunc([]string{opening, meaning, advice}, func(s string) bool { return s == "" })
}

// bothLogs names the logs that give reasons. The training and the assembly JVM each skip classes of their own.
const bothLogs = "-Xlog:aot (-Xlog:cds up to JDK 24) of both the training run and the assembly run"

// withoutLine explains the absence of a class that no Skipping line names.
func (c *Cache) withoutLine(class string, e evidence) string {
	switch {
	case isHidden(class), e.miss != nil && e.miss.IsGenerated():
		return generatedClass
	case slices.ContainsFunc(c.TrainingLoads, func(l Load) bool { return l.Class == class }):
		return "The training run did load it, and no Skipping line says why it was left out."
	case len(c.TrainingLoads) > 0:
		return "The training run's class loads show that the program never loaded it in training."
	case len(c.Exclusions) == 0:
		return "It was either never loaded in training or skipped; " + bothLogs + " would tell."
	}
	return "No Skipping line names it, so it was probably never loaded in training. The training run's -Xlog:class+load tells for certain."
}

// listsAllClasses reports whether a class that the map lacks is not in any archive that the JVM would map with it.
// Classes are in rw, so the map must run from that region's line to the next one's.
func (m *Map) listsAllClasses() bool {
	return m != nil && m.Kind != DynamicArchive && m.hasRegion("rw") && m.hasRegion("ro") && m.hasClasses()
}

func (m *Map) hasRegion(name string) bool {
	return slices.ContainsFunc(m.Regions, func(r Region) bool { return r.Name == name })
}

func (m *Map) hasClasses() bool {
	return slices.ContainsFunc(m.Assets, func(a Asset) bool { return a.Type == Class })
}

// whyMapIsPartial says why a map that lacks a class doesn't show it to be absent.
func (m *Map) whyMapIsPartial() string {
	const option = "-Xlog:aot+map=debug:file=aot.map:none:filesize=0 (cds+map up to JDK 24)"
	switch {
	case m == nil:
		return "These logs don't settle it. A map from " + option + " lists every cached class."
	case !m.hasClasses():
		return "The map lists no classes. One from " + option + " does."
	case m.Kind == DynamicArchive:
		return "The dynamic archive doesn't hold it, but its base archive may. The base archive's map would tell."
	}
	return "The map doesn't list it, but is incomplete. A whole one from " + option + " would tell."
}

// qualifiedName returns a cached class that a name without a package may have meant, or "".
func (m *Map) qualifiedName(class string) string {
	if m == nil {
		return ""
	}
	suffix := "." + class
	for i := range m.Assets {
		if asset := &m.Assets[i]; asset.Type == Class && strings.HasSuffix(asset.Name, suffix) {
			return asset.Name
		}
	}
	return ""
}
