package ambiguity

import (
	"math"

	"mdpbounds/core/internal/vec"
)

// shortRow is the length up to which scanning a row for each of its best entries is quicker than a queue.
const shortRow = 16

var shortColumns = vec.Counting(shortRow)

// ranking holds a number for each entry of a short row, with the entry in its lowest bits. None
// may be negative, and those within 16 units in the last place count as equal.
type ranking [shortRow]uint64

func (r *ranking) set(entry int, x float64) {
	r[entry&(shortRow-1)] = math.Float64bits(math.Abs(x))&^(shortRow-1) | uint64(entry)
}

// greatest returns the entry whose number is greatest, in a row of so many.
func (r *ranking) greatest(entries int) int {
	best := max(r[0], r[1], r[2], r[3])
	for k := 4; k < entries; k += 4 {
		best = max(best, r[k&12], r[k&12+1], r[k&12+2], r[k&12+3])
	}
	return int(best & (shortRow - 1))
}

// offer is the next move of one of a row's entries.
type offer struct {
	rate         float64
	entry, place int32
}

// queue is a heap with the best rate first.
type queue []offer

func (q queue) order() {
	for at := len(q)/2 - 1; at >= 0; at-- {
		q.sink(at)
	}
}

func (q *queue) dropBest() {
	last := len(*q) - 1
	(*q)[0] = (*q)[last]
	if *q = (*q)[:last]; last > 0 {
		q.sink(0)
	}
}

func (q queue) sink(at int) {
	sinking := q[at]
	for child := 2*at + 1; child < len(q); child = 2*at + 1 {
		if child+1 < len(q) && q[child+1].rate > q[child].rate {
			child++
		}
		if q[child].rate <= sinking.rate {
			break
		}
		q[at], at = q[child], child
	}
	q[at] = sinking
}
