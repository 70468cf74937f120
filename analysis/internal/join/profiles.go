package join

import "context"

// mergeProfiles gives the run its samples, located in its compiled code.
func (g *group) mergeProfiles(ctx context.Context) {
	for _, m := range g.members {
		if m.Profile != nil && g.run.Profile == nil {
			g.run.Profile = m.Profile.Locate(ctx, g.run.JIT, g.run.VM.Start)
		}
	}
}
