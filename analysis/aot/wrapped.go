package aot

import "slices"

// withoutWrapped returns the cache without the parts that come from wrapped lines, and whether there are any. A part
// goes whole, since what is left of it would pass for complete.
func (c *Cache) withoutWrapped() (whole *Cache, leftOut bool) {
	whole = new(*c)
	if c.Map != nil && c.Map.At.Wrapped() {
		whole.Map, whole.Pools, leftOut = nil, nil, true
	}
	if slices.ContainsFunc(c.Pools, func(p *Pool) bool {
		return slices.ContainsFunc(p.Slots, func(s Slot) bool { return s.At.Wrapped() })
	}) {
		whole.Pools, leftOut = nil, true
	}
	if slices.ContainsFunc(c.Exclusions, func(e Exclusion) bool { return e.At.Wrapped() }) {
		whole.Exclusions, leftOut = nil, true
	}
	if slices.ContainsFunc(c.Loads, func(l Load) bool { return l.At.Wrapped() }) {
		whole.Loads, leftOut = nil, true
	}
	return whole, leftOut
}
