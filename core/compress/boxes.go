package compress

import (
	"slices"

	"mdpbounds/core/internal/vec"
)

// box is the ranks from low up to high, which it leaves out, on each axis.
type box struct {
	low, high []int32
	action    int32
}

// boxes lists a tree's leaves in order. Neighbours that have one action, and make a box together, are joined.
func (n *node) boxes(sizes []int) []box {
	whole := box{low: make([]int32, len(sizes))}
	for _, size := range sizes {
		whole.high = append(whole.high, int32(size))
	}
	boxes := n.appendBoxes(nil, whole)
	for i := 0; i < len(boxes); i++ {
		if j := slices.IndexFunc(boxes, boxes[i].adjoins); j >= 0 {
			boxes[i].high = boxes[j].high
			boxes, i = slices.Delete(boxes, j, j+1), -1
		}
	}
	order, sorted := vec.Counting(len(boxes)), make([]box, len(boxes))
	slices.SortFunc(order, func(i, j int32) int { return slices.Compare(boxes[i].low, boxes[j].low) })
	for k, i := range order {
		sorted[k] = boxes[i]
	}
	return sorted
}

func (n *node) appendBoxes(boxes []box, b box) []box {
	if n.isLeaf() {
		return append(boxes, box{b.low, b.high, n.action})
	}
	below, above := box{low: b.low, high: slices.Clone(b.high)}, box{low: slices.Clone(b.low), high: b.high}
	below.high[n.axis], above.low[n.axis] = n.cut, n.cut
	return n.above.appendBoxes(n.below.appendBoxes(boxes, below), above)
}

// adjoins says whether next continues the box along one axis, with the same action.
func (b box) adjoins(next box) bool {
	apart := 0
	for k := range b.low {
		if b.low[k] != next.low[k] || b.high[k] != next.high[k] {
			if apart++; b.high[k] != next.low[k] {
				return false
			}
		}
	}
	return apart == 1 && b.action == next.action
}

// holds says whether a point lies in the box.
func (b box) holds(ranks []int32) bool {
	for k, rank := range ranks {
		if rank < b.low[k] || rank >= b.high[k] {
			return false
		}
	}
	return true
}
