package jittext

// share divides the callees of a bimorphic site between its two targets. C2 parses the target that it printed
// second before the other, so early is the second and late the first.
func (b *builder) share(callees []target, early, late *target) {
	var sites [][]target
	for len(callees) > 0 {
		n := 1
		for n < len(callees) && b.together(&callees[n-1], &callees[n]) {
			n++
		}
		sites, callees = append(sites, callees[:n]), callees[n:]
	}
	if b.version.Min >= firstWithLateNotes && !b.streamed {
		b.shareSorted(sites, early, late)
	} else {
		b.shareInOrder(sites, early, late)
	}
}

// together reports whether two neighbours are targets of one call site.
func (b *builder) together(x, y *target) bool {
	return x.BCI == y.BCI && x.Profile != nil && x.Profile == y.Profile
}

func (b *builder) suits(caller *target, site []target) fit {
	return b.bodies.fit(caller.callee, site[0].BCI, site[0].Callee)
}

// preference is positive if a call site suits x better than y, and sure if it can't well be otherwise. A method
// most often calls its own class.
func (b *builder) preference(site []target, x, y *target) (lean int, sure bool) {
	fx, fy := b.suits(x, site), b.suits(y, site)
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

func give(caller *target, site []target, sure bool) {
	for _, t := range site {
		t.ParentInferred = t.ParentInferred || !sure
		caller.body = append(caller.body, t)
	}
}

// shareSorted divides the callees as JDK 25 prints them: by bci, and at one bci in the order of parsing.
func (b *builder) shareSorted(sites [][]target, early, late *target) {
	for i := 0; i < len(sites); i++ {
		if i+1 < len(sites) && sites[i][0].BCI == sites[i+1][0].BCI {
			give(early, sites[i], true)
			give(late, sites[i+1], true)
			i++
		} else if lean, sure := b.preference(sites[i], early, late); lean > 0 {
			give(early, sites[i], sure)
		} else {
			give(late, sites[i], sure)
		}
	}
}

// shareInOrder divides callees that are printed one body after the other, by finding where the second begins.
// Neither body has a bci twice, or a call that its method can't make.
func (b *builder) shareInOrder(sites [][]target, early, late *target) {
	lowest, highest := 0, len(sites)
	leans := make([]int, len(sites))
	seen := map[int32]int{}
	for i, site := range sites {
		lean, sure := b.preference(site, early, late)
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
			give(early, site, i < lowest)
		} else {
			give(late, site, i >= highest)
		}
	}
}
