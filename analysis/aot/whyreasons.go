package aot

import (
	"fmt"
	"regexp"
	"strings"
)

// exclusionReasons is searched in order for a phrase that the JVM's wording contains.
var exclusionReasons = []struct {
	phrase, meaning, advice string
	routine                 bool
}{
	{"verification constraint ", "Verifying this class relied on another class, which was left out.", followCause, false},
	{"nest host class ", withNestHost, followCause, false},
	{"nest_host class ", withNestHost, followCause, false},
	{" is excluded", "A class can't be cached without its super class and interfaces, and one of them was left out.", followCause, false},
	{"JFR event class", "Flight Recorder may rewrite event classes as they load, so they aren't cached.",
		"Keep event classes small, and out of the classes that start-up needs most.", false},
	{"Unsupported location", "The JVM can't trace it to a JAR of the class path or to the module image. That is so for a class that is defined from bytes, " +
		"such as a proxy, and for a JAR that a manifest's Class-Path names by an absolute path.",
		"If it is in a JAR, name that with -cp, or by a relative path in the manifest. A class that is generated at run time stays out.", false},
	{"Duplicated unregistered class", "Several custom loaders defined this name, and only one of those classes is kept.",
		"If the copies are the same class, let one loader define it.", false},
	{"Signed JAR", "It came from a signed JAR, and the cache doesn't keep signers.",
		"Where policy allows, train and run with an unsigned copy of the JAR.", false},
	{"Failed verification", "It couldn't be verified while the cache was made, often because a class that it needs was missing.",
		"-Xlog:verification shows the cause. Add the missing dependency or rebuild the class.", false},
	{"In error state", "Initializing it, or a super class, failed.", "Look for the first error about this class in that run's output.", false},
	{"Has been redefined", "It, a super class or an interface was redefined after loading, as a rule by an agent.", withoutAgent, false},
	{"From ClassFileLoadHook", "An agent changed its bytes as it was loaded.", withoutAgent, false},
	{oldClass, "It, or one of its supertypes, has a class file older than Java 6. The JVM's message doesn't say which.",
		"Open the jars too, and the old one is named. Only that needs a newer build.", false},
	{unlinkedClass, "It wasn't linked when the cache was made, and this kind of cache takes only linked classes.",
		"Look for a class file older than Java 6 in it, its super classes and its interfaces, or for a missing dependency.", false},
	{"Not linked", "It was loaded, but not linked when the archive was made.", "If start-up needs it, check that the training run uses it.", false},
	{"A scratch class", "It is the JVM's working copy of a class that was redefined.", "", true},
	{"Cannot find", "The class list names it, but it couldn't be loaded while dumping.",
		"Dump with the class path that made the list. Generated classes can't be found, which is harmless.", false},
	{"Not in loaded state", "Its loading hadn't finished, or had failed, when the cache was made.",
		"If start-up needs it, check that the training run loads it without an error.", false},
	{"dynamically generated", "The JDK generates it as needed.", "", true},
	{"used only when dumping", "The JDK uses it only to make the cache.", "", true},
	{"Hidden class", "It is a hidden class, and of those only some lambda classes are archived.", "", true},
	{"Unreferenced hidden class", "It is a hidden class that nothing in the cache refers to.", "", true},
}

const (
	oldClass      = "Old class has been linked"
	unlinkedClass = "Unlinked class not supported"

	withNestHost = "The class that hosts its nest was left out, and nestmates go with their host."
	followCause  = "Deal with the root cause, and this class can follow."
	withoutAgent = "Train without the agent, or keep it away from this class."
)

// ExplainExclusion says what the JVM's reason for skipping a class means, and what to do if anything. Routine ones
// concern the JDK's internals. All is empty for a wording that Hotlens doesn't know.
func ExplainExclusion(reason string) (meaning, advice string, routine bool) {
	if reason == "" {
		return "The log names it as a cause, but has no line with its own reason.", "Open " + bothLogs + ".", false
	}
	for _, known := range exclusionReasons {
		if strings.Contains(reason, known.phrase) {
			return known.meaning, known.advice, known.routine
		}
	}
	return "", "", false
}

// NewVersion is the first major version of class files that have stack maps, that of Java 6.
const NewVersion = 50

// MayBeOld reports whether the reason is one that an old class gets, and each class below it too.
func (x Exclusion) MayBeOld() bool {
	return strings.Contains(x.Reason, oldClass) || strings.Contains(x.Reason, unlinkedClass)
}

var proxyName = regexp.MustCompile(`(?:^|\.)\$Proxy\d+$`)

// IsProxy reports whether the class is named like a dynamic proxy, which has no class file.
func (x Exclusion) IsProxy() bool { return proxyName.MatchString(x.Class) }

// IsRoot reports whether the class was evidently left out for a reason of its own.
func (x Exclusion) IsRoot() bool {
	return x.Cause == "" && (!x.MayBeOld() || 0 < x.Version && x.Version < NewVersion)
}

// Explain is ExplainExclusion, with what the class file adds.
func (x Exclusion) Explain() (meaning, advice string, routine bool) {
	switch {
	case x.MayBeOld() && x.IsProxy():
		return "It is a dynamic proxy, with an interface that is old or could not be linked. The JVM's message doesn't say which.", "", false
	case x.Version == 0:
	case x.Version < NewVersion:
		return fmt.Sprintf("Its class file has version %d, older than Java 6, and so no stack maps for the verifier.", x.Version),
			"Update its library, or recompile it for a newer target. The classes below it need no change.", false
	case x.Cause != "":
		return fmt.Sprintf("Its own class file is new (version %d), and its %s was left out.", x.Version, x.Relation), followCause, false
	case strings.Contains(x.Reason, oldClass):
		return fmt.Sprintf("The class file that was opened is new (version %d), and none of its supertypes was left out as old.", x.Version),
			"Check that these are the jars that training ran with, and open the whole log of the training run.", false
	}
	return ExplainExclusion(x.Reason)
}
