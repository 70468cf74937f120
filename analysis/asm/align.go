package asm

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/hotlens/hotlens/analysis/lists"
)

// Row is a row of two listings that are shown side by side.
type Row struct {
	// Left and Right are indexes into Lines, or Unknown where a side has nothing.
	Left, Right int
	Differs     bool
}

// Align pairs the lines of two listings, either of which may be nil. Two jumps are alike if they lead to the same
// place, whatever its line numbers.
func Align(a, b *Normal) []Row {
	left, right := a.shapes(), b.shapes()
	rows := make([]Row, 0, max(len(left), len(right)))
	i, j := 0, 0
	end := lcs.Diff{Start: len(left), End: len(left), ReplStart: len(right), ReplEnd: len(right)}
	for _, change := range append(lcs.DiffLines(left, right), end) {
		for ; i < change.Start; i, j = i+1, j+1 {
			rows = append(rows, Row{Left: i, Right: j})
		}
		for i < change.End || j < change.ReplEnd {
			row := Row{Left: Unknown, Right: Unknown}
			if i < change.End {
				row.Left, i = i, i+1
			}
			if j < change.ReplEnd {
				row.Right, j = j, j+1
			}
			row.Differs = row.Left == Unknown || row.Right == Unknown || left[row.Left] != right[row.Right]
			rows = append(rows, row)
		}
	}
	if a != nil && b != nil {
		markRetargeted(rows, a.Lines, b.Lines)
	}
	return rows
}

func (n *Normal) shapes() []string {
	if n == nil {
		return nil
	}
	return lists.Map(n.Lines, func(line NormalLine) string { return line.shape })
}

// markRetargeted marks the rows that read alike and lead to different places.
func markRetargeted(rows []Row, left, right []NormalLine) {
	// A place is the number of like rows before it, so lines added at a jump's target don't move the target.
	leftPlace, rightPlace := slices.Repeat([]int{len(rows)}, len(left)+1), slices.Repeat([]int{len(rows)}, len(right)+1)
	place := 0
	for _, row := range rows {
		if row.Left != Unknown {
			leftPlace[row.Left] = place
		}
		if row.Right != Unknown {
			rightPlace[row.Right] = place
		}
		if !row.Differs {
			place++
		}
	}
	apart := func(l, r int) bool {
		if l == Unknown || r == Unknown {
			return l != r
		}
		return leftPlace[l] != rightPlace[r]
	}
	for i, row := range rows {
		if !row.Differs {
			l, r := left[row.Left], right[row.Right]
			rows[i].Differs = apart(l.target, r.target) || apart(l.onFault, r.onFault)
		}
	}
}
