package asm

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Representatives returns the listing by which each method is compared: its last optimized one that is not OSR,
// or else its last of any kind. Where a compilation was printed in two forms, it is the machine code.
func Representatives(listings []*Listing) []*Listing {
	return lists.Map(groupByMethod(listings), func(s methodListings) *Listing { return s.forms[0] })
}

// methodListings is the listings by which one method of a run is compared.
type methodListings struct {
	// method is nil for the listings that nothing names.
	method *jvm.Method
	// forms holds the listings of the chosen compilation, machine code first.
	forms []*Listing
	// possibleOverloads holds the other compilations that can be overloads, since a listing lacks its signature.
	possibleOverloads []*Listing
}

// groupByMethod returns the methods of a run in the order of their first listings.
func groupByMethod(listings []*Listing) []methodListings {
	descriptors := map[jvm.Method][]string{}
	for _, l := range listings {
		if l.Method != nil && l.Method.Descriptor != "" {
			name := l.Method.WithoutDescriptor()
			if !slices.Contains(descriptors[name], l.Method.Descriptor) {
				descriptors[name] = append(descriptors[name], l.Method.Descriptor)
			}
		}
	}
	methodOf := func(l *Listing) jvm.Method {
		method := *cmp.Or(l.Method, &jvm.Method{})
		if known := descriptors[method]; len(known) == 1 {
			method.Descriptor = known[0]
		}
		return method
	}
	return lists.Map(lists.GroupBy(listings, methodOf), func(group []*Listing) methodListings {
		chosen := choose(group)
		if method := methodOf(group[0]); method.Name != "" {
			chosen.method = &method
		}
		return chosen
	})
}

// choose picks among the listings of one method.
func choose(listings []*Listing) methodListings {
	candidates := lists.Filter(listings, func(l *Listing) bool { return l.Optimized() && !l.OSR })
	if len(candidates) == 0 {
		candidates = listings
	}
	last := candidates[len(candidates)-1]
	if last.Region != nil {
		return methodListings{forms: candidates[:1]} // the hottest
	}
	s := methodListings{forms: []*Listing{last}}
	for _, l := range candidates[:len(candidates)-1] {
		switch {
		case l.ID == last.ID && l.ID != Unknown && l.Form != last.Form:
			s.forms = append(s.forms, l)
		case l.Form == last.Form && (l.lacksDescriptor() || last.lacksDescriptor()):
			s.possibleOverloads = append(s.possibleOverloads, l)
		}
	}
	slices.SortStableFunc(s.forms, func(a, b *Listing) int { return cmp.Compare(a.Form, b.Form) })
	return s
}

func (l *Listing) lacksDescriptor() bool { return l.Method == nil || l.Method.Descriptor == "" }

func (s methodListings) stableName() jvm.Method { return cmp.Or(s.method, &jvm.Method{}).StableName() }

func (s methodListings) descriptor() string { return cmp.Or(s.method, &jvm.Method{}).Descriptor }

// pair is a method in the original and in another run. The side that lacks it has no forms.
type pair struct {
	original, other methodListings
	// ordinal tells the original's methods apart, and is Unknown for one that it lacks.
	ordinal int
}

// pairUp matches the methods of two runs. Hidden classes of one name are matched in the order of their listings.
func pairUp(originals, others []methodListings) []pair {
	waiting := map[jvm.Method][]methodListings{}
	for _, s := range others {
		waiting[s.stableName()] = append(waiting[s.stableName()], s)
	}
	pairs := make([]pair, len(originals))
	// Equal signatures go first, so that a missing one takes only what is left.
	for _, exact := range [...]bool{true, false} {
		for i, s := range originals {
			pairs[i].original, pairs[i].ordinal = s, i
			name := s.stableName()
			at := slices.IndexFunc(waiting[name], func(other methodListings) bool {
				if s.method != nil && s.method.Numbered() && s.method.Class != other.method.Class && (named(originals, name) > 1 || named(others, name) > 1) {
					return false // nothing tells which of Clojure's anonymous functions it has become
				}
				return s.descriptor() == other.descriptor() || !exact && (s.descriptor() == "" || other.descriptor() == "")
			})
			if at >= 0 && pairs[i].other.forms == nil {
				pairs[i].other = waiting[name][at]
				waiting[name] = slices.Delete(waiting[name], at, at+1)
			}
		}
	}
	for _, s := range others {
		for _, left := range waiting[s.stableName()] {
			pairs = append(pairs, pair{other: left, ordinal: Unknown})
		}
		delete(waiting, s.stableName())
	}
	return pairs
}

// named counts the methods that have a stable name.
func named(all []methodListings, name jvm.Method) int {
	return len(slices.DeleteFunc(slices.Clone(all), func(s methodListings) bool { return s.stableName() != name }))
}

// listings returns a listing of each side, in one form if they have one in common.
func (p pair) listings() (original, other *Listing) {
	for _, a := range p.original.forms {
		for _, b := range p.other.forms {
			if a.Form == b.Form {
				return a, b
			}
		}
	}
	return cmp.Or(p.original.forms...), cmp.Or(p.other.forms...)
}
