package overview

import "github.com/hotlens/hotlens/analysis/findings"

// FindingOptions returns the filter, with which the window exports a report.
func (p *Pane) FindingOptions() (findings.Options, error) { return p.filter.options() }
