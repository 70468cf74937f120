package widgets

import "github.com/hotlens/hotlens/views/report"

// Places returns where the sheet's blocks lead.
func (s *Sheet) Places() (places []report.Place) {
	for _, block := range s.page.blocks {
		if block.To != nil {
			places = append(places, *block.To)
		}
	}
	return places
}
