package join

// mergeProfiles gives the run its samples, located in its compiled code.
func (g *group) mergeProfiles() {
	for _, m := range g.members {
		if m.Profile != nil && g.run.Profile == nil {
			g.run.Profile = m.Profile.Locate(g.run.JIT, g.run.VM.Start)
		}
	}
}
