package jittext

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

// bySite groups neighbouring targets by call site.
func bySite(targets []target) (sites [][]target) {
	for len(targets) > 0 {
		site, rest := cutGroup(targets, shareProfile)
		sites, targets = append(sites, site), rest
	}
	return sites
}

// inParseOrder returns the inlined targets that have no body yet, in the order in which C2 parses them: of a
// bimorphic site the second first, and those inlined late after the rest.
func inParseOrder(targets []target) []*target {
	const reach = 32
	if len(targets) < 2 {
		return nil
	}
	var owners []*target
	for _, site := range bySite(targets[max(0, len(targets)-reach):]) {
		for i := range slices.Backward(site) {
			if t := &site[i]; t.Outcome == jit.Inlined && t.body == nil {
				owners = append(owners, t)
			}
		}
	}
	slices.SortStableFunc(owners, func(x, y *target) int { return cmp.Compare(x.Late, y.Late) })
	return owners
}

// shareProfile reports whether two neighbours are targets of one call site, as their bci and profile show.
func shareProfile(x, y *target) bool {
	return x.BCI == y.BCI && x.Profile != nil && x.Profile == y.Profile
}

// fitOfSite rates a call site as part of an inlined target's body.
func (b *treeBuilder) fitOfSite(caller *target, site []target) fit {
	switch named := site[0].caller; {
	case named == caller.Callee:
		return confirmed
	case named != nil:
		return impossible
	}
	return b.fitInMethod(caller.callee, site[0].BCI, site[0].Callee)
}

// compareCallers returns a positive lean if a call site fits x's body better than y's, and a negative one for the
// reverse; sure is set if the other is all but ruled out. In a tie, a call to the caller's own class wins.
func (b *treeBuilder) compareCallers(site []target, x, y *target) (lean int, sure bool) {
	fx, fy := b.fitOfSite(x, site), b.fitOfSite(y, site)
	if fx != fy {
		return 2 * (int(fx) - int(fy)), min(fx, fy) == impossible || max(fx, fy) == confirmed && min(fx, fy) == unlikely
	}
	if site[0].Callee.Class == x.Callee.Class {
		lean++
	}
	if site[0].Callee.Class == y.Callee.Class {
		lean--
	}
	return lean, false
}

// addToBody appends a site's targets to a caller's body, and marks their parent as inferred unless sure.
func addToBody(caller *target, site []target, sure bool) {
	for _, t := range site {
		t.ParentInferred = t.ParentInferred || !sure
		caller.body = append(caller.body, t)
	}
}

// splitSortedCallees divides callees among the inlined targets of one line. From JDK 25 they are printed as one
// list, by bci and at one bci in the order of parsing.
func (b *treeBuilder) splitSortedCallees(callees []target, owners []*target) {
	for sites := bySite(callees); len(sites) > 0; {
		group, rest := cutGroup(sites, func(x, y *[]target) bool { return (*x)[0].BCI == (*y)[0].BCI })
		b.splitAtOneBCI(group, owners)
		sites = rest
	}
}

// splitAtOneBCI gives each owner one of the sites at a bci. C2 parses the head of a loop twice, so sites that call
// methods of one name can also all belong to one owner.
func (b *treeBuilder) splitAtOneBCI(sites [][]target, owners []*target) {
	alike := len(sites) > 1 && !slices.ContainsFunc(sites, func(site []target) bool { return site[0].Callee.Name != sites[0][0].Callee.Name })
	if sole, sure := b.chooseOwner(sites[0], owners, 1); alike && sure && !slices.ContainsFunc(sites, func(site []target) bool { return b.fitOfSite(sole, site) != confirmed }) {
		for _, site := range sites {
			addToBody(sole, site, true)
		}
		return
	}
	free := slices.Clone(owners)
	for i, site := range sites {
		owner, sure := b.chooseOwner(site, free, len(sites)-i)
		addToBody(owner, site, sure && len(sites) <= len(owners) && (!alike || b.fitOfSite(owner, site) == confirmed))
		if len(free) > 1 {
			free = slices.DeleteFunc(free, func(t *target) bool { return t == owner })
		}
	}
}

// chooseOwner returns the owner of a site, and whether that is sure. left counts this site and those after it at the
// same bci.
func (b *treeBuilder) chooseOwner(site []target, owners []*target, left int) (owner *target, sure bool) {
	able := slices.DeleteFunc(slices.Clone(owners), func(t *target) bool { return b.fitOfSite(t, site) == impossible })
	if len(able) == 0 {
		return owners[0], false
	}
	if len(able) <= left {
		return able[0], true
	}
	// The last owners are needed for the sites that follow.
	rivals := able[:len(able)-left+1]
	owner = rivals[len(rivals)-1]
	for _, t := range rivals {
		if lean, _ := b.compareCallers(site, t, owner); lean > 0 || lean == 0 && left > 1 && owner == rivals[len(rivals)-1] {
			owner = t
		}
	}
	return owner, !slices.ContainsFunc(rivals, func(t *target) bool {
		_, beaten := b.compareCallers(site, owner, t)
		return t != owner && !beaten
	})
}

// splitConsecutiveBodies divides callees that are printed one body after the other, by finding where the second body
// begins. C2 parses the targets in reverse, so early is the target printed second and late the one printed first.
// Neither body has a bci twice, or a call that its method can't make.
func (b *treeBuilder) splitConsecutiveBodies(sites [][]target, early, late *target) {
	lowest, highest := 0, len(sites)
	leans := make([]int, len(sites))
	seen := map[int32]int{}
	for i, site := range sites {
		lean, sure := b.compareCallers(site, early, late)
		if leans[i] = lean; sure && lean > 0 {
			lowest = i + 1
		} else if sure {
			highest = min(highest, i)
		}
		// Without profiles, the two targets of a site further down would pass for a repeat.
		if j, again := seen[site[0].BCI]; again && (!b.streamed || j < i-1 || sites[j][0].Callee.Name != site[0].Callee.Name || sites[j][0].Callee == site[0].Callee) {
			lowest, highest = max(lowest, j+1), min(highest, i)
		}
		seen[site[0].BCI] = i
	}
	if lowest > highest {
		lowest, highest = 0, len(sites)
	}
	const stepBack = 3 // weighs a fall in bci against the leanings
	split, best, score := lowest, -1<<31, 0
	for i := lowest; i <= highest; i++ {
		bonus := 0
		if i > 0 && i < len(sites) && sites[i][0].BCI <= sites[i-1][0].BCI {
			bonus = stepBack
		}
		if score+bonus > best {
			split, best = i, score+bonus
		}
		if i < len(sites) {
			score += leans[i]
		}
	}
	for i, site := range sites {
		if i < split {
			addToBody(early, site, i < lowest)
		} else {
			addToBody(late, site, i >= highest)
		}
	}
}
