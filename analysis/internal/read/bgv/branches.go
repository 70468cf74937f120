package bgv

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// never is the probability of a branch that was never taken, since 0 stands for unknown.
const never = 1e-9

// outcome names a successor of a node, and gives its probability if the node branches.
func (n *node) outcome(l link) (name string, probability float32) {
	share := func(p float64) float32 { return float32(min(1, max(p, never))) }
	whenTrue, known := n.properties.value("trueSuccessorProbability").(float64)
	if _, number, found := strings.Cut(n.properties.text("profileData"), "designatedSuccessorProbability: "); found && !known {
		var err error
		whenTrue, err = strconv.ParseFloat(number, 64)
		known = err == nil
	}
	known = known && whenTrue >= 0 // and so no NaN
	switch l.port.name {
	case "trueSuccessor":
		if name = "T"; known {
			probability = share(whenTrue)
		}
	case "falseSuccessor":
		if name = "F"; known {
			probability = share(1 - whenTrue)
		}
	case "exceptionEdge":
		name, probability = "exception", never
	case "overflowSuccessor":
		name, probability = "overflow", never
	case "successors":
		return n.cases(l, share)
	default:
		if name = l.name(); n.class.has("exceptionEdge") || n.class.has("overflowSuccessor") {
			probability = 1
		}
	}
	return name, probability
}

// cases names the keys of a switch that lead to a successor. The lists have one more entry than keys, the default's.
func (n *node) cases(l link, share func(float64) float32) (name string, probability float32) {
	list := func(name string) []string {
		_, items, _ := strings.Cut(n.properties.text(name), "[")
		return strings.Split(strings.TrimSuffix(items, "]"), ", ")
	}
	keys, successors, probabilities := list("keys"), list("keySuccessors"), list("keyProbabilities")
	if n.properties.value("keyProbabilities") == nil {
		probabilities = list("profileData") // "PROFILED keyProbabilities: [0.5, 0.5, 0.0]"
	}
	if len(successors) != len(keys)+1 || len(probabilities) != len(successors) { // as when a long list was clipped
		return l.name(), 0
	}
	var names []string
	var sum float64
	for i, key := range append(keys, "default") {
		if successors[i] == strconv.Itoa(int(l.index)) {
			if p, err := strconv.ParseFloat(probabilities[i], 64); err == nil && p > 0 {
				sum += p
			}
			names = append(names, jvm.SimpleName(key))
		}
	}
	if most := 3; len(names) > most {
		names = append(names[:most-1], "…")
	}
	return cmp.Or(strings.Join(names, ", "), l.name()), share(sum)
}
