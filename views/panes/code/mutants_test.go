package code

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestMutantsWithClassFilesAreJudgedByChangedMethods(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.MutantsWithClasses(t))
	p.listTabs.Press(mutantsTab)
	var labels []string
	for _, row := range p.mutants.table.Rows() {
		labels = append(labels, filepath.ToSlash(row.label))
	}
	want := []string{
		"1 same", "selfadd/listing.txt.gz", "Subject::twice", "1 inconclusive", "coldbranch/listing.txt.gz", "Subject::rare",
		"like no other", "minus/listing.txt.gz", "Subject::plus",
	}
	if !slices.Equal(labels, want) {
		t.Fatalf("got %q", labels)
	}
	row, _ := p.mutants.table.Selected()
	row.result.Why = "A reason that the code alone doesn't give."
	p.mutants.show(row)
	viewtest.Says(t, p.comparison.verdict.Text(), row.result.Why)
}
