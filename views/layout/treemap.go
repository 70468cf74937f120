package layout

import "github.com/hotlens/hotlens/views/diagram"

// Treemap divides an area into one rectangle for each weight, in proportion and close to square, by the squarified
// method of Bruls, Huizing and van Wijk. Weights must be positive, and give the best shapes with the biggest first.
func Treemap(weights []int64, area diagram.Rect) []diagram.Rect {
	rects := make([]diagram.Rect, 0, len(weights))
	var left int64
	for _, weight := range weights {
		left += weight
	}
	x, y, w, h := float64(area.X), float64(area.Y), float64(max(0, area.W)), float64(max(0, area.H))
	for len(weights) > 0 {
		side, length := min(w, h), max(w, h)
		count, sum := squarestRow(weights, side, length/float64(left))
		depth, along := length*float64(sum)/float64(left), 0.0
		for _, weight := range weights[:count] {
			step := side * float64(weight) / float64(sum)
			if w >= h {
				rects = append(rects, diagram.Rect{X: float32(x), Y: float32(y + along), W: float32(depth), H: float32(step)})
			} else {
				rects = append(rects, diagram.Rect{X: float32(x + along), Y: float32(y), W: float32(step), H: float32(depth)})
			}
			along += step
		}
		if w >= h {
			x, w = x+depth, w-depth
		} else {
			y, h = y+depth, h-depth
		}
		weights, left = weights[count:], left-sum
	}
	return rects
}

// squarestRow returns how many weights to lay along a side, and their sum: it stops before the one that would make
// the row's most oblong rectangle worse.
func squarestRow(weights []int64, side, depthPerWeight float64) (count int, sum int64) {
	least, most, best := weights[0], weights[0], 0.0
	for _, weight := range weights {
		least, most = min(least, weight), max(most, weight)
		total := float64(sum + weight)
		depth, stepPerWeight := total*depthPerWeight, side/total
		worst := max(float64(most)*stepPerWeight/depth, depth/(float64(least)*stepPerWeight))
		if count > 0 && worst > best {
			break
		}
		count, sum, best = count+1, sum+weight, worst
	}
	return count, sum
}
